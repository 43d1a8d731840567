//! `examples/cluster/slurm.sh`, with the variables that Slurm gives each task of an array.

use std::process::Output;

use crate::support::{Sandbox, project};

const SWEEP: &str = "figure-8 --vary clock_mhz=1..7";

fn run_array(sandbox: &Sandbox, variables: &str, tasks: &[u32]) -> Vec<Output> {
    let script = project().join("examples/cluster/slurm.sh");
    let (least, most, count) = (tasks[0], tasks[tasks.len() - 1], tasks.len());
    let run = |task| {
        sandbox.shell(&format!(
            "{variables} SLURM_ARRAY_TASK_ID={task} SLURM_ARRAY_TASK_COUNT={count} \
             SLURM_ARRAY_TASK_MIN={least} SLURM_ARRAY_TASK_MAX={most} sh '{}' {SWEEP}",
            script.display()
        ))
    };
    tasks.iter().map(run).collect()
}

#[test]
fn an_array_may_start_anywhere_and_be_submitted_again_in_part() {
    for first in [0, 1, 10] {
        let sandbox = Sandbox::new();
        run_array(&sandbox, "", &[first, first + 1, first + 2]);
        let all = sandbox.files();
        let whole = sandbox.ok(&format!("sweep {SWEEP} --format csv"));
        assert_eq!(sandbox.ok(&format!("merge {} --format csv", all.join(" "))), whole);

        let again = Sandbox::new();
        run_array(&again, "SHARDS=3", &[first, first + 2]);
        run_array(&again, "SHARDS=3", &[first + 1]);
        assert!(all.iter().all(|name| again.read(name) == sandbox.read(name)));
    }
}

#[test]
fn an_array_with_gaps_needs_the_number_of_shards() {
    let sandbox = Sandbox::new();
    for task in run_array(&sandbox, "", &[1, 3]) {
        assert!(String::from_utf8_lossy(&task.stderr).contains("set SHARDS"));
        assert_eq!(task.status.code(), Some(2));
    }
    assert!(sandbox.files().is_empty());
}
