//! Chooses a back end, by the processor and the environment.

use std::sync::OnceLock;

use crate::{Backend, Error};

impl Backend {
    /// Whether this processor can run it.
    pub fn is_available(self) -> bool {
        self == Self::Portable || crate::vector::is_available(self)
    }

    /// The back end that [`VARIABLE`](Self::VARIABLE) names or, if that is unset or empty, the
    /// fastest available.
    ///
    /// New ciphers use this back end, and read the variable only once. If its value is bad they
    /// silently take the fastest, so a program should call this at its start to report that.
    pub fn from_environment() -> Result<Self, Error> {
        let value = std::env::var_os(Self::VARIABLE).unwrap_or_default();
        if value.is_empty() {
            return Ok(Self::fastest());
        }
        let named = Self::ALL.iter().find(|backend| value.eq_ignore_ascii_case(backend.name()));
        named.ok_or_else(|| Error::UnknownBackend(value.to_string_lossy().into()))?.checked()
    }

    pub(crate) fn checked(self) -> Result<Self, Error> {
        if self.is_available() { Ok(self) } else { Err(Error::UnavailableBackend(self)) }
    }

    pub(crate) fn preferred() -> Self {
        static PREFERRED: OnceLock<Backend> = OnceLock::new();
        *PREFERRED.get_or_init(|| Self::from_environment().unwrap_or_else(|_| Self::fastest()))
    }

    fn fastest() -> Self {
        Self::ALL.iter().copied().find(|backend| backend.is_available()).unwrap_or(Self::Portable)
    }
}
