//! The library's errors as exceptions.

use std::fmt::Display;

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::{PyErr, PyResult, create_exception};

create_exception!(wbsim, InputError, PyValueError, "Bad input, where the command exits with 2.");
create_exception!(wbsim, RunError, PyRuntimeError, "A failed run, where the command exits with 1.");

pub(crate) fn raised(error: wbsim::Error) -> PyErr {
    use wbsim::sim::Error::{Contract, Mismatch};
    match error {
        wbsim::Error::Simulation(Mismatch(_) | Contract(_)) => RunError::new_err(error.to_string()),
        _ => InputError::new_err(error.to_string()),
    }
}

/// Turns an error into bad input, naming the argument at fault.
pub(crate) fn blame<E: Display>(argument: impl Display) -> impl Fn(E) -> PyErr {
    move |error| InputError::new_err(format!("{argument}: {error}"))
}

/// The one of `choices` that an argument names.
pub(crate) fn choice<T: Copy>(
    argument: &str,
    text: &str,
    choices: &[T],
    name: fn(T) -> &'static str,
) -> PyResult<T> {
    wbsim::choose(text, choices, name).map_err(blame(argument))
}
