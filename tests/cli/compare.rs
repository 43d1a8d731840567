//! `compare`.

use serde_json::json;

use crate::support::Sandbox;

#[test]
fn it_shows_what_differs_in_the_config_and_in_the_results() {
    let comparison =
        Sandbox::new().json("compare pattern-9 pattern-9 --set-b scheduler.output_buffer=2");
    assert_eq!(
        comparison["config"],
        json!([{ "path": "scheduler.output_buffer", "a": 1, "b": 2 }])
    );
    assert_eq!(
        comparison["results"][0],
        json!({ "metric": "cycles", "a": 2780, "b": 2111, "change": 2111.0 / 2780.0 - 1.0 })
    );
}

#[test]
fn a_saved_report_is_read_and_not_run_again() {
    let sandbox = Sandbox::new();
    let mut report = sandbox.json("run pattern-9");
    sandbox.write("saved.json", report.to_string());
    assert!(sandbox.ok("compare saved.json pattern-9").contains("The results are the same"));
    report["cycles"] = 5560.into();
    sandbox.write("saved.json", report.to_string());
    assert_eq!(sandbox.json("compare saved.json pattern-9")["results"][0]["change"], -0.5);

    sandbox.refused("compare saved.json pattern-9 --set clock_mhz=5", &["saved report"]);
    report["version"] = 2.into();
    sandbox.write("saved.json", report.to_string());
    sandbox.refused("compare saved.json pattern-9", &["later wbsim"]);
}
