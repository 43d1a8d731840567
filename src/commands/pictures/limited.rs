//! A waveform or a trace grows with the run, and must not fill the disk unnoticed.

use std::io::{self, Write};

use crate::console;
use crate::output::OutputFile;

const WARNING_BYTES: u64 = 256 << 20;
const LIMIT_BYTES: u64 = 8 << 30;

pub(super) struct Limited {
    pub(super) file: OutputFile,
    written: u64,
}

impl Limited {
    pub(super) fn new(file: OutputFile) -> Self {
        Self { file, written: 0 }
    }
}

impl Write for Limited {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.written + bytes.len() as u64 > LIMIT_BYTES {
            let problem = format!("it would pass the limit of {} GiB", LIMIT_BYTES >> 30);
            return Err(io::Error::new(io::ErrorKind::InvalidInput, problem));
        }
        let count = self.file.write(bytes)?;
        if (self.written..self.written + count as u64).contains(&WARNING_BYTES) {
            console::warn(format!(
                "{} has passed {} MiB and may grow to {} GiB; --window FROM..TO keeps it small",
                self.file.path().display(),
                WARNING_BYTES >> 20,
                LIMIT_BYTES >> 30,
            ));
        }
        self.written += count as u64;
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::output::{ForceArg, Outputs};

    #[test]
    fn the_last_byte_within_the_limit_is_the_last_one_taken() {
        let folder = tempfile::tempdir().unwrap();
        let mut outputs = Outputs::new(&ForceArg { force: false }, [""; 0]);
        let file = outputs.create(&folder.path().join("run.vcd")).unwrap();
        let mut limited = Limited { file, written: LIMIT_BYTES - 2 };
        limited.write_all(b"ab").unwrap();
        assert!(limited.write_all(b"c").unwrap_err().to_string().contains("8 GiB"));
    }
}
