//! Data through the ring.

use proptest::collection::vec;
use proptest::prelude::*;
use sha2::{Digest, Sha256};
use wbsim_cipher::{Algorithm, Cipher, Direction, Layer, Params};
use wbsim_hardware::Operation::{self, *};
use wbsim_hardware::{Batch, Core, FtpCore, FtpParams, Key, LayerState, Multiplier, NltUnit};

use crate::support::*;

fn run(core: &FtpCore, key: &Key, blocks: u32, input: &[u8]) -> Vec<u8> {
    let mut datapath = core.datapath().unwrap();
    datapath.set_key(key);
    datapath.load(Batch::new(blocks, input));
    ticks(&mut *datapath, blocks);
    datapath.output().to_vec()
}

fn trace(core: &FtpCore, key: &Key, blocks: u32, input: &[u8]) -> Vec<LayerState> {
    let mut states = Vec::new();
    core.trace(key, Batch::new(blocks, input), |state| states.push(state)).unwrap();
    states
}

fn cipher_of(core: &FtpCore, key: &Key) -> Cipher {
    let FtpParams { algorithm, inner_rounds, outer_rounds, .. } = *core.params();
    let matrix = core.cipher().matrix();
    let params = Params::new(algorithm)
        .with_inner_rounds(inner_rounds)
        .and_then(|params| params.with_outer_rounds(outer_rounds))
        .and_then(|params| params.with_modulus(matrix.field().modulus()))
        .and_then(|params| params.with_matrix(matrix.entries()));
    let cipher = Cipher::new(params.unwrap(), key);
    core.closing_aes_key().iter().fold(cipher, |c, key| c.with_closing_aes_key(key).unwrap())
}

#[test]
fn known_answers_in_both_directions_with_both_multipliers() {
    for case in cases(include_str!("../data/blocks.json")) {
        let key = bytes(&case["key"]).try_into().unwrap();
        for (operation, from, to) in
            [(Encrypt, "plaintext", "ciphertext"), (Decrypt, "ciphertext", "plaintext")]
        {
            let mut params = FtpParams::new(algorithm(case["cipher"].as_str().unwrap()), operation);
            let rounds = |key: &str, default| case[key].as_u64().map_or(default, |n| n as u32);
            params.inner_rounds = rounds("inner_rounds", params.inner_rounds);
            params.outer_rounds = rounds("outer_rounds", params.outer_rounds);
            params.nlt_units = params.nlt_units.min(params.inner_rounds);
            let mut cores = vec![FtpCore::new(&params).unwrap()];
            for &multiplier in Multiplier::ALL {
                (params.multiplier, params.lt_units) = (multiplier, 3);
                cores.push(FtpCore::new(&params).unwrap());
            }
            for core in cores {
                assert_eq!(run(&core, &key, 1, &bytes(&case[from])), bytes(&case[to]), "{core:?}");
            }
        }
    }
}

#[test]
fn known_states_after_each_layer() {
    for case in cases(include_str!("../data/layer-states.json")) {
        let core = default_core(algorithm(case["cipher"].as_str().unwrap()), Encrypt);
        let key = bytes(&case["key"]).try_into().unwrap();
        let mut states = trace(&core, &key, 1, &bytes(&case["plaintext"]));
        states.retain(|state| !matches!(state.layer, Layer::InnerRound(_)));
        for (place, known) in case["states"].as_array().unwrap().iter().enumerate() {
            assert_eq!(known["round"], states[place].round);
            assert_eq!(known["after"], states[place].layer.name());
            assert_eq!(bus(&bytes(&known["state"])), states[place].state, "{known}");
        }
        assert_eq!(bus(&bytes(&case["ciphertext"])), states.last().unwrap().state);
    }
}

/// A core derives its round keys, so tables under explicit ones go through the NLT unit alone.
#[test]
fn known_tables_and_their_inverses() {
    for case in cases(include_str!("../data/tables.json")) {
        let algorithm = algorithm(case["cipher"].as_str().unwrap());
        let width = algorithm.element_bytes();
        let digest = |table: &[u8]| hex::encode(Sha256::digest(table));
        let round_keys = if case["key"].is_null() {
            bytes(&case["round_keys"])
        } else {
            let key = bytes(&case["key"]).try_into().unwrap();
            let core = default_core(algorithm, TableGen);
            assert_eq!(digest(&run(&core, &key, core.batch_blocks(), &[])), case["sha256"]);
            Cipher::new(algorithm, &key).round_keys().to_vec()
        };
        let first_key = bus(&round_keys[..width].repeat(algorithm.elements()));
        let keys = || round_keys.chunks(width).skip(1).map(|key| bus(key) as u32);
        let values = (0..1u32 << (8 * width)).flat_map(|v| v.to_le_bytes().into_iter().take(width));
        let blocks: Vec<u128> = values.collect::<Vec<u8>>().chunks(16).map(bus).collect();
        let table = |sbox: &dyn Fn(u128) -> u128| -> Vec<u8> {
            blocks.iter().flat_map(|&block| sbox(block).to_le_bytes()).collect()
        };

        let unit = NltUnit::new(algorithm, Direction::Encrypt);
        let forward = table(&|x| keys().fold(x ^ first_key, |x, key| unit.round(x, key)));
        assert_eq!(digest(&forward), case["sha256"]);
        let unit = NltUnit::new(algorithm, Direction::Decrypt);
        let inverse = table(&|x| keys().rfold(x, |x, key| unit.round(x, key)) ^ first_key);
        assert_eq!(digest(&inverse), case["inverse_sha256"]);
    }
}

#[test]
fn layers_fall_in_the_extra_cycle_or_else_at_the_handover() {
    use Algorithm::*;
    // Block 0's first three layers, each with its stage and cycle.
    let expected = [
        (Spnbox32, Encrypt, "nonlinear nlt3 15, linear nlt3 16, affine nlt3 16"),
        (Spnbox32, Decrypt, "affine nlt0 0, linear nlt0 0, nonlinear nlt3 19"),
        (Spnbox16, Encrypt, "nonlinear nlt1 31, linear lt1 63, affine lt1 63"),
        (Spnbox16, Decrypt, "affine lt0 0, linear lt1 33, nonlinear nlt1 67"),
        (Yoroi16, Encrypt, "nonlinear nlt3 31, affine lt0 32, linear lt0 40"),
        (Yoroi16, Decrypt, "nonlinear nlt3 58, linear lt0 67, affine lt0 67"),
    ];
    for (algorithm, operation, layers) in expected {
        let core = default_core(algorithm, operation);
        let states = trace(&core, &[0; 16], 1, &[0; 16]).into_iter();
        let states = states.filter(|state| !matches!(state.layer, Layer::InnerRound(_))).take(3);
        let line = |s: LayerState| {
            format!("{} {} {}", s.layer.name(), core.stages()[s.stage].name, s.cycle)
        };
        assert_eq!(states.map(line).collect::<Vec<_>>().join(", "), layers);
    }
}

#[test]
fn the_constants_of_spnbox_8_wrap_and_a_long_key_schedule_squeezes_again() {
    let mut params = FtpParams::new(Algorithm::Spnbox8, Encrypt);
    (params.inner_rounds, params.outer_rounds) = (400, 64);
    let core = FtpCore::new(&params).unwrap();
    let mut expected = [7; 16];
    cipher_of(&core, &[1; 16]).encrypt(&mut expected).unwrap();
    assert_eq!(run(&core, &[1; 16], 1, &[7; 16]), expected);
}

#[test]
fn a_trace_refuses_a_batch_that_does_not_fit() {
    let core = default_core(Algorithm::Spnbox24, Encrypt);
    for (blocks, bytes, key) in [(0, 0, "blocks"), (5, 75, "blocks"), (1, 16, "input")] {
        let refusal = core.trace(&[0; 16], Batch::new(blocks, &vec![0; bytes]), |_| ());
        assert_eq!(refusal.unwrap_err().key, key);
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_datapath_has_the_controllers_times_and_the_ciphers_results(
        core in any_core(Operation::ALL),
        batches in vec((any::<Key>(), 1..=16u32, vec(any::<u8>(), 256)), 2),
    ) {
        let FtpParams { algorithm, operation, .. } = *core.params();
        let (mut datapath, mut ring) = (core.datapath().unwrap(), core.controller().unwrap());
        let stages = core.stages().len();
        prop_assert_eq!(datapath.streams_files(), operation != TableGen);
        for (key, blocks, mut input) in batches {
            let blocks = blocks.min(core.batch_blocks());
            input.truncate(blocks as usize * datapath.input_block_bytes());
            prop_assert_eq!(datapath.set_key(&key), core.cost(blocks).setup_cycles);
            datapath.load(Batch::new(blocks, &input));
            datapath.start(blocks);
            ring.start(blocks);
            for cycles_left in (0..core.cost(blocks).run_cycles).rev() {
                for index in 0..stages {
                    let mut state = datapath.stage(index);
                    prop_assert!(state.iter_mut().all(|state| state.data.take().is_some()));
                    prop_assert_eq!(state, ring.stage(index));
                }
                prop_assert_eq!(datapath.tick(), cycles_left == 0);
                ring.tick();
            }

            let (cipher, mut expected) = (cipher_of(&core, &key), input.clone());
            match operation {
                Encrypt => cipher.encrypt(&mut expected)?,
                Decrypt => cipher.decrypt(&mut expected)?,
                _ => (0..blocks * algorithm.elements() as u32).for_each(|value| {
                    expected.extend(&cipher.sbox(value).to_le_bytes()[..algorithm.element_bytes()]);
                }),
            }
            prop_assert_eq!(datapath.output(), &expected);
            let mut reference = vec![1, 2, 3];
            datapath.reference(&key, Batch::new(blocks, &input), &mut reference);
            prop_assert_eq!(reference, expected);
            prop_assert_eq!(datapath.locate(&key, Batch::new(blocks, &input)), None);
        }
    }

    #[test]
    fn every_round_and_layer_equals_the_ciphers(
        core in any_core(BOTH_WAYS),
        key in any::<Key>(),
        block in any::<[u8; 16]>(),
    ) {
        let block = &block[..core.params().algorithm.block_bytes()];
        let decrypts = core.params().operation == Decrypt;
        let direction = if decrypts { Direction::Decrypt } else { Direction::Encrypt };
        let steps = cipher_of(&core, &key).trace(direction, block)?;
        let expected: Vec<_> = steps.iter().map(|s| (s.round, s.layer, bus(&s.state))).collect();
        let states = trace(&core, &key, 1, block);
        let found: Vec<_> = states.iter().map(|s| (s.round, s.layer, s.state)).collect();
        prop_assert_eq!(found, expected);
    }
}

#[test]
fn a_stage_shows_its_register_at_the_start_of_each_cycle() {
    let case = &cases(include_str!("../data/layer-states.json"))[1];
    let plaintext = bytes(&case["plaintext"]);
    let mut datapath = default_core(Algorithm::Spnbox16, Encrypt).datapath().unwrap();
    datapath.set_key(&bytes(&case["key"]).try_into().unwrap());
    datapath.load(Batch::new(1, &plaintext));
    datapath.start(1);
    let mut registers = Vec::new();
    for cycle in 0..=64 {
        registers.push(datapath.stage(cycle / 16 % 4).unwrap().data.unwrap());
        datapath.tick();
    }
    let known = |place: usize| bus(&bytes(&case["states"][place]["state"]));
    // The first diagonal is all ones, and is added in the product's fifth cycle.
    let expected = [bus(&plaintext), known(0), 0, known(0), known(2)];
    assert_eq!([0, 32, 36, 37, 64].map(|cycle| registers[cycle]), expected);
}
