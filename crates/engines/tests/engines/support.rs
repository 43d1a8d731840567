use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;
use sha3::Shake128;
use sha3::digest::{ExtendableOutput, Update};
use wbsim_hardware::{Batch, Core, Key};

pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

/// The entries of a file of known answers. Each names its source.
pub(crate) fn entries(file: &str) -> Vec<Value> {
    let mut file: Value = serde_json::from_str(file).unwrap();
    let entries: Vec<Value> = serde_json::from_value(file["entries"].take()).unwrap();
    assert!(!entries.is_empty());
    entries
}

pub(crate) fn bytes(text: &Value) -> Vec<u8> {
    hex::decode(text.as_str().unwrap()).unwrap()
}

pub(crate) fn shake(label: &[u8], length: usize) -> Vec<u8> {
    let mut output = vec![0; length];
    Shake128::default().chain(label).finalize_xof_into(&mut output);
    output
}

/// The result of a batch of an engine without a key, which must equal its plain function's.
#[track_caller]
pub(crate) fn output(core: &dyn Core, blocks: u32, input: &[u8]) -> Vec<u8> {
    let result = wbsim_engines::run_batch(core, &[0; 16], Batch::new(blocks, input)).unwrap();
    assert!(result.verified);
    result.output
}

/// Runs a short batch and then a full one under another key through the same models, and checks
/// all that the scheduler relies on.
pub(crate) fn check_contract(core: &dyn Core, short_blocks: u32, seed: u128) {
    let (mut controller, mut datapath) = (core.controller().unwrap(), core.datapath().unwrap());
    let stages = core.stages();
    assert_eq!(core.equation_cycles(), Some(core.cost(core.batch_blocks()).run_cycles));
    for (blocks, seed) in [(short_blocks, seed), (core.batch_blocks(), !seed)] {
        let (cost, key): (_, Key) = (core.cost(blocks), seed.to_le_bytes());
        assert!((1..=cost.run_cycles).contains(&cost.staging_cycles));
        let input = shake(&key, blocks as usize * datapath.input_block_bytes());
        let mut batch = Batch::new(blocks, &input);
        batch.iv = seed;
        assert_eq!(datapath.set_key(&key), cost.setup_cycles);
        datapath.load(batch);
        datapath.start(blocks);
        controller.start(blocks);

        // The cycles spent on each visit of each block to each stage.
        let mut visits = std::collections::BTreeMap::new();
        for cycle in 1..=cost.run_cycles {
            for index in 0..stages.len() {
                let [plain, with_data] = [controller.stage(index), datapath.stage(index)]
                    .map(|state| state.map(|state| (index, state.block, state.pass)));
                assert_eq!(plain, with_data);
                if let Some(visit) = plain {
                    *visits.entry(visit).or_insert(0) += 1;
                }
            }
            assert_eq!([controller.tick(), datapath.tick()], [cycle == cost.run_cycles; 2]);
        }
        assert!(visits.iter().all(|(&(index, ..), &cycles)| cycles == stages[index].cycles));
        assert!(visits.contains_key(&(stages.len() - 1, blocks - 1, 0)));
        assert!((0..stages.len()).all(|index| datapath.stage(index).is_none()));

        let mut expected = vec![0xff];
        datapath.reference(&key, batch, &mut expected);
        assert_eq!(datapath.output(), expected);
        assert_eq!(expected.len() as u64, cost.output_bits.div_ceil(8));
        assert_eq!(core.datapath().unwrap().locate(&key, batch), None);
    }
}
