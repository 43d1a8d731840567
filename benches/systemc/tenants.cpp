// The preset `tenants` in SystemC, event-driven: Poisson arrivals and bursts, a queue at the host,
// least-loaded placement, key setup, in-order retirement, and a latency histogram for each tenant.
// Its random streams are its own, so it agrees with wbsim in the mean and not packet by packet.
//
// Usage: tenants PACKETS. Prints the mean latency in cycles and the seconds taken.

#define SC_INCLUDE_DYNAMIC_PROCESSES
#include <deque>
#include <random>
#include <vector>

#include "main.h"

constexpr uint64_t BLOCKS = 4, KEY_SETUP = 24;
constexpr double PACKET_BITS = 128 * BLOCKS, CLOCK_GHZ = 0.8;

struct Pool {
    size_t first_core, cores;
    uint64_t batch_cycles;
};
constexpr Pool SPNBOX{0, 6, 688}, WARX{6, 4, 488};

struct Tenant {
    Pool pool;
    double gbps;
    int burst, keys;
};
constexpr Tenant TENANTS[] = {{SPNBOX, 1.6, 1, 100}, {SPNBOX, 0.4, 16, 1}, {WARX, 0.8, 1, 1000}};

struct Packet {
    size_t tenant;
    int64_t key;
    uint64_t arrival;
};

SC_MODULE(Core) {
    Slot input, output;
    Packet waiting{}, result{};
    int64_t key = -1;
    uint64_t unfinished = 0, last_use = 0;

    SC_CTOR(Core) { SC_THREAD(run); }

    void run() {
        for (;;) {
            input.await(true);
            const Packet packet = waiting;
            wait(cycles(1 + (packet.key == key ? 0 : KEY_SETUP) + BLOCKS));
            key = packet.key;
            input.set(false);
            wait(cycles(TENANTS[packet.tenant].pool.batch_cycles - BLOCKS));
            unfinished--;
            output.await(false);
            result = packet;
            output.set(true);
        }
    }
};

SC_MODULE(Chip) {
    sc_vector<Core> cores{"cores", SPNBOX.cores + WARX.cores};
    std::deque<Packet> host_queue;
    std::deque<Core*> order_of_entry;
    sc_event arrived, entered;
    std::vector<uint64_t> histograms[std::size(TENANTS)];
    double result = 0;

    SC_CTOR(Chip) {
        for (size_t tenant = 0; tenant < std::size(TENANTS); tenant++) {
            sc_spawn([this, tenant] { generate(tenant); });
        }
        SC_THREAD(dispatch);
        SC_THREAD(recycle);
    }

    void generate(size_t number) {
        const Tenant& tenant = TENANTS[number];
        const double mean_gap = tenant.burst * PACKET_BITS * CLOCK_GHZ / tenant.gbps;
        std::mt19937_64 random(number);
        std::exponential_distribution<double> gaps(1 / mean_gap);
        for (;;) {
            wait(cycles(gaps(random) + 0.5));
            for (int packet = 0; packet < tenant.burst; packet++) {
                const int64_t key = number << 32 | random() % tenant.keys;
                host_queue.push_back({number, key, now()});
            }
            arrived.notify();
        }
    }

    Core& least_loaded(const Pool& pool) {
        Core* best = &cores[pool.first_core];
        for (size_t core = 1; core < pool.cores; core++) {
            Core& other = cores[pool.first_core + core];
            if (std::tie(other.unfinished, other.last_use) < std::tie(best->unfinished, best->last_use)) {
                best = &other;
            }
        }
        return *best;
    }

    void dispatch() {
        for (uint64_t turn = 1; turn <= setup.packets; turn++) {
            while (host_queue.empty()) wait(arrived);
            const Packet packet = host_queue.front();
            host_queue.pop_front();
            Core& core = least_loaded(TENANTS[packet.tenant].pool);
            core.unfinished++;
            core.last_use = turn;
            core.input.await(false);
            wait(cycles(BLOCKS));
            core.waiting = packet;
            core.input.set(true);
            order_of_entry.push_back(&core);
            entered.notify();
        }
    }

    void recycle() {
        for (uint64_t packet = 0; packet < setup.packets; packet++) {
            while (order_of_entry.empty()) wait(entered);
            Core& core = *order_of_entry.front();
            order_of_entry.pop_front();
            core.output.await(true);
            wait(cycles(BLOCKS));
            const uint64_t latency = now() - core.result.arrival;
            std::vector<uint64_t>& histogram = histograms[core.result.tenant];
            if (histogram.size() <= latency) histogram.resize(latency + 1);
            histogram[latency]++;
            result += double(latency) / setup.packets;
            core.output.set(false);
        }
        sc_stop();
    }
};

int sc_main(int argc, char* argv[]) { return simulate<Chip>(argc, argv, "PACKETS", 1); }
