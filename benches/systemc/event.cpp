// The chip in SystemC, event-driven and timing only: a thread for each bus and each core.
// Round-robin packets, out-of-order dispatch, one slot in each input and output buffer.
//
// Usage: event PACKETS CORES BATCH_CYCLES BLOCKS. Prints the total cycles and the seconds taken.

#include "main.h"

SC_MODULE(Core) {
    Slot input, output;

    SC_CTOR(Core) { SC_THREAD(run); }

    void run() {
        for (;;) {
            input.await(true);
            wait(cycles(1 + setup.blocks));  // the dispatch, then staging
            input.set(false);
            wait(cycles(setup.batch_cycles - setup.blocks));
            output.await(false);
            output.set(true);
        }
    }
};

SC_MODULE(Chip) {
    sc_vector<Core> cores{"cores", setup.cores};
    uint64_t result = 0;

    SC_CTOR(Chip) {
        SC_THREAD(dispatch);
        SC_THREAD(recycle);
    }

    void dispatch() {
        for (uint64_t packet = 0; packet < setup.packets; packet++) {
            Slot& slot = cores[packet % setup.cores].input;
            slot.await(false);
            wait(cycles(setup.blocks));
            slot.set(true);
        }
    }

    void recycle() {
        for (uint64_t packet = 0; packet < setup.packets; packet++) {
            Slot& slot = cores[packet % setup.cores].output;
            slot.await(true);
            wait(cycles(setup.blocks));
            slot.set(false);
        }
        result = now();
        sc_stop();
    }
};

int sc_main(int argc, char* argv[]) { return simulate<Chip>(argc, argv); }
