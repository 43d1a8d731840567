//! Which chips the vectors cover: SiWB's own rules, with cores that return a block for each block.

use serde::Deserialize;
use serde_json::{Value, json};
use wbsim_cipher::{Algorithm, Params};
use wbsim_study::Scenario;

use crate::failure::{Failure, Result};

/// The widest bus whose beats both simulators can print.
const MOST_BUS_BITS: u32 = 4096;
/// What the port `in_blocks` can say.
const MOST_BATCH_BLOCKS: u32 = u16::MAX as u32;

/// Refuses a chip that the testbench has no ports or no checks for, and names the key at fault.
pub(super) fn check(scenario: &Scenario) -> Result {
    let config = scenario.config();
    let scheduler_needs = [
        ("order", json!("global"), "results that leave out of order"),
        ("arbitration", json!("fifo"), "an arbiter between tenants"),
        ("admission", json!("first-in-line"), "late binding"),
        ("shared_output_buffer", json!(0), "a shared output buffer"),
    ];
    for (key, plain, feature) in scheduler_needs {
        require(&format!("scheduler.{key}"), &config["scheduler"][key], &plain, feature)?;
    }
    require("link", &config["link"], &Value::Null, "the link to the host")?;

    for (place, group) in config["cores"].as_array().into_iter().flatten().enumerate() {
        let path = |key: &str| format!("cores.{place}.{key}");
        require(&path("key_slots"), &group["key_slots"], &json!(1), "several keys in a core")?;
        require(&path("mode"), &group["mode"], &json!("ecb"), "modes that need an IV")?;
        if group["also_runs"].as_array().is_some_and(|others| !others.is_empty()) {
            return Err(not_covered(&path("also_runs"), "cores that change cipher", "none"));
        }
        if group["operation"] == "table-gen" {
            return Err(not_covered(
                &path("operation"),
                "cores that make tables",
                "encrypt or decrypt",
            ));
        }
        if !["ftp", "aes", "fixed"].iter().any(|engine| group["engine"] == *engine) {
            return Err(not_covered(&path("engine"), "this engine", "ftp, aes or fixed"));
        }
    }

    let chip = scenario.chip();
    if chip.scheduler().bus_bits > MOST_BUS_BITS {
        let most = format!("at most {MOST_BUS_BITS}");
        return Err(not_covered("scheduler.bus_bits", "a bus this wide", &most));
    }
    if (0..chip.core_count()).any(|core| chip.batch_blocks(core, None) > Some(MOST_BATCH_BLOCKS)) {
        let most = format!("at most {MOST_BATCH_BLOCKS} blocks");
        return Err(not_covered("cores", "a batch this large", &most));
    }
    Ok(())
}

/// A key that is left out has its plain value.
fn require(path: &str, found: &Value, plain: &Value, feature: &str) -> Result {
    if found.is_null() || found == plain {
        return Ok(());
    }
    let setting = plain.as_str().map_or_else(|| plain.to_string(), str::to_owned);
    Err(not_covered(path, feature, &format!("{path}={setting}")))
}

fn not_covered(path: &str, feature: &str, expected: &str) -> Failure {
    Failure::input(format!(
        "{path}: --unit chip does not cover {feature}; expected {expected}. To check the times of \
         such a design, write a packet log from its own testbench and give it to `wbsim run --expect`"
    ))
}

/// The cipher of the FTP core that needs the most round keys. All take theirs from the start of one
/// SHAKE-128 stream, so these serve every core.
pub(super) fn longest_key_schedule(scenario: &Scenario) -> Params {
    #[derive(Deserialize)]
    struct FtpGroup {
        cipher: String,
        inner_rounds: u32,
    }
    let params = |group: &Value| {
        let group = FtpGroup::deserialize(group).ok()?;
        let algorithm = Algorithm::ALL.iter().find(|known| known.name() == group.cipher)?;
        Params::new(*algorithm).with_inner_rounds(group.inner_rounds).ok()
    };
    let config = scenario.config();
    let groups = config["cores"].as_array().into_iter().flatten();
    let longest = groups.filter_map(params).max_by_key(|params| params.round_key_bytes());
    longest.unwrap_or_else(|| Params::new(Algorithm::Spnbox32))
}
