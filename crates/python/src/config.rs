//! A config and its overrides.

use std::path::{Path, PathBuf};

use pyo3::prelude::*;

use crate::errors::{InputError, raised};

#[pyclass(module = "wbsim._native")]
pub(crate) struct Config(wbsim::Config);

#[pymethods]
impl Config {
    #[staticmethod]
    fn open(name: PathBuf) -> PyResult<Self> {
        wbsim::file_or_preset(name).map(Self).map_err(raised)
    }

    #[staticmethod]
    fn from_json(text: &str) -> PyResult<Self> {
        wbsim::Config::from_json("config", text).map(Self).map_err(raised)
    }

    fn set(&mut self, path: &str, json: &str) -> PyResult<()> {
        self.0.set(path, json).map_err(|error| InputError::new_err(format!("set {error}")))
    }

    fn use_trace(&mut self, file: PathBuf) {
        self.0.use_trace(file);
    }

    fn use_requests(&mut self, file: PathBuf) {
        self.0.use_requests(file);
    }
}

impl Config {
    /// The config, unless it would wait for standard input, where a notebook could never answer.
    pub(crate) fn without_standard_input(&self) -> PyResult<wbsim::Config> {
        let files = self.0.check().map(|scenario| scenario.input_files()).unwrap_or_default();
        if files.iter().any(|file| file == Path::new("-")) {
            return Err(InputError::new_err(
                "the workload is in no file; give it again as `requests` or `trace`",
            ));
        }
        Ok(self.0.clone())
    }
}

#[pyfunction]
pub(crate) fn presets() -> Vec<&'static str> {
    wbsim::preset_names().collect()
}
