//! `vectors --unit chip`. The testbench itself is run by `.ci/rtl`, which has the simulators.

use serde_json::{Value, json};

use super::vectors::{KEY, rows, vectors};
use crate::support::{Sandbox, column};

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

#[test]
fn the_packets_have_the_times_of_figure_8() {
    let sandbox = Sandbox::new();
    let all = vectors(&sandbox, "--unit chip figure-8");
    assert_eq!(column(&all["packets"], "start"), json!([3, 5, 7, 9, 14, 13, 18]));
    assert_eq!(column(&all["packets"], "data"), column(&all["packets"], "result"));
    assert_eq!(
        rows(&sandbox, "packets.hex")[4],
        "00000004_00000001_00000002_00000000_00000100_00000000_00000008_0000000e_00000014_00000016"
    );
    assert_eq!(rows(&sandbox, "stimulus.hex").len(), 14);
    let summary = sandbox.json("vectors --unit chip figure-8 --output w");
    assert_eq!((&summary["packets"], &summary["cycles"]), (&json!(7), &json!(26)));
}

#[test]
fn each_result_is_its_own_cores_cipher_and_the_round_keys_serve_all() {
    let sandbox = Sandbox::new();
    let all = vectors(&sandbox, &format!("--unit chip pattern-12 --key {KEY}"));
    let ciphers = ["spnbox-16", "warx-16", "yoroi-32", "yoroi-16"];
    for (packet, cipher) in all["packets"].as_array().unwrap().iter().zip(ciphers) {
        let data = text(&packet["data"]);
        let expected = sandbox.ok(&format!("encrypt --cipher {cipher} --key {KEY} --hex {data}"));
        assert_eq!(text(&packet["result"]), expected.trim());
        let own = vectors(&sandbox, &format!("--cipher {cipher} --key {KEY}"));
        assert!(text(&all["round_keys"]).starts_with(text(&own["round_keys"])), "{cipher}");
    }
}

#[test]
fn a_packet_is_cut_into_beats_lowest_bit_first_and_filled_with_zeros() {
    let sandbox = Sandbox::new();
    let flags = "--unit chip upwb --set cores.0.cipher=spnbox-24 --set scheduler.bus_bits=50 \
                 --set workload.packets=1 --set workload.blocks=1";
    let all = vectors(&sandbox, flags);
    for (file, key) in [("stimulus.hex", "data"), ("expected.hex", "result")] {
        let bytes = hex::decode(text(&all["packets"][0][key])).unwrap();
        let block = bytes.iter().rev().fold(0, |block, &byte| block << 8 | u128::from(byte));
        let beats = [0, 50, 100].map(|first| format!("{:013x}", (block >> first) % (1 << 50)));
        assert_eq!(rows(&sandbox, file), beats);
    }
}

#[test]
fn keys_are_numbered_and_packets_stand_in_their_order_of_entry() {
    let sandbox = Sandbox::new();
    sandbox.write("t.csv", "core,key\n0,b\n0,a\n1,\n1,b\n");
    let all =
        vectors(&sandbox, "--unit chip siwb --trace t.csv --set scheduler.rebalance_window=4");
    assert_eq!(column(&all["packets"], "packet"), json!([0, 2, 1, 3]));
    assert_eq!(column(&all["packets"], "key"), json!([1, 0, 2, 1]));
    assert_eq!(all["packets"][0]["start"], 4 + 1 + 24);
}

#[test]
fn what_is_not_covered_is_refused_by_its_key() {
    let sandbox = Sandbox::new();
    for (config, key) in [
        ("tenants --set scheduler.order=per-tenant", "scheduler.order"),
        ("tenants --set scheduler.arbitration=priority", "scheduler.arbitration"),
        ("tenants --set scheduler.admission=free-slot", "scheduler.admission"),
        ("siwb --set scheduler.shared_output_buffer=2", "scheduler.shared_output_buffer"),
        ("siwb --set cores.0.key_slots=2", "cores.0.key_slots"),
        ("siwb --set link.rate_gbps=10", "link"),
        ("siwb --set scheduler.bus_bits=8192", "scheduler.bus_bits"),
        ("siwb --set cores.0.operation=table-gen", "cores.0.operation"),
        (
            "siwb --set 'cores.0.also_runs=[{\"cipher\":\"warx-16\"}]' --set cores.0.switch_cycles=9",
            "cores.0.also_runs",
        ),
        ("aes --set cores.0.mode=ctr", "cores.0.mode"),
        ("arx", "cores.0.engine"),
        ("polymul", "cores.0.engine"),
    ] {
        let causes = [&format!("{key}: --unit chip does not cover"), "run --expect"];
        sandbox.refused(&format!("vectors --output v --unit chip {config}"), &causes);
    }
    for (flags, cause) in [
        ("--unit chip siwb --set workload.packets=1e9", "its first 250000 packets"),
        ("--unit chip", "needs a config"),
        ("--unit chip siwb --cipher warx-16", "--cipher has no effect with --unit chip"),
        ("--unit chip siwb --blocks 4", "--blocks has no effect with --unit chip"),
        ("siwb", "only --unit chip takes a config"),
        ("--cipher warx-16 --set clock_mhz=1", "--set has no effect with --unit core"),
        ("", "--cipher is required"),
    ] {
        sandbox.refused(&format!("vectors --output v {flags}"), &[cause]);
    }
    assert!(sandbox.files().is_empty());
}
