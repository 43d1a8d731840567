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

    /// The total cycles, and the seconds of the simulation alone, for batches of 4 blocks in 212 cycles.
    pub(crate) fn run(&self, packets: u64, cores: u32) -> (u64, f64) {
        let mut command = Command::new(&self.0);
        command.args([packets.to_string(), cores.to_string(), "212".into(), "4".into()]);
        let output = command.env("SYSTEMC_DISABLE_COPYRIGHT_MESSAGE", "1").output().unwrap();
        let text = String::from_utf8(output.stdout).unwrap();
        let (cycles, seconds) = text.trim().split_once(' ').unwrap();
        (cycles.parse().unwrap(), seconds.parse().unwrap())
    }
}
