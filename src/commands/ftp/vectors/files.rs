//! The files of a set of vectors.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use serde_json::{Value, json};
use wbsim_cipher::Layer;
use wbsim_hardware::{Core, Operation};
use wbsim_study::input::is_standard_stream;

use super::record::{Beat, Recording, Target, bus};
use crate::console;
use crate::failure::{Failure, Result};
use crate::output::{ForceArg, Outputs};

const FORMAT_VERSION: u32 = 1;
const KEY_NOTICE: &str = "These vectors hold the key and values that reveal it.";
const LAYERS_FILE: &str = "layers.hex";

type Writer = fn(&Recording, &mut dyn Write) -> io::Result<()>;

const FILES: [(&str, &str, Writer); 7] = [
    ("stimulus.hex", "each input with its cycle", |r, out| beats(r, &r.stimulus, out)),
    ("expected.hex", "each result with its cycle", |r, out| beats(r, &r.expected, out)),
    (LAYERS_FILE, "the state after each layer", layers),
    ("key.hex", "the key", key),
    ("round_keys.hex", "the round keys", round_keys),
    ("vectors.json", "all of these, and the parameters", everything),
    ("testbench.v", "a self-checking testbench", testbench),
];

/// Writes every file before it puts any in place, and gives each one's path and description.
pub(super) fn write(
    recording: &Recording,
    folder: &Path,
    force: &ForceArg,
) -> Result<Vec<(String, &'static str)>> {
    if is_standard_stream(folder) || folder.exists() && !folder.is_dir() {
        let shown = folder.display();
        return Err(Failure::input(format!("--output: found {shown}, expected a folder")));
    }
    fs::create_dir_all(folder).map_err(|error| Failure::writing(folder, &error))?;
    let mut outputs = Outputs::new(force, None::<&Path>);
    let wanted = FILES.iter().filter(|file| file.0 != LAYERS_FILE || recording.layers.is_some());
    let mut files = wanted
        .map(|&(name, holds, writer)| {
            Ok((outputs.create_private(&folder.join(name))?, holds, writer))
        })
        .collect::<Result<Vec<_>>>()?;
    for (file, _, writer) in &mut files {
        let written = writer(recording, file).and_then(|()| file.flush());
        written.map_err(|error| Failure::writing(file.path(), &error))?;
    }
    let mut written = Vec::new();
    for (file, holds, _) in files {
        written.push((file.path().display().to_string(), holds));
        file.finish()?;
    }
    let stale = folder.join(LAYERS_FILE);
    if recording.layers.is_none() && stale.exists() {
        console::warn(format!("{} is left from other vectors", stale.display()));
    }
    Ok(written)
}

fn header(recording: &Recording, row: &str, out: &mut dyn Write) -> io::Result<()> {
    let (function, unit) = (recording.core.function(), recording.target.name());
    writeln!(out, "// wbsim vectors, format {FORMAT_VERSION}: {function}, {unit}.")?;
    writeln!(out, "// {KEY_NOTICE}\n// A row is {row}, in hex. Byte 0 is rightmost.")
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
    let (block_bytes, key_bytes) = widths(recording);
    let keyed = beats.iter().any(|beat| beat.round_key.is_some());
    header(recording, if keyed { "cycle_roundkey_block" } else { "cycle_block" }, out)?;
    beats.iter().try_for_each(|beat| {
        let key = beat.round_key.map(|key| number(key, key_bytes) + "_").unwrap_or_default();
        writeln!(out, "{:08x}_{key}{}", beat.cycle, number(beat.data, block_bytes))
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

/// A row a line, so that the file can be read and compared by line, and is never held whole.
fn everything(recording: &Recording, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "{{\n  \"version\": {FORMAT_VERSION}")?;
    for (key, value) in settings(recording) {
        write!(out, ",\n  \"{key}\": {value}")?;
    }
    let (block_bytes, key_bytes) = widths(recording);
    let beat = |beat: &Beat| {
        let mut row = json!({ "cycle": beat.cycle, "data": byte_string(beat.data, block_bytes) });
        if let Some(key) = beat.round_key {
            row["round_key"] = byte_string(key, key_bytes).into();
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

fn json_rows(key: &str, rows: impl Iterator<Item = Value>, out: &mut dyn Write) -> io::Result<()> {
    write!(out, ",\n  \"{key}\": [")?;
    for (place, row) in rows.enumerate() {
        write!(out, "{}\n    {row}", if place == 0 { "" } else { "," })?;
    }
    write!(out, "\n  ]")
}

fn settings(recording: &Recording) -> Vec<(&'static str, Value)> {
    let (core, params) = (&recording.core, recording.core.params());
    let mut settings = vec![
        ("notice", json!(KEY_NOTICE)),
        ("unit", json!(recording.target.name())),
        ("cipher", json!(params.algorithm.name())),
        ("operation", json!(params.operation.name())),
        ("inner_rounds", json!(params.inner_rounds)),
    ];
    if recording.target == Target::Core {
        if params.operation != Operation::TableGen {
            settings.extend([
                ("outer_rounds", json!(params.outer_rounds)),
                ("fold_bits", json!(params.fold_bits)),
                ("multiplier", json!(params.multiplier.name())),
            ]);
        }
        let matrix = core.cipher().matrix();
        if matrix != params.algorithm.matrix() {
            let entries = matrix.entries().iter().map(|entry| format!("{entry:x}"));
            let modulus = format!("{:x}", matrix.field().modulus());
            settings.extend([("modulus", json!(modulus)), ("matrix", entries.collect())]);
        }
        settings
            .extend(core.closing_aes_key().map(|key| ("closing_aes_key", json!(hex::encode(key)))));
        let stages =
            core.stages().into_iter().map(|s| json!({ "name": s.name, "cycles": s.cycles }));
        let cost = core.cost(core.batch_blocks());
        settings.extend([
            ("nlt_units", json!(params.nlt_units)),
            ("lt_units", json!(params.lt_units)),
            ("handover", json!(params.handover.name())),
            ("stages", stages.collect()),
            ("batch_blocks", json!(core.batch_blocks())),
            ("batch_cycles", json!(cost.run_cycles)),
            ("setup_cycles", json!(cost.setup_cycles)),
        ]);
    }
    settings.extend([
        ("key", json!(hex::encode(*recording.key))),
        ("round_keys", json!(hex::encode(recording.cipher.round_keys()))),
    ]);
    settings
}

fn testbench(recording: &Recording, out: &mut dyn Write) -> io::Result<()> {
    let (core, (block_bytes, key_bytes)) = (&recording.core, widths(recording));
    let (module, key_ports, input_bytes, setup_cycles) = match recording.target {
        Target::Core => {
            let ports = ".key(key[0]), .round_keys(round_keys)";
            ("ftp_core", ports, block_bytes, core.cost(1).setup_cycles)
        }
        Target::Nlt => {
            ("nlt_unit", ".in_key(in_bus[INPUT_BITS-1:BLOCK_BITS])", block_bytes + key_bytes, 0)
        }
    };
    let blanks = [
        ("@VERSION@", FORMAT_VERSION.to_string()),
        ("@FUNCTION@", format!("{}, {}", core.function(), recording.target.name())),
        ("@MODULE@", module.to_owned()),
        ("@KEY_PORTS@", key_ports.to_owned()),
        ("@BLOCK_BITS@", (8 * block_bytes).to_string()),
        ("@INPUT_BITS@", (8 * input_bytes).to_string()),
        ("@ROUND_KEY_BITS@", (8 * key_bytes).to_string()),
        ("@ROUND_KEYS@", recording.round_keys().count().to_string()),
        ("@ROWS@", recording.stimulus.len().to_string()),
        ("@SETUP_CYCLES@", setup_cycles.to_string()),
        ("@LAST_CYCLE@", recording.cycles().to_string()),
    ];
    let template = include_str!("testbench.v.in").to_owned();
    let text = blanks.iter().fold(template, |text, (blank, value)| text.replace(blank, value));
    out.write_all(text.as_bytes())
}
