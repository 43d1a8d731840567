//! A fault planted in a unit is caught and located.

use proptest::prelude::*;
use proptest::sample::Index;
use wbsim_cipher::Algorithm;
use wbsim_hardware::{Batch, Core, Divergence, Key, Operation};

use crate::support::{any_core, default_core, seeded, ticks};

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_fault_spoils_the_result_and_is_found_where_it_first_strikes(
        core in any_core(Operation::ALL),
        stage in any::<Index>(),
        bit in 0..120u32,
        key in any::<Key>(),
    ) {
        let stage = stage.index(core.stages().len());
        let (name, blocks) = (&core.stages()[stage].name, core.batch_blocks().min(3));
        let mut ring = core.controller().unwrap();
        ring.start(blocks);
        let first_cycle = (0..).find(|_| ring.stage(stage).is_some() || ring.tick()).unwrap();

        let mut datapath = core.clone().with_fault(name, bit)?.datapath().unwrap();
        let input: Vec<u8> = (0..blocks as u8 * datapath.input_block_bytes() as u8).collect();
        let (batch, mut expected) = (Batch::new(blocks, &input), Vec::new());
        datapath.set_key(&key);
        datapath.load(batch);
        prop_assert_eq!(ticks(&mut *datapath, blocks), core.cost(blocks).run_cycles);
        datapath.reference(&key, batch, &mut expected);
        prop_assert_ne!(datapath.output(), expected);
        prop_assert_eq!(datapath.locate(&key, batch), Some(Divergence::new(first_cycle, name, 0)));
    }
}

#[test]
fn a_fault_needs_a_stage_and_a_bit_that_exist() {
    let core = default_core(Algorithm::Spnbox24, Operation::Encrypt);
    let refusal = |stage, bit| core.clone().with_fault(stage, bit).unwrap_err().to_string();
    assert_eq!(refusal("lt0", 0), "stage: found lt0, expected one of nlt0, nlt1, nlt2, nlt3");
    assert_eq!(refusal("nlt0", 120), "bit: found 120, expected 0 to 119");
}
