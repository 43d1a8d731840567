//! One batch of each engine at `datapath` fidelity: building the model, stepping it, and checking
//! its result against the plain function.

use criterion::Criterion;
use wbsim_engines::{
    AesCore, AesParams, ArxCore, ArxParams, Level, PolymulCore, PolymulParams, run_batch,
};
use wbsim_hardware::{Batch, Core};

fn measure(criterion: &mut Criterion, name: &str, core: &dyn Core) {
    let blocks = core.batch_blocks();
    let bytes = blocks as usize * core.datapath().unwrap().input_block_bytes();
    let input: Vec<u8> = (0..bytes).map(|i| (i.wrapping_mul(i) % 251) as u8).collect();
    criterion.bench_function(name, |bencher| {
        bencher.iter(|| {
            assert!(run_batch(core, &[1; 16], Batch::new(blocks, &input)).unwrap().verified)
        });
    });
}

fn main() {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    for (name, levels) in [
        ("none", &[][..]),
        ("parallel", &[Level::Parallel]),
        ("3-parallel", &[Level::Parallel; 3]),
        ("3-serial", &[Level::Serial; 3]),
    ] {
        let mut params = PolymulParams::default();
        (params.degree, params.levels) = (37_619, levels.to_vec());
        measure(
            &mut criterion,
            &format!("polymul-37619/{name}"),
            &PolymulCore::new(&params).unwrap(),
        );
    }
    measure(&mut criterion, "aes/8-blocks", &AesCore::new(&AesParams::default()).unwrap());
    measure(&mut criterion, "ppe/8-stars", &ArxCore::new(&ArxParams::default()).unwrap());
    criterion.final_summary();
}
