//! The ftp commands, as a user runs them.
