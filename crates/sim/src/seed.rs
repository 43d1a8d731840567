//! The generators that a seed stands for. Their streams never change.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::SeedableRng;

/// Keeps the uses of one seed apart from each other.
#[derive(Clone, Copy)]
pub(crate) enum Domain {
    Workload = 0,
    Data = 1,
    Keys = 2,
}

pub(crate) fn generator(seed: u64, domain: Domain, stream: u64) -> ChaCha8Rng {
    let mut key = [0; 32];
    key[..8].copy_from_slice(&seed.to_le_bytes());
    key[8] = domain as u8;
    let mut generator = ChaCha8Rng::from_seed(key);
    generator.set_stream(stream);
    generator
}
