//! The commands that use the cipher crate alone.

mod crypt;
mod data;
mod keys;
pub(super) mod linear;
mod modes;
mod pi;
mod shape;
mod table;

use wbsim_cipher::Direction;

use crate::failure::{Failure, Result};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Encrypt hex blocks or a file
    ///
    /// The variable WBSIM_CIPHER_BACKEND forces a back end: avx512-gfni, avx2-vaes, aes-ni, neon or
    /// portable. By default it is the first of these that the processor has.
    #[command(after_help = "Example:\n  wbsim encrypt --cipher spnbox-32 \
        --key 000102030405060708090a0b0c0d0e0f \\\n    \
        --hex 00112233445566778899aabbccddeeff")]
    Encrypt(Box<crypt::Args>),
    /// Decrypt hex blocks or a file
    #[command(after_help = "Example:\n  wbsim decrypt --cipher spnbox-32 \
        --key 000102030405060708090a0b0c0d0e0f \\\n    \
        --hex 953a347d45a937b1b49716981653da10")]
    Decrypt(Box<crypt::Args>),
    /// Write a cipher's white-box table, which is as secret as its key
    #[command(after_help = "Example:\n  wbsim table --cipher warx-16 \
        --key 000102030405060708090a0b0c0d0e0f --output warx.table")]
    Table(Box<table::Args>),
}

impl Command {
    pub(crate) fn run(self) -> Result {
        match self {
            Self::Encrypt(args) => args.run(Direction::Encrypt),
            Self::Decrypt(args) => args.run(Direction::Decrypt),
            Self::Table(args) => args.run(),
        }
    }
}

/// Turns an error into bad input, naming the flag or file at fault.
fn blame<E: std::fmt::Display>(source: impl std::fmt::Display) -> impl Fn(E) -> Failure {
    move |error| Failure::input(format!("{source}: {error}"))
}

/// Refuses the first of `flags` that was given, since it would do nothing for `subject`.
fn refuse(flags: impl IntoIterator<Item = (&'static str, bool)>, subject: &str) -> Result {
    match flags.into_iter().find(|&(_, given)| given) {
        Some((flag, _)) => Err(Failure::input(format!("{flag} does not apply to {subject}"))),
        None => Ok(()),
    }
}
