//! What was measured on the SiWB chip, and the areas that the estimate starts from.

use super::table_4::ROWS;
use super::{Check, Presets, running};
use crate::estimate::Estimate;
use crate::{Error, Report};

const SOURCE: &str = "SiWB section V and Table I";

const UNPUBLISHED: &str = "SiWB prints neither its batch times nor its link's rate, so the model \
    uses UpWB's batch times and no link. Silicon ranks WARX above Yoroi-16, which does more blocks \
    in fewer cycles, so no common clock or overhead explains the gap.";
const AN_INPUT: &str = "An input of the estimate, not a prediction.";
const TWO_POWERS: &str = "SiWB's text says 418 mW and its Table I 640 mW. The estimate uses 640: \
    both give 190 mW at 0.7 V and 400 MHz, which scales by V^2 f to 628.";

/// Cipher, operation, where it is said, and Gbit/s.
const THROUGHPUTS: [(&str, &str, &str, f64); 4] = [
    ("spnbox-32", "encrypt", "text", 11.4),
    ("spnbox-32", "encrypt", "Table I", 12.6),
    ("warx-16", "encrypt", "text", 10.8),
    ("spnbox-24", "decrypt", "text", 3.5),
];
const MEAN_GBPS: f64 = 7.8;

pub(super) fn checks(preset: Presets<'_>) -> Result<Vec<Check>, Error> {
    let mut runs = Vec::new();
    for row in &ROWS {
        let gbps = running(preset, "siwb", row.cipher, row.operation)?
            .check()?
            .run()?
            .summary
            .throughput_gbps;
        // Ten cores at 800 MHz that are never short of work, by UpWB's own figures.
        let block_bits = if row.cipher == "spnbox-24" { 120.0 } else { 128.0 };
        let by_table_4 = 10.0 * 0.8 * block_bits * row.blocks as f64 / row.cycles as f64;
        runs.push((row, gbps, (gbps / by_table_4 - 1.0).abs() < 0.01));
    }
    let throughput = |name: String, published: f64, gbps: f64, as_understood: bool| {
        Check::near(SOURCE, name, "Gbit/s", published, gbps, 0.05)
            .not_reproduced(as_understood, UNPUBLISHED)
    };
    let mut checks = Vec::new();
    for (cipher, operation, place, published) in THROUGHPUTS {
        for &(_, gbps, understood) in
            runs.iter().filter(|(row, ..)| (row.cipher, row.operation) == (cipher, operation))
        {
            checks.push(throughput(
                format!("silicon, {cipher} {operation} ({place})"),
                published,
                gbps,
                understood,
            ));
        }
    }
    let mean = runs.iter().map(|run| run.1).sum::<f64>() / runs.len() as f64;
    checks.push(throughput(
        "silicon, mean of the 14".to_owned(),
        MEAN_GBPS,
        mean,
        runs.iter().all(|run| run.2),
    ));
    checks.extend(estimates(preset)?);
    Ok(checks)
}

fn estimates(preset: Presets<'_>) -> Result<Vec<Check>, Error> {
    let estimate = |name: &str, clock_mhz: &str| -> Result<Estimate, Error> {
        let mut config = preset(name)?;
        config.set("clock_mhz", clock_mhz)?;
        let Report { estimate, no_estimate, .. } = config.check()?.run()?;
        estimate.ok_or_else(|| Error::input(no_estimate.unwrap_or_default()))
    };
    let (chip, slow_chip, core) =
        (estimate("siwb", "800")?, estimate("siwb", "400")?, estimate("upwb", "1300")?);
    // The simulated cores are busy 99.5% of the time, and the measured ones are taken as always busy.
    let power = |name: &str, published: f64, estimate: &Estimate| {
        Check::near(SOURCE, name, "mW", published, estimate.power_mw, 0.01 * published)
    };
    let by_table = power("power at 0.9 V (Table I)", 640.0, &chip);
    let follows_table = by_table.status == super::Status::Match;
    Ok(vec![
        by_table.with_caveat(AN_INPUT),
        power("power at 0.9 V (text)", 418.0, &chip).known_difference(follows_table, TWO_POWERS),
        power("power at 0.7 V", 190.0, &slow_chip).with_caveat(AN_INPUT),
        Check::near(SOURCE, "area of the chip", "mm2", 1.8, chip.area_mm2, 0.005)
            .with_caveat(AN_INPUT),
        Check::near(
            "UpWB Table 5",
            "area of a core",
            "um2",
            139_468.7,
            core.area_parts_mm2.cores * 1e6,
            0.05,
        )
        .with_caveat(AN_INPUT),
    ])
}
