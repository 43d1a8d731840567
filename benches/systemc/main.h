// What the two SystemC models share: their arguments and their stopwatch.

#include <systemc.h>

#include <chrono>
#include <cstdint>
#include <string>

inline struct {
    uint64_t packets, cores, batch_cycles, blocks;
} setup;

inline sc_time cycles(uint64_t count) { return sc_time::from_value(count * 1000); }

template <typename Chip>
int simulate(int argc, char* argv[]) {
    if (argc != 5 || std::stoull(argv[4]) < 2) {
        std::cerr << "usage: " << argv[0] << " PACKETS CORES BATCH_CYCLES BLOCKS (2 or more)\n";
        return 2;
    }
    setup = {std::stoull(argv[1]), std::stoull(argv[2]), std::stoull(argv[3]), std::stoull(argv[4])};
    sc_report_handler::set_actions(SC_INFO, SC_DO_NOTHING);
    Chip chip("chip");
    const auto begin = std::chrono::steady_clock::now();
    sc_start();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - begin;
    std::cout << chip.total_cycles << " " << taken.count() << "\n";
    return 0;
}
