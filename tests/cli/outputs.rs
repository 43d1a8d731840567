//! No file is lost, and none is left half written.

use std::io::Write;
use std::process::{Command, Stdio};

use crate::support::Sandbox;

#[test]
fn a_file_is_replaced_only_with_force() {
    let sandbox = Sandbox::new();
    sandbox.write("log.csv", "earlier");
    sandbox.refused("run figure-8 --packet-log log.csv", &["log.csv exists", "--force"]);
    assert_eq!(sandbox.text("log.csv"), "earlier");
    sandbox.ok("run figure-8 --packet-log log.csv --force");
    assert_eq!(sandbox.text("log.csv").lines().count(), 8);
}

#[test]
fn an_input_is_never_an_output_by_any_name() {
    let sandbox = Sandbox::new();
    sandbox.write("t.csv", "core\n0\n");
    sandbox
        .write("c.json", r#"{"cores": [{"cipher": "warx-16"}], "workload": {"trace": "t.csv"}}"#);
    std::os::unix::fs::symlink("t.csv", sandbox.path("soft.csv")).unwrap();
    std::fs::hard_link(sandbox.path("t.csv"), sandbox.path("hard.csv")).unwrap();
    for output in ["c.json", "t.csv", "./t.csv", "soft.csv", "hard.csv"] {
        sandbox.refused(&format!("run c.json --force --packet-log {output}"), &["also an input"]);
        sandbox.refused(
            &format!("sweep c.json --vary clock_mhz=1,2 --force --output {output}"),
            &["also an input"],
        );
    }
    assert_eq!(
        sandbox.shell("wbsim run siwb --trace - --save-trace t.csv --force < t.csv").status.code(),
        Some(2)
    );
    sandbox.refused("run c.json --packet-log a.csv --save-trace ./a.csv", &["two outputs"]);
    assert_eq!(sandbox.text("t.csv"), "core\n0\n");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox = Sandbox::new();
    for line in [
        "run siwb",
        "patterns --format json",
        "completions zsh",
        "sweep pattern-9 --vary clock_mhz=1,2 --format csv",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = sandbox.command(line).stdout(writer).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{line}: {output:?}");
    }
}

#[test]
fn a_write_that_fails_exits_1_and_leaves_the_earlier_file_whole() {
    let sandbox = Sandbox::new();
    sandbox.write("log.csv", "earlier");
    // A limit on file size fails a write half way, as a full disk does.
    let lines = [
        (
            "trap '' XFSZ; ulimit -f 8; wbsim run siwb --packet-log log.csv --force",
            "cannot write log.csv",
        ),
        ("wbsim run figure-8 > /dev/full", "cannot write standard output"),
        ("wbsim run figure-8 --packet-log nowhere/log.csv", "cannot write nowhere/log.csv"),
    ];
    for (line, cause) in lines {
        let output = sandbox.shell(line);
        assert!(
            output.status.code() == Some(1)
                && String::from_utf8_lossy(&output.stderr).contains(cause),
            "{output:?}"
        );
    }
    assert_eq!(
        (sandbox.text("log.csv"), sandbox.files()),
        ("earlier".into(), vec!["log.csv".into()])
    );
}

#[test]
fn an_interrupt_leaves_the_earlier_file_whole_and_no_draft() {
    let sandbox = Sandbox::new();
    sandbox.write("log.csv", "earlier");
    let mut child = sandbox
        .command("run siwb --trace - --packet-log log.csv --force")
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    // More than a pipe holds, so the run is under way once it is written.
    stdin.write_all(format!("core\n{}", "0\n".repeat(100_000)).as_bytes()).unwrap();
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -TERM {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(
        (sandbox.text("log.csv"), sandbox.files()),
        ("earlier".into(), vec!["log.csv".into()])
    );
}
