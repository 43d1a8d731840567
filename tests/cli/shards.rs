//! `--shard` and `merge`.

use crate::support::Sandbox;
use crate::sweep::SWEEP;

fn with_shards(count: u32, ending: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    for index in 1..=count {
        sandbox.ok(&format!("{SWEEP} --shard {index}/{count} --output {index}.{ending}"));
    }
    sandbox
}

#[test]
fn shards_in_any_order_merge_to_the_bytes_of_the_whole() {
    for format in ["csv", "json"] {
        let sandbox = with_shards(3, format);
        let merged =
            sandbox.ok(&format!("merge 3.{format} 1.{format} 2.{format} --format {format}"));
        assert_eq!(merged, sandbox.ok(&format!("{SWEEP} --format {format}")));
    }
}

#[test]
fn a_shard_may_be_empty_or_come_from_standard_output_or_from_windows() {
    let sandbox = with_shards(13, "csv");
    let printed = sandbox.ok(&format!("{SWEEP} --shard 6/13 --format csv"));
    sandbox.write("6.csv", format!("\u{feff}{}", printed.replace('\n', "\r\n")));
    let merged = sandbox.ok(&format!("merge {} --format csv", sandbox.files().join(" ")));
    assert_eq!(merged, sandbox.ok(&format!("{SWEEP} --format csv")));
}

#[test]
fn missing_repeated_foreign_and_cut_shards_are_refused() {
    let sandbox = with_shards(3, "csv");
    sandbox.refused("merge 1.csv 3.csv", &["missing shard", "--shard 2/3"]);
    sandbox.refused("merge 1.csv 2.csv 3.csv 2.csv", &["repeated shard", "point 1"]);
    sandbox.ok(&format!("{SWEEP} --set workload.seed=2 --shard 2/3 --output other.csv"));
    sandbox.refused("merge 1.csv other.csv 3.csv", &["other.csv", "foreign"]);
    let whole = sandbox.text("2.csv");
    sandbox.write("2.csv", &whole[..whole.len() - 40]);
    sandbox.refused("merge 1.csv 2.csv 3.csv --output all.csv", &["2.csv", "row 5"]);
    assert!(!sandbox.path("all.csv").exists());
}

#[test]
fn a_trace_counts_by_its_content_and_not_its_place() {
    let sandbox = Sandbox::new();
    for (name, shard, trace) in
        [("a", 1, "core\n0\n"), ("b", 2, "core\n0\n"), ("c", 2, "core\n0\n0\n")]
    {
        sandbox.write(name, trace);
        sandbox.ok(&format!("sweep siwb --trace {name} --vary cores.0.count=1,2 --shard {shard}/2 --output {name}.csv"));
    }
    sandbox.ok("merge a.csv b.csv");
    sandbox.refused("merge a.csv c.csv", &["foreign"]);
}
