//! A core of one's own behind the scheduler, beside a built-in one.
//!
//! ```text
//! input bus --+--> core 0: SPNbox-32 ----------------------------+--> output bus
//!             +--> core 1: a hash, 512 bits a block in, 256 out -+
//! ```

use std::error::Error;
use std::sync::Arc;

use wbsim::cipher::Algorithm;
use wbsim::hardware::{Core, Cost, FtpCore, FtpParams, Function, Operation};
use wbsim::sim::{Chip, Cores, Fidelity, Generator, Simulation, Traffic};

/// Takes 64 cycles for each block of a message, and gives one digest.
struct Hash;

impl Core for Hash {
    fn function(&self) -> Function {
        Function::new("hash-256", "digest")
    }

    fn batch_blocks(&self) -> u32 {
        3
    }

    fn cost(&self, blocks: u32) -> Cost {
        let mut cost = Cost::new(blocks, 512, 64 * u64::from(blocks));
        cost.output_bits = 256;
        cost
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let spnbox = FtpCore::new(&FtpParams::new(Algorithm::Spnbox32, Operation::Encrypt))?;
    let chip = Chip::builder(800.0).cores(1, Arc::new(spnbox)).cores(1, Arc::new(Hash)).build()?;
    let traffic = Traffic::new(Cores::RoundRobin, 2);

    for &fidelity in Fidelity::ALL {
        let summary =
            Simulation::new(&chip).fidelity(fidelity).run(&mut Generator::new(&chip, &traffic)?)?;
        println!("{}: {} cycles", fidelity.name(), summary.cycles);
        // The hash is done at 4 + 12 + 1 + 192, but leaves after the cipher's 4 + 1 + 212 + 4.
        assert_eq!(summary.cycles, 221 + 2);
    }
    Ok(())
}
