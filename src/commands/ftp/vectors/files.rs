//! The files of the vectors for a core or for one of its units.

use std::io::{self, Write};

use serde_json::{Value, json};
use wbsim_cipher::Layer;
use wbsim_hardware::{Core, Operation};

use super::folder::{self, File, KEY_NOTICE, json_rows};
use super::record::{Beat, Recording, bus};
use super::unit::Unit;

pub(super) fn files(recording: &Recording) -> Vec<File<Recording>> {
    let (layered, keyed) = (recording.layers.is_some(), recording.unit.has_key());
    let files: [(bool, File<Recording>); 7] = [
        (true, ("stimulus.hex", "each input with its cycle", |r, out| beats(r, &r.stimulus, out))),
        (true, ("expected.hex", "each result with its cycle", |r, out| beats(r, &r.expected, out))),
        (layered, ("layers.hex", "the state after each layer", layers)),
        (keyed, ("key.hex", "the key", key)),
        (keyed, ("round_keys.hex", "the round keys", round_keys)),
        (true, ("vectors.json", "all of these, and the parameters", everything)),
        (true, ("testbench.v", "a self-checking testbench", testbench)),
    ];
    files.into_iter().filter_map(|(wanted, file)| wanted.then_some(file)).collect()
}

fn title(recording: &Recording) -> String {
    format!("{}, {}", recording.core.function(), recording.unit.name())
}

fn notice(recording: &Recording) -> &'static str {
    if recording.unit.has_key() { KEY_NOTICE } else { "These vectors need no key." }
}

fn header(recording: &Recording, row: &str, out: &mut dyn Write) -> io::Result<()> {
    folder::hex_header(&title(recording), notice(recording), row, out)
}

/// The name and the bytes of what goes in beside a block.
fn operand(recording: &Recording) -> Option<(&'static str, usize)> {
    match recording.unit {
        Unit::Nlt => Some(("round_key", widths(recording).1)),
        Unit::Vmm => Some(("factor", widths(recording).0)),
        _ => None,
    }
}

/// The bytes of a block and of a round key.
fn widths(recording: &Recording) -> (usize, usize) {
    let algorithm = recording.core.params().algorithm;
    (algorithm.block_bytes(), algorithm.element_bytes())
}

fn number(value: impl Into<u128>, bytes: usize) -> String {
    format!("{:01$x}", value.into(), 2 * bytes)
}

fn byte_string(value: impl Into<u128>, bytes: usize) -> String {
    hex::encode(&value.into().to_le_bytes()[..bytes])
}

fn beats(recording: &Recording, beats: &[Beat], out: &mut dyn Write) -> io::Result<()> {
    let operand = operand(recording).filter(|_| beats.iter().any(|beat| beat.operand.is_some()));
    let name = operand.map(|(name, _)| name.replace('_', "") + "_").unwrap_or_default();
    header(recording, &format!("cycle_{name}block"), out)?;
    beats.iter().try_for_each(|beat| {
        let beside =
            beat.operand.zip(operand).map(|(value, (_, bytes))| number(value, bytes) + "_");
        let block = number(beat.data, widths(recording).0);
        writeln!(out, "{:08x}_{}{block}", beat.cycle, beside.unwrap_or_default())
    })
}

fn layers(recording: &Recording, out: &mut dyn Write) -> io::Result<()> {
    header(recording, "cycle_stage_block_round_layer_state", out)?;
    writeln!(out, "// Layer 1 is nonlinear, 2 linear and 3 affine.")?;
    if recording.core.closing_aes_key().is_some() {
        writeln!(out, "// Layer 4 is the closing AES.")?;
    }
    recording.layers.iter().flatten().try_for_each(|row| {
        let layer = match row.layer {
            Layer::Nonlinear => 1,
            Layer::Linear => 2,
            Layer::Affine => 3,
            Layer::ClosingAes => 4,
            _ => 0,
        };
        let (cycle, stage, block, round) = (row.cycle, row.stage, row.block, row.round);
        let state = number(row.state, widths(recording).0);
        writeln!(out, "{cycle:08x}_{stage:04x}_{block:08x}_{round:02x}_{layer:02x}_{state}")
    })
}

fn key(recording: &Recording, out: &mut dyn Write) -> io::Result<()> {
    header(recording, "the key", out)?;
    writeln!(out, "{}", number(bus(&*recording.key), 16))
}

fn round_keys(recording: &Recording, out: &mut dyn Write) -> io::Result<()> {
    header(recording, "a round key, k[0] first", out)?;
    recording.round_keys().try_for_each(|key| writeln!(out, "{}", number(key, widths(recording).1)))
}

fn everything(recording: &Recording, out: &mut dyn Write) -> io::Result<()> {
    folder::json_settings(&settings(recording), out)?;
    let block_bytes = widths(recording).0;
    let beat = |beat: &Beat| {
        let mut row = json!({ "cycle": beat.cycle, "data": byte_string(beat.data, block_bytes) });
        if let Some((value, (name, bytes))) = beat.operand.zip(operand(recording)) {
            row[name] = byte_string(value, bytes).into();
        }
        row
    };
    json_rows("stimulus", recording.stimulus.iter().map(beat), out)?;
    json_rows("expected", recording.expected.iter().map(beat), out)?;
    if let Some(layers) = &recording.layers {
        let stages = recording.core.stages();
        let rows = layers.iter().map(|row| {
            json!({
                "cycle": row.cycle, "stage": stages[row.stage].name, "block": row.block,
                "round": row.round, "after": row.layer.name(),
                "state": byte_string(row.state, block_bytes),
            })
        });
        json_rows("layer_states", rows, out)?;
    }
    writeln!(out, "\n}}")
}

fn settings(recording: &Recording) -> Vec<(&'static str, Value)> {
    let (unit, core, params) = (recording.unit, &recording.core, recording.core.params());
    let matrix = core.cipher().matrix();
    let modulus = ("modulus", json!(format!("{:x}", matrix.field().modulus())));
    let entries = ("matrix", matrix.entries().iter().map(|entry| format!("{entry:x}")).collect());
    let inner_rounds = ("inner_rounds", json!(params.inner_rounds));
    let fold_bits = ("fold_bits", json!(params.fold_bits));
    let multiplier = ("multiplier", json!(params.multiplier.name()));
    let lt_units = ("lt_units", json!(params.lt_units));

    let mut settings = vec![
        ("notice", json!(notice(recording))),
        ("unit", json!(unit.name())),
        ("cipher", json!(params.algorithm.name())),
        ("operation", json!(params.operation.name())),
    ];
    match unit {
        Unit::Nlt => settings.push(inner_rounds),
        Unit::Vmm => settings.extend([fold_bits, multiplier, modulus]),
        Unit::Lt if params.lt_units == 0 => settings.extend([lt_units, modulus, entries]),
        Unit::Lt => settings.extend([lt_units, fold_bits, modulus, entries]),
        _ => {
            settings.push(inner_rounds);
            if params.operation != Operation::TableGen {
                settings.extend([
                    ("outer_rounds", json!(params.outer_rounds)),
                    fold_bits,
                    multiplier,
                ]);
            }
            if matrix != params.algorithm.matrix() {
                settings.extend([modulus, entries]);
            }
            let closing_key = core.closing_aes_key().map(hex::encode);
            settings.extend(closing_key.map(|key| ("closing_aes_key", json!(key))));
            let stages =
                core.stages().into_iter().map(|s| json!({ "name": s.name, "cycles": s.cycles }));
            let cost = core.cost(core.batch_blocks());
            settings.extend([
                ("nlt_units", json!(params.nlt_units)),
                lt_units,
                ("handover", json!(params.handover.name())),
                ("stages", stages.collect()),
                ("batch_blocks", json!(core.batch_blocks())),
                ("batch_cycles", json!(cost.run_cycles)),
                ("setup_cycles", json!(cost.setup_cycles)),
            ]);
        }
    }
    if unit.has_key() {
        settings.extend([
            ("key", json!(hex::encode(*recording.key))),
            ("round_keys", json!(hex::encode(recording.cipher.round_keys()))),
        ]);
    }
    settings
}

fn testbench(recording: &Recording, out: &mut dyn Write) -> io::Result<()> {
    let (unit, (block_bytes, key_bytes)) = (recording.unit, widths(recording));
    let (module, more_ports) = match unit {
        Unit::Nlt => ("nlt_unit", " .in_key(in_bus[INPUT_BITS-1:BLOCK_BITS]),"),
        Unit::Vmm => ("vector_multiplier", " .in_factor(in_bus[INPUT_BITS-1:BLOCK_BITS]),"),
        Unit::Lt => ("lt_unit", ""),
        _ => ("ftp_core", " .key(key), .round_keys(round_keys),"),
    };
    let (keys, setup_cycles) = match unit {
        Unit::Core => (
            folder::key_readers(recording.round_keys().count(), 8 * key_bytes),
            recording.core.cost(1).setup_cycles,
        ),
        _ => (String::new(), 0),
    };
    let operand_bytes = operand(recording).map(|(_, bytes)| bytes);
    let blanks = [
        ("@FUNCTION@", title(recording)),
        ("@NOTICE@", notice(recording).to_owned()),
        ("@MODULE@", module.to_owned()),
        ("@MORE_PORTS@", more_ports.to_owned()),
        ("@KEYS@", keys),
        ("@BLOCK_BITS@", (8 * block_bytes).to_string()),
        ("@INPUT_BITS@", (8 * (block_bytes + operand_bytes.unwrap_or(0))).to_string()),
        ("@INPUT_FIELDS@", if operand_bytes.is_some() { "3" } else { "2" }.to_owned()),
        ("@ROWS@", recording.stimulus.len().to_string()),
        ("@SETUP_CYCLES@", setup_cycles.to_string()),
        ("@LAST_CYCLE@", recording.cycles().to_string()),
    ];
    folder::testbench(include_str!("testbench.v.in"), &blanks, out)
}
