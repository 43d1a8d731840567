//! The native part of the Python package. It passes configs and results as JSON text, which
//! `python/wbsim` turns into mappings. Its types are declared in `python/wbsim/_native.pyi`.

mod cipher;
mod config;
mod errors;
mod job;
mod logs;
mod plot;
mod policy;
mod studies;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::cipher::BlockCipher;
    #[pymodule_export]
    use crate::config::{Config, presets};
    #[pymodule_export]
    use crate::errors::{InputError, RunError};
    #[pymodule_export]
    use crate::job::Job;
    #[pymodule_export]
    use crate::plot::{Picture, page};
    #[pymodule_export]
    use crate::policy::{Core, Head, Packet};
    #[pymodule_export]
    use crate::studies::{capacity, compare, explain, optimize, run, sweep};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
