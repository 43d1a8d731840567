//! Removes unfinished files when a signal ends the process.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::{fs, io};

static FILES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Hold the list while creating a file, so that no signal comes between that and listing it.
pub(super) fn files_to_remove() -> MutexGuard<'static, Vec<PathBuf>> {
    static HANDLER: Once = Once::new();
    // Without the handler a signal leaves a draft behind, but still harms no file.
    HANDLER.call_once(|| drop(handle_signals()));
    FILES.lock().unwrap_or_else(PoisonError::into_inner)
}

fn remove_files_and(die: impl FnOnce()) {
    let files = files_to_remove();
    for file in files.iter() {
        let _ = fs::remove_file(file);
    }
    die();
}

/// The process dies of the signal itself, which is how a shell knows to leave its loop.
#[cfg(unix)]
fn handle_signals() -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    use signal_hook::iterator::Signals;
    use signal_hook::low_level::emulate_default_handler;

    // Installing a handler for an ignored signal would undo `nohup`. Where the system does not say
    // which are ignored, SIGHUP is taken to be.
    let ignored = ignored_signals().unwrap_or(1 << (SIGHUP - 1));
    let fatal = [SIGHUP, SIGINT, SIGQUIT, SIGTERM].into_iter();
    let mut signals = Signals::new(fatal.filter(|signal| ignored >> (signal - 1) & 1 == 0))?;
    let wait = move || {
        for signal in &mut signals {
            remove_files_and(|| drop(emulate_default_handler(signal)));
        }
    };
    std::thread::Builder::new().spawn(wait).map(drop)
}

/// Bit `n - 1` is set if signal `n` is ignored. Asking `sigaction` would take unsafe code.
#[cfg(unix)]
fn ignored_signals() -> Option<u128> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    u128::from_str_radix(mask.trim(), 16).ok()
}

#[cfg(not(unix))]
fn handle_signals() -> io::Result<()> {
    ctrlc::set_handler(|| remove_files_and(|| std::process::exit(130))).map_err(io::Error::other)
}
