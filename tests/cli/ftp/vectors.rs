use serde_json::{Value, json};

use crate::support::{Sandbox, column};

pub(super) const KEY: &str = "000102030405060708090a0b0c0d0e0f";
pub(super) const PLAINTEXT: &str = "00112233445566778899aabbccddeeff";

/// Writes vectors to `v`, and gives their JSON.
pub(super) fn vectors(sandbox: &Sandbox, flags: &str) -> Value {
    sandbox.ok(&format!("vectors --output v --force {flags}"));
    serde_json::from_slice(&sandbox.read("v/vectors.json")).unwrap()
}

pub(super) fn rows(sandbox: &Sandbox, name: &str) -> Vec<String> {
    let text = sandbox.text(&format!("v/{name}"));
    text.lines().filter(|line| !line.starts_with("//")).map(str::to_owned).collect()
}

#[test]
fn the_files_hold_the_known_answer_of_the_authors_verilog() {
    let sandbox = Sandbox::new();
    let flags = format!("--cipher spnbox-32 --key {KEY} --hex {PLAINTEXT} --layer-states");
    let all = vectors(&sandbox, &flags);
    assert_eq!((&all["version"], &all["batch_cycles"]), (&json!(1), &json!(212)));
    assert_eq!(all["stimulus"], json!([{ "cycle": 0, "data": PLAINTEXT }]));
    assert_eq!(
        all["expected"],
        json!([{ "cycle": 197, "data": "953a347d45a937b1b49716981653da10" }])
    );
    let first_layer = json!({
        "cycle": 15, "stage": "nlt3", "block": 0, "round": 1, "after": "nonlinear",
        "state": "a18e8a488fcd35822f88927bc8c24d33",
    });
    assert_eq!(all["layer_states"][0], first_layer);

    assert_eq!(rows(&sandbox, "stimulus.hex"), ["00000000_ffeeddccbbaa99887766554433221100"]);
    assert_eq!(rows(&sandbox, "expected.hex"), ["000000c5_10da5316981697b4b137a9457d343a95"]);
    assert_eq!(rows(&sandbox, "key.hex"), ["0f0e0d0c0b0a09080706050403020100"]);
    assert_eq!(rows(&sandbox, "round_keys.hex")[..2], ["46194898", "70c685de"]);
    let layers = rows(&sandbox, "layers.hex");
    assert_eq!(layers.len(), 30);
    assert_eq!(layers[1], "00000010_0003_00000000_01_02_7f80c2fb339f9b03c778eb820907bbb3");
}

#[test]
fn batches_follow_each_other_and_the_last_may_be_short() {
    let all = vectors(&Sandbox::new(), "--cipher spnbox-16 --blocks 5 --layer-states");
    assert_eq!(column(&all["stimulus"], "cycle"), json!([0, 16, 32, 48, 689]));
    assert_eq!(column(&all["expected"], "cycle"), json!([640, 656, 672, 688, 689 + 640]));
    let last = all["layer_states"].as_array().unwrap().last().unwrap();
    assert_eq!((&last["block"], &last["cycle"]), (&json!(4), &json!(689 + 639)));
    assert_eq!(last["state"], all["expected"][4]["data"]);
}

#[test]
fn the_last_result_of_a_batch_comes_at_its_published_cycle_count() {
    let sandbox = Sandbox::new();
    for (flags, cycles) in [
        ("--cipher yoroi-16 --blocks 5", 402),
        ("--cipher yoroi-32 --blocks 5 --operation decrypt", 450),
        ("--cipher spnbox-24 --blocks 4 --operation decrypt --multiplier lsb-first", 688),
        ("--cipher warx-16 --blocks 4 --handover every-stage", 519),
    ] {
        assert_eq!(sandbox.json(&format!("vectors --output v --force {flags}"))["cycles"], cycles);
    }
}

#[test]
fn every_flag_of_the_core_reaches_it() {
    let flags = "--cipher spnbox-8 --inner-rounds 7 --outer-rounds 2 --nlt-units 2 --lt-units 1 \
                 --fold-bits 8 --handover every-stage --multiplier lsb-first";
    let all = vectors(&Sandbox::new(), flags);
    assert_eq!(column(&all["stages"], "cycles"), json!([5, 4, 17]));
    assert_eq!(
        (&all["batch_cycles"], &all["multiplier"]),
        (&json!(17 * 6 + 10), &json!("lsb-first"))
    );
}

#[test]
fn table_vectors_count_up_and_hold_the_sbox() {
    let all =
        vectors(&Sandbox::new(), &format!("--cipher spnbox-8 --operation table-gen --key {KEY}"));
    assert_eq!(
        all["stimulus"][1],
        json!({ "cycle": 16, "data": "101112131415161718191a1b1c1d1e1f" })
    );
    assert!(all["expected"][0]["data"].as_str().unwrap().starts_with("f254b07ba806bcda"));
    assert_eq!(all["expected"][15]["cycle"], 19 * 16);
}

#[test]
fn nlt_vectors_walk_through_the_sbox_a_round_a_cycle() {
    let (sandbox, after_layer) = (Sandbox::new(), "4909ffdbdd2fd0723a505e22fdd63d5c");
    let flags = format!("--cipher warx-16 --unit nlt --key {KEY}");
    let forward = vectors(&sandbox, &format!("{flags} --hex {PLAINTEXT}"));
    assert_eq!(forward["expected"][23], json!({ "cycle": 24, "data": after_layer }));
    assert_eq!(rows(&sandbox, "stimulus.hex")[0], "00000000_4619_b7769554f332d1103ffe1ddc7bba5998");
    let back = vectors(&sandbox, &format!("{flags} --hex {after_layer} --operation decrypt"));
    assert_eq!(back["stimulus"][23]["round_key"], "1946");
    assert_eq!(back["expected"][23]["data"], forward["stimulus"][0]["data"]);
}

#[test]
fn a_seed_keeps_its_blocks_whatever_the_key() {
    let sandbox = Sandbox::new();
    let [first, again, keyed, other] = ["", "--seed 1", &format!("--key {KEY}"), "--seed 2"]
        .map(|flags| vectors(&sandbox, &format!("--cipher spnbox-32 {flags}")));
    assert_eq!(first, again);
    // What the seed gave in the first release, and so must go on giving.
    assert_eq!(first["stimulus"][0]["data"], "65060736032bb898420d0863dca72538");
    assert_eq!(first["stimulus"], keyed["stimulus"]);
    assert_ne!(first["expected"], keyed["expected"]);
    assert_ne!(first["key"], other["key"]);
}

#[test]
fn every_file_says_that_it_holds_the_key_and_the_console_never_shows_it() {
    let sandbox = Sandbox::new();
    let line = format!("vectors --cipher spnbox-8 --layer-states --output a/b --key {KEY}");
    let summary = sandbox.json(&line);
    assert!(!summary.to_string().contains(KEY));
    let files = summary["files"].as_array().unwrap();
    assert_eq!(files.len(), 7);
    for file in files.iter().map(|file| file.as_str().unwrap()) {
        assert!(sandbox.text(file).contains("hold the key"), "{file}");
        #[cfg(unix)]
        {
            use std::os::unix::fs::PermissionsExt;
            assert_eq!(sandbox.path(file).metadata().unwrap().permissions().mode() & 0o77, 0);
        }
    }
    assert!(!sandbox.refused(&format!("{line}00"), &["--key", "17 bytes"]).contains(KEY));
}

#[test]
fn one_existing_file_stops_all_and_a_leftover_is_pointed_out() {
    let sandbox = Sandbox::new();
    sandbox.write("testbench.v", "mine");
    sandbox.refused("vectors --cipher spnbox-8 --output .", &["testbench.v exists", "--force"]);
    sandbox.refused("vectors --cipher spnbox-8 --output testbench.v", &["expected a folder"]);
    assert_eq!(sandbox.files(), ["testbench.v"]);
    assert_eq!(sandbox.text("testbench.v"), "mine");

    vectors(&sandbox, "--cipher spnbox-8 --layer-states");
    let warning = sandbox.run("vectors --cipher warx-16 --output v --force").stderr;
    assert!(String::from_utf8(warning).unwrap().contains("layers.hex is left from other vectors"));
}

#[test]
fn bad_input_is_refused_before_anything_is_written() {
    let sandbox = Sandbox::new();
    let refusals: [(&str, &[&str]); 10] = [
        ("spnbx-16", &["Did you mean `spnbox-16`"]),
        ("spnbox-16 --lt-units 0", &["--lt-units", "dedicated"]),
        ("spnbox-16 --blocks 0", &["--blocks", "expected 1 to"]),
        ("spnbox-16 --blocks 99999999999", &["--blocks", "99999999999"]),
        ("spnbox-8 --operation table-gen --blocks 17", &["--blocks", "1 to 16"]),
        (&format!("spnbox-24 --hex {PLAINTEXT}"), &["--hex", "16 bytes", "blocks of 15"]),
        ("spnbox-24 --hex ''", &["--hex", "0 blocks"]),
        ("spnbox-16 --unit nlt --lt-units 2", &["--lt-units has no effect with --unit nlt"]),
        ("spnbox-16 --operation table-gen --outer-rounds 2", &["--outer-rounds has no effect"]),
        (&format!("warx-16 --key {KEY} --hex {PLAINTEXT} --seed 2"), &["--seed has no effect"]),
    ];
    for (flags, causes) in refusals {
        sandbox.refused(&format!("vectors --output v --cipher {flags}"), causes);
    }
    assert!(sandbox.files().is_empty());
}
