// What the SystemC models share: their arguments, their stopwatch and a buffer's slot.

#include <systemc.h>

#include <chrono>
#include <cstdint>
#include <string>

inline struct {
    uint64_t packets, cores, batch_cycles, blocks;
} setup;

inline sc_time cycles(uint64_t count) { return sc_time::from_value(count * 1000); }

inline uint64_t now() { return sc_time_stamp().value() / 1000; }

// One slot of a buffer.
struct Slot {
    bool full = false;
    sc_event changed;

    void set(bool value) {
        full = value;
        changed.notify();
    }

    void await(bool value) {
        while (full != value) wait(changed);
    }
};

template <typename Chip>
int simulate(int argc, char* argv[], const char* usage = "PACKETS CORES BATCH_CYCLES BLOCKS", int numbers = 4) {
    const auto number = [&](int place) { return place < argc ? std::stoull(argv[place]) : 2; };
    if (argc != numbers + 1 || number(4) < 2) {
        std::cerr << "usage: " << argv[0] << " " << usage << "; a batch has 2 blocks or more\n";
        return 2;
    }
    setup = {number(1), number(2), number(3), number(4)};
    sc_report_handler::set_actions(SC_INFO, SC_DO_NOTHING);
    Chip chip("chip");
    const auto begin = std::chrono::steady_clock::now();
    sc_start();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - begin;
    std::cout.precision(15);
    std::cout << chip.result << " " << taken.count() << "\n";
    return 0;
}
