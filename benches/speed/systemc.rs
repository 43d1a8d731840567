//! Builds and runs the models under `benches/systemc`.

use std::path::{Path, PathBuf};
use std::process::Command;

pub(crate) struct Model(PathBuf);

impl Model {
    pub(crate) fn build(name: &str) -> Self {
        let source =
            Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("benches/systemc/{name}.cpp"));
        let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("systemc-{name}"));
        let mut compiler = Command::new("g++");
        compiler
            .args(["-std=c++17", "-O3", "-Wall"])
            .arg(source)
            .arg("-o")
            .arg(&program)
            .arg("-lsystemc");
        let built = compiler.status().is_ok_and(|status| status.success());
        assert!(built, "this benchmark needs g++ and SystemC: apt-get install g++ libsystemc-dev");
        Self(program)
    }

    /// What the model prints: its result, and the seconds of the simulation alone.
    pub(crate) fn run(&self, arguments: &[u64]) -> (f64, f64) {
        let mut command = Command::new(&self.0);
        command.args(arguments.iter().map(u64::to_string));
        let output = command.env("SYSTEMC_DISABLE_COPYRIGHT_MESSAGE", "1").output().unwrap();
        let text = String::from_utf8(output.stdout).unwrap();
        let (result, seconds) = text.trim().split_once(' ').unwrap();
        (result.parse().unwrap(), seconds.parse().unwrap())
    }
}
