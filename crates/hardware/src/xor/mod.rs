//! The constant-multiplier generator: Mastrovito's matrix, then a small network of XOR gates.
//!
//! A signal is a sum of input bits, written as the byte that has those bits set.

mod anneal;
mod backward;
mod network;

pub use network::{XorNetwork, XorSearch};

/// The signal of each output bit, lowest first. They differ, and none is 0.
type Rows = [u8; 8];

/// The depth of a balanced tree over the signal's input bits, which no network can beat.
fn tree_depth(signal: u8) -> u8 {
    signal.count_ones().next_power_of_two().trailing_zeros() as u8
}

fn least_depth(rows: &Rows) -> u8 {
    rows.iter().map(|&row| tree_depth(row)).max().unwrap_or(0)
}

/// More than a network can hold: 8 inputs, and a tree of 7 gates for each output.
const MOST_SIGNALS: usize = 64;

/// The signals that can be built from the inputs, each as early as possible.
struct Signals {
    /// The inputs, then the signals of depth 1, 2 and 3.
    order: [u8; MOST_SIGNALS],
    /// How many signals have at most depth 0, 1, 2 and 3.
    ends: [usize; 4],
    present: [bool; 256],
}

impl Signals {
    /// Builds what it can of the outputs within `depth`, and of the intermediates one gate earlier.
    fn reach(rows: &Rows, intermediates: &[u8], depth: u8) -> Self {
        let mut signals = Self { order: [0; MOST_SIGNALS], ends: [8; 4], present: [false; 256] };
        for bit in 0..8 {
            signals.order[bit] = 1 << bit;
            signals.present[1 << bit] = true;
        }
        for level in 1..=depth {
            let start = signals.ends[usize::from(level) - 1];
            let mut end = start;
            let useful = if level < depth { intermediates } else { &[] };
            for &signal in useful.iter().chain(rows) {
                if !signals.has(signal)
                    && tree_depth(signal) <= level
                    && (level == 1
                        || signals.up_to(level - 1).iter().any(|&a| signals.has(signal ^ a)))
                    && !signals.order[start..end].contains(&signal)
                {
                    signals.order[end] = signal;
                    end += 1;
                }
            }
            for place in start..end {
                signals.present[usize::from(signals.order[place])] = true;
            }
            signals.ends[usize::from(level)..].fill(end);
        }
        signals
    }

    fn has(&self, signal: u8) -> bool {
        self.present[usize::from(signal)]
    }

    fn up_to(&self, depth: u8) -> &[u8] {
        &self.order[..self.ends[usize::from(depth)]]
    }

    fn missing(&self, rows: &Rows) -> usize {
        rows.iter().filter(|&&row| !self.has(row)).count()
    }
}
