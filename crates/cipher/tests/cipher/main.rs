//! SPNbox, Yoroi and WARX, through the public interface.

mod backends;
mod known_answers;
mod matrices;
mod refusals;
mod rust_crypto;
mod support;
mod table_files;
mod tables;
mod traces;
