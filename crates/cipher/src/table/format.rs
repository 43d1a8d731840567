//! A header, then for each table its entries and a CRC-32 for each page of them. All numbers are
//! little-endian.
//!
//! Version 2 has a longer header, with any modulus and any cipher's matrix. A table is written in
//! version 1 wherever that can describe it, so that every release reads it.

use std::io;

use super::TableError;
use crate::state::read_word;
use crate::{Algorithm, Direction, ElementOrder, Params, YoroiOrder};

pub(super) const CHECKSUM_BYTES: usize = 4;

const MAGIC: &[u8] = b"WBSIMTBL";

// Where the fields of the header begin. Bytes between them are zero.
const VERSION_AT: usize = 8;
const NAME_AT: usize = 12;
const DIRECTION_AT: usize = 28;
const ELEMENT_ORDER_AT: usize = 29;
const YOROI_ORDER_AT: usize = 30;
const INNER_ROUNDS_AT: usize = 32;
const OUTER_ROUNDS_AT: usize = 36;
const IDENTITY_AT: usize = 40;
const MODULUS_AT: usize = 56;
const MATRIX_AT: usize = 64;

/// The header ends with its checksum.
fn header_bytes(version: u32) -> usize {
    if version == 1 { 256 } else { 512 }
}

fn holds_matrix(version: u32, algorithm: Algorithm) -> bool {
    version > 1 || algorithm == Algorithm::Warx16
}

fn entry_bytes(algorithm: Algorithm) -> usize {
    algorithm.field().bits().div_ceil(8) as usize
}

pub(super) struct Header {
    pub(super) params: Params,
    pub(super) direction: Direction,
    /// Differs between keys and between refreshes, and enters every checksum, so that parts of
    /// two files cannot pass as one.
    pub(super) identity: [u8; 16],
}

impl Header {
    fn version(&self) -> u32 {
        let algorithm = self.params.algorithm();
        let fits_version_1 = !self.params.has_custom_matrix()
            || holds_matrix(1, algorithm) && self.params.matrix().field() == algorithm.field();
        if fits_version_1 { 1 } else { 2 }
    }

    pub(super) fn encode(&self) -> Vec<u8> {
        let (params, version) = (&self.params, self.version());
        let mut bytes = vec![0; header_bytes(version) - CHECKSUM_BYTES];
        let mut put = |at: usize, field: &[u8]| bytes[at..at + field.len()].copy_from_slice(field);
        put(0, MAGIC);
        put(VERSION_AT, &version.to_le_bytes());
        put(NAME_AT, params.algorithm().name().as_bytes());
        put(DIRECTION_AT, &[u8::from(self.direction == Direction::Decrypt)]);
        put(ELEMENT_ORDER_AT, &[u8::from(params.element_order() == ElementOrder::Big)]);
        put(YOROI_ORDER_AT, &[u8::from(params.yoroi_order() == YoroiOrder::LinearFirst)]);
        put(INNER_ROUNDS_AT, &params.inner_rounds().to_le_bytes());
        put(OUTER_ROUNDS_AT, &params.outer_rounds().to_le_bytes());
        put(IDENTITY_AT, &self.identity);
        if version > 1 {
            put(MODULUS_AT, &params.matrix().field().modulus().to_le_bytes());
        }
        if holds_matrix(version, params.algorithm()) {
            let width = entry_bytes(params.algorithm());
            for (index, entry) in params.matrix().entries().iter().enumerate() {
                put(MATRIX_AT + width * index, &entry.to_le_bytes()[..width]);
            }
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// `start(n)` gives the first `n` bytes of a file, or fewer if that is all there is.
    pub(super) fn decode(
        mut start: impl FnMut(usize) -> io::Result<Vec<u8>>,
    ) -> Result<Self, TableError> {
        let mut bytes = start(header_bytes(1))?;
        if !bytes.starts_with(MAGIC) {
            return Err(TableError::NotATable);
        }
        let version = bytes.get(VERSION_AT..NAME_AT).map(read_word).ok_or(TableError::Header)?;
        match version {
            1 => {}
            2 => bytes = start(header_bytes(2))?,
            _ => return Err(TableError::Version(version)),
        }
        let bytes = bytes.get(..header_bytes(version)).ok_or(TableError::Header)?;
        // Encoding again checks the checksum, the zero bytes and every field's range at once.
        Self::fields(version, bytes).filter(|h| h.encode() == bytes).ok_or(TableError::Header)
    }

    fn fields(version: u32, bytes: &[u8]) -> Option<Self> {
        let number = |at: usize| read_word(&bytes[at..at + 4]);
        let is_named = |known: &&Algorithm| bytes[NAME_AT..].starts_with(known.name().as_bytes());
        let algorithm = *Algorithm::ALL.iter().find(is_named)?;
        let mut params = Params::new(algorithm)
            .with_inner_rounds(number(INNER_ROUNDS_AT))
            .and_then(|params| params.with_outer_rounds(number(OUTER_ROUNDS_AT)))
            .ok()?;
        if bytes[ELEMENT_ORDER_AT] != 0 {
            params = params.with_element_order(ElementOrder::Big);
        }
        if bytes[YOROI_ORDER_AT] != 0 {
            params = params.with_yoroi_order(YoroiOrder::LinearFirst).ok()?;
        }
        if version > 1 {
            let modulus = u64::from_le_bytes(*bytes[MODULUS_AT..].first_chunk()?);
            params = params.with_modulus(modulus).ok()?;
        }
        if holds_matrix(version, algorithm) {
            let entries = bytes[MATRIX_AT..].chunks(entry_bytes(algorithm)).map(read_word);
            let entries: Vec<u32> = entries.take(algorithm.elements().pow(2)).collect();
            params = params.with_matrix(&entries).ok()?;
        }
        params.require_tables().ok()?;
        Some(Self {
            params,
            direction: if bytes[DIRECTION_AT] == 0 {
                Direction::Encrypt
            } else {
                Direction::Decrypt
            },
            identity: *bytes[IDENTITY_AT..].first_chunk()?,
        })
    }

    pub(super) fn layout(&self) -> Layout {
        let algorithm = self.params.algorithm();
        let width = algorithm.element_bytes();
        let entries = 1u64 << (8 * width);
        let page_entries = entries.min(1024) as usize;
        let tables = if algorithm.is_yoroi() { 3 } else { 1 };
        let pages = (entries / page_entries as u64) as usize;
        Layout { header_bytes: header_bytes(self.version()), width, tables, page_entries, pages }
    }

    /// The checksum of the page that begins at `offset` in the file.
    pub(super) fn checksum(&self, offset: u64, page: &[u8]) -> [u8; CHECKSUM_BYTES] {
        let mut crc = crc32fast::Hasher::new();
        crc.update(&self.identity);
        crc.update(&offset.to_le_bytes());
        crc.update(page);
        crc.finalize().to_le_bytes()
    }
}

/// Where things are in a file.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    header_bytes: usize,
    pub(super) width: usize,
    pub(super) tables: usize,
    pub(super) page_entries: usize,
    /// The pages of each table.
    pub(super) pages: usize,
}

impl Layout {
    pub(super) fn page_bytes(self) -> usize {
        self.page_entries * self.width
    }

    pub(super) fn page_offset(self, table: usize, page: usize) -> u64 {
        let table_bytes = self.pages as u64 * (self.page_bytes() + CHECKSUM_BYTES) as u64;
        self.header_bytes as u64
            + table as u64 * table_bytes
            + page as u64 * self.page_bytes() as u64
    }

    pub(super) fn checksum_offset(self, table: usize, page: usize) -> u64 {
        self.page_offset(table, self.pages) + (page * CHECKSUM_BYTES) as u64
    }

    pub(super) fn file_bytes(self) -> u64 {
        self.page_offset(self.tables, 0)
    }
}
