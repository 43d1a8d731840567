//! ECB, CBC and CTR over a stream, with PKCS #7 padding.
//!
//! The RustCrypto mode crates need a cipher that cannot fail, which a table on disk can, and their
//! CTR takes no 15-byte block. The tests compare with them where they apply.

use rayon::prelude::*;
use wbsim_cipher::Direction;

use super::data::{Sink, Source};
use super::engine::Engine;
use super::{blame, refuse};
use crate::console;
use crate::failure::{Failure, Result};
use crate::flags::one_of;
use crate::hex_text;

/// A thread's share at a time: whole vector batches of 15-byte and of 16-byte blocks.
const TASK_BYTES: usize = 15 * 16 * 128;
/// What is held in memory at a time, about 2 MB.
const CHUNK_BYTES: usize = 64 * TASK_BYTES;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Ecb,
    Cbc,
    Ctr,
}

impl Mode {
    const ALL: &[Self] = &[Self::Ecb, Self::Cbc, Self::Ctr];

    fn name(self) -> &'static str {
        match self {
            Self::Ecb => "ecb",
            Self::Cbc => "cbc",
            Self::Ctr => "ctr",
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Padding {
    None,
    Pkcs7,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Block ciphers")]
pub(super) struct ModeArgs {
    /// ecb (raw blocks), cbc or ctr [default: ecb]
    #[arg(long, value_parser = one_of(Mode::ALL, Mode::name))]
    mode: Option<Mode>,
    /// One block: the IV of cbc, or the first counter of ctr, which counts big-endian
    #[arg(long, value_name = "HEX")]
    iv: Option<String>,
    /// Padding for ecb and cbc; with none, a part block is refused [default: none]
    #[arg(long, value_enum, ignore_case = true)]
    padding: Option<Padding>,
}

impl ModeArgs {
    pub(super) fn given(&self) -> [(&'static str, bool); 3] {
        [
            ("--mode", self.mode.is_some()),
            ("--iv", self.iv.is_some()),
            ("--padding", self.padding.is_some()),
        ]
    }

    /// The way the block cipher itself runs: CTR only ever encrypts.
    pub(super) fn cipher_direction(&self, direction: Direction) -> Direction {
        if self.mode == Some(Mode::Ctr) { Direction::Encrypt } else { direction }
    }

    pub(super) fn stream(&self, engine: Engine, direction: Direction) -> Result<Stream> {
        let (mode, padded) = (self.mode.unwrap_or(Mode::Ecb), self.padding == Some(Padding::Pkcs7));
        let subject = format!("--mode {}", mode.name());
        let idle_iv = ("--iv", mode == Mode::Ecb && self.iv.is_some());
        refuse([idle_iv, ("--padding pkcs7", mode == Mode::Ctr && padded)], &subject)?;
        let block_bytes = engine.block_bytes();
        let chain = match &self.iv {
            Some(text) => hex_text::sized("--iv", text, block_bytes)?.to_vec(),
            None if mode == Mode::Ecb => Vec::new(),
            None => {
                return Err(Failure::input(format!(
                    "{subject} needs --iv, of {block_bytes} bytes"
                )));
            }
        };
        Ok(Stream { engine, direction, mode, padded, block_bytes, chain })
    }
}

pub(super) struct Stream {
    engine: Engine,
    direction: Direction,
    mode: Mode,
    padded: bool,
    block_bytes: usize,
    /// In CBC the last ciphertext block; in CTR the next counter.
    chain: Vec<u8>,
}

impl Stream {
    pub(super) fn run(mut self, mut source: Source, mut sink: Sink) -> Result {
        if let Some(length) = source.length {
            self.check_length(length).map_err(blame(&source.name))?;
        }
        let long = source.length.filter(|&length| length > CHUNK_BYTES as u64);
        let bar = long.map(|length| console::progress(length, self.direction.name()));
        let (mut buffer, mut done) = (Vec::new(), 0);
        loop {
            // One block more, so that the block with the padding is never written here.
            let wanted = CHUNK_BYTES + self.block_bytes;
            source.fill(&mut buffer, wanted)?;
            if buffer.len() < wanted {
                break;
            }
            self.process(&mut buffer[..CHUNK_BYTES])?;
            sink.write(&buffer[..CHUNK_BYTES])?;
            buffer.drain(..CHUNK_BYTES);
            done += CHUNK_BYTES as u64;
            bar.iter().for_each(|bar| bar.set_position(done));
        }
        self.check_length(done + buffer.len() as u64).map_err(blame(&source.name))?;
        if self.padded && self.direction == Direction::Encrypt {
            let count = self.block_bytes - buffer.len() % self.block_bytes;
            buffer.resize(buffer.len() + count, count as u8);
        }
        self.process(&mut buffer)?;
        if self.padded && self.direction == Direction::Decrypt {
            self.unpad(&mut buffer).map_err(blame(&source.name))?;
        }
        sink.write(&buffer)?;
        sink.finish()
    }

    fn check_length(&self, length: u64) -> std::result::Result<(), String> {
        let encrypting = self.direction == Direction::Encrypt;
        if self.mode == Mode::Ctr || self.padded && encrypting {
            return Ok(());
        }
        let block_bytes = self.block_bytes;
        if self.padded && length == 0 {
            return Err(format!("found 0 bytes, expected at least one block of {block_bytes}"));
        }
        if length.is_multiple_of(block_bytes as u64) {
            return Ok(());
        }
        let advice = if encrypting { "; pass --padding pkcs7 or --mode ctr" } else { "" };
        Err(format!("found {length} bytes, expected whole blocks of {block_bytes} bytes{advice}"))
    }

    fn unpad(&self, data: &mut Vec<u8>) -> std::result::Result<(), &'static str> {
        let count = data.last().copied().unwrap_or_default();
        let padding = vec![count; usize::from(count)];
        if !(1..=self.block_bytes).contains(&padding.len()) || !data.ends_with(&padding) {
            return Err("the result does not end in PKCS #7 padding; the key, cipher or mode is \
                        wrong, or the data is damaged");
        }
        data.truncate(data.len() - padding.len());
        Ok(())
    }

    fn process(&mut self, data: &mut [u8]) -> Result {
        match (self.mode, self.direction) {
            (Mode::Ecb, _) => self.apply_in_parallel(data),
            (Mode::Cbc, Direction::Encrypt) => {
                for block in data.chunks_exact_mut(self.block_bytes) {
                    add(block, &self.chain);
                    self.engine.apply(block)?;
                    self.chain.copy_from_slice(block);
                }
                Ok(())
            }
            (Mode::Cbc, Direction::Decrypt) => {
                let previous = [&self.chain, &*data].concat();
                self.apply_in_parallel(data)?;
                add(data, &previous);
                self.chain.copy_from_slice(&previous[data.len()..]);
                Ok(())
            }
            (Mode::Ctr, _) => {
                let block_bytes = self.block_bytes;
                let first = self.chain.iter().fold(0, |count, &byte| count << 8 | u128::from(byte));
                let counter = |n: usize| first.wrapping_add(n as u128).to_be_bytes();
                let low = 16 - block_bytes..;
                data.par_chunks_mut(TASK_BYTES).enumerate().try_for_each(|(task, data)| {
                    let mut pad = vec![0; data.len().next_multiple_of(block_bytes)];
                    for (n, block) in
                        (task * TASK_BYTES / block_bytes..).zip(pad.chunks_mut(block_bytes))
                    {
                        block.copy_from_slice(&counter(n)[low.clone()]);
                    }
                    self.engine.apply(&mut pad).map(|()| add(data, &pad))
                })?;
                self.chain.copy_from_slice(&counter(data.len() / block_bytes)[low]);
                Ok(())
            }
        }
    }

    fn apply_in_parallel(&self, data: &mut [u8]) -> Result {
        data.par_chunks_mut(TASK_BYTES).try_for_each(|blocks| self.engine.apply(blocks))
    }
}

fn add(data: &mut [u8], other: &[u8]) {
    data.iter_mut().zip(other).for_each(|(byte, other)| *byte ^= other);
}
