use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::Value;
use wbsim_cipher::Algorithm;
use wbsim_hardware::{Controller, FtpCore, FtpParams, Handover, Key, Multiplier, Operation};

pub(crate) const BOTH_WAYS: &[Operation] = &[Operation::Encrypt, Operation::Decrypt];

pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

pub(crate) fn algorithm(name: &str) -> Algorithm {
    *Algorithm::ALL.iter().find(|algorithm| algorithm.name() == name).unwrap()
}

pub(crate) fn default_core(algorithm: Algorithm, operation: Operation) -> FtpCore {
    FtpCore::new(&FtpParams::new(algorithm, operation)).unwrap()
}

/// Runs a batch to its end, and counts the ticks.
pub(crate) fn ticks(controller: &mut dyn Controller, blocks: u32) -> u64 {
    controller.start(blocks);
    (1..10_000_000).find(|_| controller.tick()).expect("the batch ends")
}

/// Any valid core that does one of `operations`.
pub(crate) fn any_core(operations: &'static [Operation]) -> impl Strategy<Value = FtpCore> {
    let kinds = (
        select(Algorithm::ALL),
        select(operations),
        select(Handover::ALL),
        select(Multiplier::ALL),
    );
    let sizes = (1..=48u32, 1..=5u32, prop_oneof![1..=8u32, 1..=32u32], any::<Index>(), 0..=5u32);
    let variant = any::<(Option<u32>, Option<u64>, Option<Key>)>();
    (kinds, sizes, variant).prop_filter_map("a partition that exists", |(kinds, sizes, variant)| {
        let mut params = FtpParams::new(kinds.0, kinds.1);
        (params.handover, params.multiplier) = (kinds.2, kinds.3);
        (params.inner_rounds, params.outer_rounds, params.fold_bits) = (sizes.0, sizes.1, sizes.2);
        params.nlt_units = 1 + sizes.3.index(params.inner_rounds.min(9) as usize) as u32;
        params.lt_units = if params.operation == Operation::TableGen { 0 } else { sizes.4 };
        Some(with_variant(FtpCore::new(&params).ok()?, variant))
    })
}

/// Gives a core those of a modulus, a matrix and a closing AES key that it can take.
fn with_variant(
    mut core: FtpCore,
    (modulus_from, matrix_seed, aes_key): (Option<u32>, Option<u64>, Option<Key>),
) -> FtpCore {
    let FtpParams { algorithm, operation, lt_units, .. } = *core.params();
    if let Some(start) = modulus_from.filter(|_| lt_units > 0) {
        let top = 1 << algorithm.field().bits();
        let mut moduli = (u64::from(start)..).map(|low| top | (low % top));
        core = moduli.find_map(|modulus| core.clone().with_modulus(modulus).ok()).unwrap();
    }
    if let Some(seed) = matrix_seed.filter(|_| lt_units > 0) {
        let cipher = core.cipher().clone().with_random_matrix(seed);
        core = core.with_matrix(cipher.matrix().entries()).unwrap();
    }
    match aes_key.filter(|_| algorithm.is_yoroi() && operation != Operation::TableGen) {
        Some(key) => core.with_closing_aes_key(&key).unwrap(),
        None => core,
    }
}

/// The cases of a file of known answers. Each names its `source`.
pub(crate) fn cases(json: &str) -> Vec<Value> {
    let cases: Vec<Value> = serde_json::from_str(json).unwrap();
    assert!(!cases.is_empty());
    cases
}

pub(crate) fn bytes(hex_text: &Value) -> Vec<u8> {
    hex::decode(hex_text.as_str().unwrap()).unwrap()
}

/// Bytes as they lie on the bus.
pub(crate) fn bus(bytes: &[u8]) -> u128 {
    bytes.iter().rev().fold(0, |bus, &byte| bus << 8 | u128::from(byte))
}
