//! One message on its way through a mode.

use rayon::prelude::*;

use super::block_cipher::BlockCipher;
use super::choices::{Mode, Padding};
use super::error::Error;
use crate::Direction;

/// A thread's share at a time: whole vector batches of 15-byte and of 16-byte blocks.
const TASK_BYTES: usize = 15 * 16 * 128;

/// One message on its way through a mode. Give a short one to [`finish`](Self::finish) whole, and
/// all but the end of a long one to [`update`](Self::update) first.
///
/// Except when CBC encrypts, long data is spread over the threads of the current rayon pool.
pub struct Stream<'c> {
    cipher: &'c BlockCipher,
    direction: Direction,
    mode: Mode,
    padded: bool,
    block_bytes: usize,
    /// In CBC the last ciphertext block; in CTR the next counter.
    chain: Vec<u8>,
    bytes_done: u64,
}

impl<'c> Stream<'c> {
    /// CBC and CTR need an `iv` of one block. ECB takes none, and CTR takes no padding.
    pub fn new(
        cipher: &'c BlockCipher,
        direction: Direction,
        mode: Mode,
        iv: Option<&[u8]>,
        padding: Padding,
    ) -> Result<Self, Error> {
        let (block_bytes, padded) = (cipher.block_bytes(), padding == Padding::Pkcs7);
        let chain = iv.unwrap_or_default().to_vec();
        match mode {
            Mode::Ecb if iv.is_some() => return Err(Error::UnusedIv),
            Mode::Ctr if padded => return Err(Error::UnusedPadding),
            Mode::Cbc | Mode::Ctr if chain.len() != block_bytes => {
                return Err(Error::IvLength { found: chain.len(), block_bytes });
            }
            _ => cipher.require(mode.cipher_direction(direction))?,
        }
        Ok(Self { cipher, direction, mode, padded, block_bytes, chain, bytes_done: 0 })
    }

    /// Refuses a message of `length` bytes now, if [`finish`](Self::finish) would at its end.
    pub fn check_length(&self, length: u64) -> Result<(), Error> {
        let block_bytes = self.block_bytes;
        if self.mode == Mode::Ctr || self.padded && self.direction == Direction::Encrypt {
            Ok(())
        } else if self.padded && length == 0 {
            Err(Error::Empty { block_bytes })
        } else {
            self.require_whole_blocks(length)
        }
    }

    /// Runs whole blocks in place. Keep a block that holds padding for [`finish`](Self::finish).
    pub fn update(&mut self, blocks: &mut [u8]) -> Result<(), Error> {
        self.require_whole_blocks(blocks.len() as u64)?;
        self.bytes_done += blocks.len() as u64;
        self.process(blocks)
    }

    /// Runs the rest of the message in place, and adds or removes the padding.
    pub fn finish(mut self, rest: &mut Vec<u8>) -> Result<(), Error> {
        self.check_length(self.bytes_done + rest.len() as u64)?;
        if self.padded && self.direction == Direction::Encrypt {
            let count = self.block_bytes - rest.len() % self.block_bytes;
            rest.resize(rest.len() + count, count as u8);
        }
        self.process(rest)?;
        if self.padded && self.direction == Direction::Decrypt {
            self.unpad(rest)?;
        }
        Ok(())
    }

    fn require_whole_blocks(&self, found: u64) -> Result<(), Error> {
        match found.is_multiple_of(self.block_bytes as u64) {
            true => Ok(()),
            false => Err(Error::PartBlock { found, block_bytes: self.block_bytes }),
        }
    }

    fn unpad(&self, data: &mut Vec<u8>) -> Result<(), Error> {
        let count = data.last().copied().unwrap_or_default();
        let padding = vec![count; usize::from(count)];
        if !(1..=self.block_bytes).contains(&padding.len()) || !data.ends_with(&padding) {
            return Err(Error::Padding);
        }
        data.truncate(data.len() - padding.len());
        Ok(())
    }

    fn process(&mut self, data: &mut [u8]) -> Result<(), Error> {
        match (self.mode, self.direction) {
            (Mode::Ecb, _) => self.apply_in_parallel(data),
            (Mode::Cbc, Direction::Encrypt) => {
                for block in data.chunks_exact_mut(self.block_bytes) {
                    add(block, &self.chain);
                    self.cipher.apply(Direction::Encrypt, block)?;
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
            (Mode::Ctr, _) => self.add_counters(data),
        }
    }

    fn add_counters(&mut self, data: &mut [u8]) -> Result<(), Error> {
        let block_bytes = self.block_bytes;
        let first = self.chain.iter().fold(0, |count, &byte| count << 8 | u128::from(byte));
        let counter = |n: usize| first.wrapping_add(n as u128).to_be_bytes();
        let low = 16 - block_bytes..;
        data.par_chunks_mut(TASK_BYTES).enumerate().try_for_each(|(task, data)| {
            let mut pad = vec![0; data.len().next_multiple_of(block_bytes)];
            for (n, block) in (task * TASK_BYTES / block_bytes..).zip(pad.chunks_mut(block_bytes)) {
                block.copy_from_slice(&counter(n)[low.clone()]);
            }
            self.cipher.apply(Direction::Encrypt, &mut pad).map(|()| add(data, &pad))
        })?;
        self.chain.copy_from_slice(&counter(data.len() / block_bytes)[low]);
        Ok(())
    }

    fn apply_in_parallel(&self, data: &mut [u8]) -> Result<(), Error> {
        let apply = |blocks: &mut [u8]| self.cipher.apply(self.direction, blocks);
        data.par_chunks_mut(TASK_BYTES).try_for_each(apply)
    }
}

fn add(data: &mut [u8], other: &[u8]) {
    data.iter_mut().zip(other).for_each(|(byte, other)| *byte ^= other);
}
