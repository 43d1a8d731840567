//! The ARX engines against the Pi-Cipher slides, which print throughputs and clocks but no cycles.
//!
//! The slides' figures fit whole cycle counts if a star is its eight input words and a Gbps is 1024
//! Mbps. Their tables have no legible headers, so the order of the engines is inferred.

use wbsim_engines::ArxVariant::{Double, Ppe, Quad, Single};
use wbsim_engines::{ArxCore, ArxParams, ArxVariant, stepped_cycles};
use wbsim_hardware::ParameterError;

use crate::check::{Check, Evidence};

/// Engine, word bits, Gbps and MHz, on a Virtex-7.
const SLIDES: [(ArxVariant, u32, f64, f64); 8] = [
    (Single, 16, 3.57, 371.0),
    (Double, 16, 3.68, 324.0),
    (Quad, 16, 4.34, 347.0),
    (Single, 64, 3.09, 254.0),
    (Double, 64, 3.68, 243.0),
    (Quad, 64, 4.22, 245.0),
    (Ppe, 16, 1.20, 250.0),
    (Ppe, 64, 1.17, 250.0),
];

const FITTED: &str = "Not a prediction: the fixed phase (9 cycles at 16 bits, 25 at 64) and the \
    port widths were taken from these same figures.";
const OWN_PROGRAM: &str = "The first count is implied by the slides' throughput and clock. The \
    second comes from running our program at one instruction a cycle, `in` and `out` included. The \
    authors' program and pipeline are not published.";

pub(super) fn checks() -> Result<Vec<Check>, ParameterError> {
    let check = |(variant, word_bits, gbps, mhz): (ArxVariant, u32, f64, f64)| {
        let mut params = ArxParams::default();
        (params.variant, params.word_bits) = (variant, word_bits);
        let cycles = stepped_cycles(&ArxCore::new(&params)?, 1);
        let gbps_at_one_cycle = f64::from(8 * word_bits) * mhz / 1024.0;
        let engine = format!("ARX {}, {word_bits} bits", variant.name());
        Ok(if variant == Ppe {
            let name = format!("{engine}: cycles of a star, implied and own");
            let implied = (gbps_at_one_cycle / gbps).round() as u64;
            Check::exact(
                "Pi-Cipher ARX slides, programmable element",
                name,
                "cycles",
                implied,
                cycles,
            )
            .not_reproduced(matches!((word_bits, cycles), (16, 19) | (64, 56)), OWN_PROGRAM)
            .counting_as(Evidence::Prediction)
        } else {
            let source = "Pi-Cipher ARX slides, custom engines (fitted)";
            let name = format!("{engine}: throughput at {cycles} fitted cycles");
            // One unit of the last digit: 3.098 is printed as 3.09.
            Check::near(source, name, "Gbps", gbps, gbps_at_one_cycle / cycles as f64, 0.01)
                .with_caveat(FITTED)
                .counting_as(Evidence::Calibration)
        })
    };
    SLIDES.into_iter().map(check).collect()
}
