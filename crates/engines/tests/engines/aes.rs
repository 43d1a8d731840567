use proptest::prelude::*;
use proptest::sample::select;
use wbsim_engines::{AesCore, AesMode, AesParams, run_batch, stepped_cycles};
use wbsim_hardware::{Batch, Core};

use crate::support::{bytes, check_contract, entries, seeded};

fn core(decrypt: bool, mode: AesMode, pipelined: bool, blocks: u32) -> AesCore {
    let mut params = AesParams::default();
    (params.decrypt, params.mode, params.pipelined, params.blocks) =
        (decrypt, mode, pipelined, blocks);
    AesCore::new(&params).unwrap()
}

#[test]
fn every_mode_gives_the_known_answers_both_ways() {
    for entry in entries(include_str!("data/aes-modes.json")) {
        let name = entry["mode"].as_str().unwrap().to_lowercase();
        let mode = *AesMode::ALL.iter().find(|mode| mode.name() == name).unwrap();
        let [key, iv, plain, cipher] = ["key", "iv", "pt", "ct"].map(|key| bytes(&entry[key]));
        let key = key.try_into().unwrap();
        for (decrypt, pipelined) in [(false, false), (false, true), (true, false), (true, true)] {
            let (mut input, expected) =
                if decrypt { (cipher.clone(), &plain) } else { (plain.clone(), &cipher) };
            input.resize(input.len().next_multiple_of(16), 0);
            let mut batch = Batch::new(input.len() as u32 / 16, &input);
            batch.iv = iv.as_slice().try_into().map_or(0, u128::from_be_bytes);
            let result = run_batch(&core(decrypt, mode, pipelined, 64), &key, batch).unwrap();
            assert_eq!(result.output[..expected.len()], *expected, "{entry}");
            assert!(result.verified);
        }
    }
}

#[test]
fn the_pipeline_overlaps_blocks_except_in_cbc_encryption() {
    let cycles = |decrypt, mode, pipelined| {
        [1, 2, 3, 8].map(|blocks| stepped_cycles(&core(decrypt, mode, pipelined, 8), blocks))
    };
    assert_eq!(cycles(false, AesMode::Cbc, false), [11, 22, 33, 88]);
    assert_eq!(cycles(false, AesMode::Ctr, true), [21, 22, 43, 88]);
    assert_eq!(cycles(true, AesMode::Cbc, true), [21, 22, 43, 88]);
    assert_eq!(cycles(false, AesMode::Cbc, true), [21, 42, 63, 168]);
}

#[test]
fn only_the_inverse_cipher_needs_key_setup() {
    let setup = |decrypt, mode, pipelined| core(decrypt, mode, pipelined, 1).cost(1).setup_cycles;
    assert_eq!(setup(false, AesMode::Ecb, false), 0);
    assert_eq!(setup(true, AesMode::Ctr, false), 0);
    assert_eq!(setup(true, AesMode::Ecb, false), 10);
    assert_eq!(setup(true, AesMode::Cbc, true), 20);
}

#[test]
fn the_batch_size_is_bounded() {
    for blocks in [0, 65_537] {
        let mut params = AesParams::default();
        params.blocks = blocks;
        let message = AesCore::new(&params).unwrap_err().to_string();
        assert_eq!(message, format!("blocks: found {blocks}, expected 1 to 65536"));
    }
}

proptest! {
    #![proptest_config(seeded(96))]

    /// The contract includes `locate`, which checks the data register after every clock.
    #[test]
    fn every_design_keeps_the_contract(
        decrypt: bool,
        mode in select(AesMode::ALL),
        pipelined: bool,
        (short, more) in (1..5u32, 0..3u32),
        seed in prop_oneof![any::<u128>(), Just(u128::MAX)],
    ) {
        check_contract(&core(decrypt, mode, pipelined, short + more), short, seed);
    }
}
