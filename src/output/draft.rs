//! A temporary file in its target's folder, so that one rename puts it in place.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;

use tempfile::NamedTempFile;

use super::interrupt;

pub(super) struct Draft {
    temporary: NamedTempFile,
    target: PathBuf,
    replace: bool,
}

impl Draft {
    /// Only the owner may read a `private` file, whatever the file that it replaces allowed.
    pub(super) fn beside(target: PathBuf, replace: bool, private: bool) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        builder.prefix(".wbsim-").suffix(".part");
        #[cfg(unix)]
        if !private && !target.exists() {
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        }
        let mut drafts = interrupt::files_to_remove();
        let temporary = builder.tempfile_in(target.parent().unwrap_or(Path::new(".")))?;
        drafts.push(temporary.path().to_owned());
        #[cfg(unix)]
        if let Ok(old) = target.metadata() {
            inherit_access(temporary.as_file(), &old, private);
        }
        Ok(Self { temporary, target, replace })
    }

    pub(super) fn writer(&self) -> io::Result<Writer> {
        Ok(Writer { file: self.temporary.as_file().try_clone()?, unsynced: 0, syncing: None })
    }

    pub(super) fn publish(self) -> io::Result<()> {
        // A full disk may show only now.
        self.temporary.as_file().sync_all()?;
        if self.replace {
            self.temporary.persist(&self.target)?;
        } else {
            self.temporary.persist_noclobber(&self.target)?;
        }
        Ok(())
    }
}

/// Has the disk take a long draft while the rest is made, so that publishing it is no long wait.
pub(super) struct Writer {
    file: File,
    unsynced: usize,
    syncing: Option<JoinHandle<io::Result<()>>>,
}

const BYTES_BETWEEN_SYNCS: usize = 8 << 20;

impl Write for Writer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.unsynced >= BYTES_BETWEEN_SYNCS
            && self.syncing.as_ref().is_none_or(JoinHandle::is_finished)
        {
            self.flush()?;
            let file = self.file.try_clone()?;
            // Without a thread, publishing does it all.
            self.syncing = std::thread::Builder::new().spawn(move || file.sync_data()).ok();
            self.unsynced = 0;
        }
        self.file.write(bytes).inspect(|written| self.unsynced += written)
    }

    /// The system reports a failed write to only one sync, so none may be left unread.
    fn flush(&mut self) -> io::Result<()> {
        self.syncing.take().map_or(Ok(()), |sync| sync.join().expect("a sync does not panic"))
    }
}

/// Gives the draft the owner and the mode of the file that it replaces. Failures are ignored, since
/// only root can give a file away and some file systems have no modes.
#[cfg(unix)]
fn inherit_access(draft: &File, old: &std::fs::Metadata, private: bool) {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
    let _ = fchown(draft, None, Some(old.gid()));
    let _ = draft.set_permissions(PermissionsExt::from_mode(
        old.mode() & if private { 0o700 } else { 0o777 },
    ));
    if !private {
        let _ = fchown(draft, Some(old.uid()), None);
    }
}
