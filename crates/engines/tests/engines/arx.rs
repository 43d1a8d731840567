use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::Value;
use wbsim_engines::{ArxCore, ArxParams, ArxVariant, Program, stepped_cycles};
use wbsim_hardware::Core;

use crate::support::{check_contract, entries, output, seeded};

fn params(variant: ArxVariant, word_bits: u32, program: Option<&str>) -> ArxParams {
    let mut params = ArxParams::default();
    (params.variant, params.word_bits, params.blocks) = (variant, word_bits, 3);
    params.program = program.map(str::to_owned);
    params
}

fn star_core(variant: ArxVariant, word_bits: u32) -> ArxCore {
    ArxCore::new(&params(variant, word_bits, None)).unwrap()
}

fn program_core(text: &str) -> ArxCore {
    let word_bits = Program::assemble(text).unwrap().word_bits();
    ArxCore::new(&params(ArxVariant::Ppe, word_bits, Some(text))).unwrap()
}

fn little_endian(words: &Value) -> Vec<u8> {
    let word = |word| crate::support::bytes(word).into_iter().rev();
    words.as_array().unwrap().iter().flat_map(word).collect()
}

#[test]
fn every_engine_gives_the_known_stars() {
    for entry in entries(include_str!("data/pi-star.json")) {
        let [x, y, z] = ["x", "y", "z"].map(|key| little_endian(&entry[key]));
        for &variant in ArxVariant::ALL {
            let core = star_core(variant, entry["w"].as_u64().unwrap() as u32);
            assert_eq!(output(&core, 1, &[&x[..], &y].concat()), z, "{variant:?} {entry}");
        }
    }
}

#[test]
fn the_custom_engines_step_through_the_known_layers() {
    let entries = entries(include_str!("data/pi-star.json"));
    let entry = entries.iter().find(|entry| entry["w"] == 16 && entry["sums"].is_array()).unwrap();
    let input = [little_endian(&entry["x"]), little_endian(&entry["y"])].concat();
    let mut datapath = star_core(ArxVariant::Quad, 16).datapath().unwrap();
    datapath.load(wbsim_hardware::Batch::new(1, &input));
    datapath.start(1);
    datapath.tick();
    for layer in ["sums", "rotated", "mixed"] {
        datapath.tick();
        let register = datapath.stage(1).unwrap().data.unwrap();
        assert_eq!(register.to_le_bytes(), *little_endian(&entry[layer]), "{layer}");
    }
}

#[test]
fn a_star_takes_its_instructions_or_its_two_phases() {
    let cycles = |bits| -> Vec<u64> {
        ArxVariant::ALL
            .iter()
            .map(|&variant| stepped_cycles(&star_core(variant, bits), 1))
            .collect()
    };
    assert_eq!(cycles(16), [2 + 16 + 1, 13, 11, 10]);
    assert_eq!(cycles(32), [8 + 44 + 4, 25, 21, 19]);
    assert_eq!(cycles(64), [8 + 44 + 4, 41, 33, 29]);
}

#[test]
fn only_the_guessed_timing_has_a_warning() {
    assert!(star_core(ArxVariant::Quad, 32).warning().unwrap().contains("guess"));
    assert_eq!(star_core(ArxVariant::Quad, 64).warning(), None);
    assert_eq!(star_core(ArxVariant::Ppe, 32).warning(), None);
}

/// The expected state is the first nonlinear layer of the UpWB authors' Verilog, under the key
/// 000102030405060708090a0b0c0d0e0f.
#[test]
fn twenty_four_runs_of_the_warx_round_are_its_s_box() {
    let keys = hex::decode(
        "98481946de85c670a7a84432ab4091a81ec7a3126d0f60d33a589bd82714fbcf239f3a1a2926f1951544f80c6d3e94eb6b57",
    )
    .unwrap();
    let (_, text) = Program::SHIPPED.iter().find(|(name, _)| *name == "warx-round").unwrap();
    let core = program_core(text);
    let mut state: Vec<u8> = (0..16).map(|i| (0x11 * i) ^ keys[usize::from(i % 2)]).collect();
    for key in keys.chunks(2).skip(1) {
        let key = key.repeat(4);
        state = output(&core, 2, &[&state[..8], &key, &state[8..], &key].concat());
    }
    assert_eq!(hex::encode(state), "4909ffdbdd2fd0723a505e22fdd63d5c");
}

#[test]
fn carries_and_rotations_stay_in_their_lanes() {
    for (line, expected) in [
        ("inc.16 z, x", 0x0002_0000_0000_0000u64),
        ("inc.48 z, x", 0x0002_0000_0000_0000),
        ("add.16 z, x, one", 0x0001_ffff_ffff_0000),
        ("add.32 z, x, one", 0x0001_ffff_0000_0000),
        ("add.48 z, x, one", 0x0001_0000_0000_0000),
        ("add.64 z, x, one", 0x0002_0000_0000_0000),
        ("sub.16 z, one, x", 0xffff_0001_0001_0002),
        ("sub.64 z, one, x", 0xfffe_0000_0000_0002),
        ("mov z, x rol 4", 0x001f_ffff_ffff_fff0),
        ("mov z, x ror.32 20", 0x1fff_f000_ffff_ffff),
        ("mov z, x ror.16 0, 0, 0, 1", 0x8000_ffff_ffff_ffff),
    ] {
        let core = program_core(&format!(".word_bits 64\n.const one 1\nin x\n{line}\nout z"));
        let z = output(&core, 1, &0x0001_ffff_ffff_ffffu64.to_le_bytes());
        assert_eq!(z, expected.to_le_bytes(), "{line}");
    }
}

#[test]
fn every_rotation_is_the_standard_library_s() {
    let x = 0x0123_4567_89ab_cdefu64;
    let rotated = |rotation: String| {
        let core = program_core(&format!(".word_bits 64\nin x\nmov z, x {rotation}\nout z"));
        output(&core, 1, &x.to_le_bytes())
    };
    for n in 0..64 {
        assert_eq!(rotated(format!("rol {n}")), x.rotate_left(n).to_le_bytes());
        let halves = [x as u32, (x >> 32) as u32].map(|half| half.rotate_right(n).to_le_bytes());
        assert_eq!(rotated(format!("ror.32 {}", n % 32)), halves.as_flattened());
    }
}

#[test]
fn impossible_designs_name_their_key() {
    let refusal = |params: ArxParams| ArxCore::new(&params).unwrap_err().to_string();
    let text = Some(".word_bits 32\nin x\nout x");
    assert_eq!(
        refusal(params(ArxVariant::Ppe, 48, None)),
        "word_bits: found 48, expected 16, 32 or 64"
    );
    assert!(
        refusal(params(ArxVariant::Quad, 32, text))
            .starts_with("variant: found quad, expected ppe")
    );
    assert!(
        refusal(params(ArxVariant::Ppe, 16, text)).starts_with("word_bits: found 16, expected 32")
    );
    assert!(
        refusal(params(ArxVariant::Ppe, 16, Some("\nnop")))
            .starts_with("program: found `nop` on line 2")
    );
}

fn instruction() -> impl Strategy<Value = String> {
    let rotation = prop_oneof![
        Just(String::new()),
        (select(&["rol", "ror"]), select(&[16, 32, 64]), 0..64)
            .prop_map(|(way, bits, amount)| format!("{way}.{bits} {}", amount % bits)),
        [0..16, 0..16, 0..16, 0..16].prop_map(|[a, b, c, d]| format!("rol.16 {a}, {b}, {c}, {d}")),
    ];
    let keyword = select(&["in", "out", "add", "sub", "xor", "inc", "mov"]);
    (keyword, select(&[16, 32, 48, 64]), [0..3, 0..3, 0..3], rotation).prop_map(
        |(keyword, bits, [to, a, b], rotation)| match keyword {
            "in" | "out" => format!("{keyword}.{bits} c{to}"),
            "inc" | "mov" => format!("{keyword}.{bits} c{to}, c{a} {rotation}"),
            _ => format!("{keyword}.{bits} c{to}, c{a}, c{b} {rotation}"),
        },
    )
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn every_star_engine_keeps_the_contract(
        variant in select(ArxVariant::ALL),
        word_bits in select(&[16, 32, 64]),
        short in 1..=3u32,
        seed: u128,
    ) {
        check_contract(&star_core(variant, word_bits), short, seed);
    }

    #[test]
    fn the_sliced_machine_runs_any_program_as_the_interpreter_does(
        body in vec(instruction(), 0..30),
        seed: u128,
    ) {
        let text = format!(".word_bits 64\nin c0\nin c1\nin c2\n{}\nout c0", body.join("\n"));
        check_contract(&program_core(&text), 1, seed);
    }
}
