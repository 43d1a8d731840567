// The chip in SystemC, clocked and timing only: a method for each bus and each core, joined by
// signals. Round-robin packets, out-of-order dispatch, one slot in each input and output buffer.
//
// Usage: clocked PACKETS CORES BATCH_CYCLES BLOCKS. Prints the total cycles and the seconds taken.

#include "main.h"

// A slot is full while more packets have been put in than taken out. Each count has one writer.
struct Buffer {
    sc_signal<uint64_t> put, taken;

    bool full() const { return put.read() != taken.read(); }
};

SC_MODULE(Core) {
    sc_in<bool> clock;
    Buffer input, output;
    // High in the cycle in which the last beat of this core's result leaves.
    sc_signal<bool> last_beat;

    enum { IDLE, RUNNING, HOLDING } state = IDLE;
    uint64_t elapsed = 0;

    SC_CTOR(Core) {
        SC_METHOD(tick);
        sensitive << clock.pos();
        dont_initialize();
    }

    void tick() {
        if (state == IDLE) {
            if (input.full()) state = RUNNING;
            elapsed = 0;
            return;
        }
        if (state == RUNNING) {
            elapsed++;
            if (elapsed == setup.blocks) input.taken = input.taken + 1;
            if (elapsed == setup.batch_cycles) state = HOLDING;
        }
        if (state == HOLDING && (!output.full() || last_beat)) {
            output.put = output.put + 1;
            state = IDLE;
        }
    }
};

SC_MODULE(Chip) {
    sc_clock clock{"clock", cycles(1)};
    sc_vector<Core> cores{"cores", setup.cores};
    uint64_t loaded = 0, beats_in = 0;
    uint64_t retired = 0, beats_out = 0;
    uint64_t result = 0;

    SC_CTOR(Chip) {
        for (Core& core : cores) core.clock(clock);
        SC_METHOD(dispatch);
        sensitive << clock.posedge_event();
        dont_initialize();
        SC_METHOD(recycle);
        sensitive << clock.posedge_event();
        dont_initialize();
    }

    void dispatch() {
        Buffer& slot = cores[loaded % setup.cores].input;
        if (loaded == setup.packets || slot.full() || ++beats_in < setup.blocks) return;
        slot.put = slot.put + 1;
        beats_in = 0;
        loaded++;
    }

    void recycle() {
        result++;
        Core& core = cores[retired % setup.cores];
        if (!core.output.full()) return;
        core.last_beat = ++beats_out == setup.blocks - 1;
        if (beats_out < setup.blocks) return;
        core.output.taken = core.output.taken + 1;
        beats_out = 0;
        if (++retired == setup.packets) sc_stop();
    }
};

int sc_main(int argc, char* argv[]) { return simulate<Chip>(argc, argv); }
