//! Output files that appear whole or not at all, and never take the place of an input.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use tempfile::TempPath;
use wbsim_study::input::is_standard_stream;

use crate::failure::{Failure, Result, naming_the_file};

#[derive(clap::Args)]
pub(crate) struct ForceArg {
    /// Replace an output file that exists
    #[arg(long)]
    pub(crate) force: bool,
}

/// Hands out the output files of one command. Create them all before the work starts, so that a
/// refusal costs no time. The input `-` is standard input, and the output `-` standard output.
pub(crate) struct Outputs {
    force: bool,
    stdout_is_taken: bool,
    inputs: Vec<PathBuf>,
    claimed: Vec<PathBuf>,
}

impl Outputs {
    pub(crate) fn new<P: AsRef<Path>>(
        force: &ForceArg,
        inputs: impl IntoIterator<Item = P>,
    ) -> Self {
        let inputs = inputs.into_iter().map(|path| path.as_ref().to_owned()).collect();
        Self { force: force.force, stdout_is_taken: false, inputs, claimed: Vec::new() }
    }

    /// For a command that prints a result, which nothing may be mixed with.
    pub(crate) fn beside_a_result(self) -> Self {
        Self { stdout_is_taken: true, ..self }
    }

    pub(crate) fn replaces(&self) -> bool {
        self.force
    }

    pub(crate) fn create(&mut self, path: &Path) -> Result<OutputFile> {
        self.open(path, false)
    }

    /// For a file that holds keys or tables: only its owner may read it.
    pub(crate) fn create_private(&mut self, path: &Path) -> Result<OutputFile> {
        self.open(path, true)
    }

    /// Reserves a path that the command writes in its own way, and gives it without links.
    pub(crate) fn claim(&mut self, path: &Path) -> Result<PathBuf> {
        let shown = path.display();
        if path.is_dir() {
            return Err(Failure::input(format!("{shown} is a folder; expected a file name")));
        }
        if path.is_file() && self.inputs.iter().any(|input| is_same_file(input, path)) {
            return Err(Failure::input(format!("{shown} is also an input; choose another output")));
        }
        let target = resolve(path).map_err(|error| Failure::writing(path, &error))?;
        if self.claimed.contains(&target) {
            return Err(Failure::input(format!("{shown} is named for two outputs")));
        }
        self.claimed.push(target.clone());
        Ok(target)
    }

    fn open(&mut self, path: &Path, private: bool) -> Result<OutputFile> {
        let failed = |error: io::Error| Failure::writing(path, &error);
        if is_standard_stream(path) {
            if self.stdout_is_taken {
                return Err(Failure::input(
                    "standard output holds this command's result; name a file in place of -",
                ));
            }
            return Ok(OutputFile::new(path, Box::new(io::stdout()), None));
        }
        // A device or a pipe holds nothing to keep, and must not be renamed over.
        if path.metadata().is_ok_and(|kind| !kind.is_file() && !kind.is_dir()) {
            let device = File::options().write(true).open(path).map_err(failed)?;
            return Ok(OutputFile::new(path, Box::new(device), None));
        }
        self.reserve(path)?.open(private)
    }

    /// For a file that is written long after it is checked, so that a kill leaves no draft.
    pub(crate) fn reserve(&mut self, path: &Path) -> Result<Reserved> {
        let target = self.claim(path)?;
        if target.exists() && !self.force {
            let shown = path.display();
            return Err(Failure::input(format!("{shown} exists; pass --force to replace it")));
        }
        Ok(Reserved { path: path.to_owned(), target, replace: self.force })
    }
}

/// A path that may be written.
pub(crate) struct Reserved {
    path: PathBuf,
    target: PathBuf,
    replace: bool,
}

impl Reserved {
    pub(crate) fn open(self, private: bool) -> Result<OutputFile> {
        let failed = |error: io::Error| Failure::writing(&self.path, &error);
        let draft = Draft::beside(self.target, self.replace, private).map_err(failed)?;
        let file = draft.file.try_clone().map_err(failed)?;
        Ok(OutputFile::new(&self.path, Box::new(file), Some(draft)))
    }
}

fn is_same_file(input: &Path, output: &Path) -> bool {
    use same_file::Handle;
    let input = match input.to_str() {
        Some("-") => Handle::stdin(),
        // Opening a pipe to compare it would wait for its writer, or take its data.
        _ if !input.is_file() => return false,
        _ => Handle::from_path(input),
    };
    matches!((input, Handle::from_path(output)), (Ok(a), Ok(b)) if a == b)
}

fn resolve(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|missing| {
        let absolute = std::path::absolute(path)?;
        match (absolute.parent(), absolute.file_name()) {
            (Some(folder), Some(name)) => Ok(fs::canonicalize(folder)?.join(name)),
            _ => Err(missing),
        }
    })
}

/// A file being written. Dropped without [`finish`](Self::finish), it leaves nothing behind.
pub(crate) struct OutputFile {
    path: PathBuf,
    writer: BufWriter<Box<dyn Write + Send>>,
    draft: Option<Draft>,
}

impl OutputFile {
    fn new(path: &Path, sink: Box<dyn Write + Send>, draft: Option<Draft>) -> Self {
        Self { path: path.to_owned(), writer: BufWriter::with_capacity(1 << 16, sink), draft }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Writes the whole content and finishes.
    pub(crate) fn finish_with(mut self, content: &[u8]) -> Result {
        self.write_all(content).map_err(|error| Failure::writing(&self.path, &error))?;
        self.finish()
    }

    pub(crate) fn finish(mut self) -> Result {
        let done =
            self.writer.flush().and_then(|()| self.draft.take().map_or(Ok(()), Draft::publish));
        done.map_err(|error| Failure::writing(&self.path, &error))
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes).map_err(|error| naming_the_file(&self.path, &error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().map_err(|error| naming_the_file(&self.path, &error))
    }
}

/// A temporary file in its target's folder, so that one rename puts it in place.
struct Draft {
    file: File,
    temporary: TempPath,
    target: PathBuf,
    replace: bool,
}

impl Draft {
    fn beside(target: PathBuf, replace: bool, private: bool) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        builder.prefix(".wbsim-").suffix(".part");
        #[cfg(unix)]
        if !private {
            use std::os::unix::fs::PermissionsExt;
            let kept = target.metadata().map(|old| old.permissions());
            builder.permissions(kept.unwrap_or(fs::Permissions::from_mode(0o666)));
        }
        let mut drafts = drafts_to_remove_on_interrupt();
        let folder = target.parent().unwrap_or(Path::new("."));
        let (file, temporary) = builder.tempfile_in(folder)?.into_parts();
        drafts.push(temporary.to_path_buf());
        Ok(Self { file, temporary, target, replace })
    }

    fn publish(self) -> io::Result<()> {
        // A full disk may show only now.
        self.file.sync_all()?;
        if self.replace {
            self.temporary.persist(&self.target)?;
        } else {
            self.temporary.persist_noclobber(&self.target)?;
        }
        Ok(())
    }
}

fn drafts_to_remove_on_interrupt() -> MutexGuard<'static, Vec<PathBuf>> {
    static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    static HANDLER: Once = Once::new();
    let lock = || DRAFTS.lock().unwrap_or_else(PoisonError::into_inner);
    HANDLER.call_once(|| {
        // Without the handler an interrupt leaves a draft behind, but still harms no file.
        let _ = ctrlc::set_handler(move || {
            let drafts = lock();
            for draft in drafts.iter() {
                let _ = fs::remove_file(draft);
            }
            std::process::exit(130);
        });
    });
    lock()
}
