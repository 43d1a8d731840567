//! Running a cipher from a table file.

use std::fmt;
use std::io::{Read, Seek, SeekFrom};
use std::sync::{Mutex, PoisonError};

use zeroize::Zeroizing;

use super::TableError;
use super::format::{CHECKSUM_BYTES, Header};
use crate::closing::ClosingAes;
use crate::layers::sequence;
use crate::portable::run_by_table;
use crate::state::read_word;
use crate::{Direction, Error, Params};

trait Source: Read + Seek + Send {
    fn read_at(&mut self, offset: u64, bytes: &mut [u8]) -> std::io::Result<()> {
        self.seek(SeekFrom::Start(offset))?;
        self.read_exact(bytes)
    }
}

impl<T: Read + Seek + Send> Source for T {}

enum Entries {
    /// The bytes of each table, all checked.
    Loaded(Vec<Zeroizing<Vec<u8>>>),
    /// Too large to load: each look-up reads and checks one page.
    Paged(Mutex<Box<dyn Source>>),
}

/// A cipher that runs in one direction from a file made by a [`TableWriter`](crate::TableWriter).
///
/// Tables of up to 24 bits are loaded and checked whole. A 32-bit table stays in its file, and
/// each page is checked when it is read. Either way no damaged entry is used. Look-ups go to
/// addresses that depend on the data, as they must.
pub struct WhiteBox {
    header: Header,
    entries: Entries,
    closing: ClosingAes,
}

impl WhiteBox {
    /// Opens the table file that `source` holds from its start to its end.
    pub fn open(mut source: impl Read + Seek + Send + 'static) -> Result<Self, TableError> {
        let found = source.seek(SeekFrom::End(0))?;
        let header = Header::decode(|length| {
            let mut start = vec![0; found.min(length as u64) as usize];
            source.read_at(0, &mut start).map(|()| start)
        })?;
        let layout = header.layout();
        if found != layout.file_bytes() {
            return Err(TableError::Length { found, expected: layout.file_bytes() });
        }
        let entries = if layout.width == 4 {
            Entries::Paged(Mutex::new(Box::new(source)))
        } else {
            let load = |table| {
                let mut bytes = Zeroizing::new(vec![0; layout.pages * layout.page_bytes()]);
                read_pages(&header, &mut source, table, 0, &mut bytes).map(|()| bytes)
            };
            Entries::Loaded((0..layout.tables).map(load).collect::<Result<_, _>>()?)
        };
        Ok(Self { header, entries, closing: ClosingAes::default() })
    }

    /// Ends Yoroi with one AES-128 encryption under `key`, which no table holds.
    pub fn with_closing_aes_key(self, key: &[u8; 16]) -> Result<Self, Error> {
        Ok(Self { closing: ClosingAes::new(self.params(), key)?, ..self })
    }

    /// The cipher, its rounds and its variants.
    pub fn params(&self) -> &Params {
        &self.header.params
    }

    /// What the tables do.
    pub fn direction(&self) -> Direction {
        self.header.direction
    }

    /// Runs whole blocks in place, each by itself. After an error the blocks are of no use.
    pub fn apply(&self, blocks: &mut [u8]) -> Result<(), TableError> {
        let (params, direction) = (self.params(), self.direction());
        params.require_whole_blocks(blocks)?;
        self.closing.before(direction, blocks);
        let layers = || sequence(params, direction);
        run_by_table(params, direction, layers, blocks, |round, states| {
            self.look_up(round, states)
        })?;
        self.closing.after(direction, blocks);
        Ok(())
    }

    fn look_up(&self, round: u32, states: &mut [u128]) -> Result<(), TableError> {
        let layout = self.header.layout();
        let table = if layout.tables == 1 { 0 } else { self.params().sbox_of_round(round) };
        match &self.entries {
            Entries::Loaded(tables) => match layout.width {
                1 => self.replace::<1>(states, |index| Ok(entry(&tables[table], index))),
                2 => self.replace::<2>(states, |index| Ok(entry(&tables[table], index))),
                _ => self.replace::<3>(states, |index| Ok(entry(&tables[table], index))),
            },
            Entries::Paged(source) => {
                let mut source = source.lock().unwrap_or_else(PoisonError::into_inner);
                let mut page = vec![0; layout.page_bytes()];
                self.replace::<4>(states, |index| {
                    let number = index / layout.page_entries;
                    read_pages(&self.header, &mut **source, table, number, &mut page)?;
                    Ok(entry(&page, index % layout.page_entries))
                })
            }
        }
    }

    /// Replaces each element of `W` bytes by its entry.
    fn replace<const W: usize>(
        &self,
        states: &mut [u128],
        mut entry_at: impl FnMut(usize) -> Result<[u8; W], TableError>,
    ) -> Result<(), TableError> {
        let order = self.params().element_order();
        for state in states {
            let mut bytes = state.to_le_bytes();
            for element in bytes.as_chunks_mut::<W>().0 {
                let index = order.convert(read_word(element), W);
                let value = read_word(&entry_at(index as usize)?);
                element.copy_from_slice(&order.convert(value, W).to_le_bytes()[..W]);
            }
            *state = u128::from_le_bytes(bytes);
        }
        Ok(())
    }
}

fn entry<const W: usize>(entries: &[u8], index: usize) -> [u8; W] {
    entries.as_chunks().0[index]
}

/// Fills `bytes` with the pages from `first` on, and checks them.
fn read_pages(
    header: &Header,
    source: &mut dyn Source,
    table: usize,
    first: usize,
    bytes: &mut [u8],
) -> Result<(), TableError> {
    let layout = header.layout();
    let mut checksums = vec![[0; CHECKSUM_BYTES]; bytes.len() / layout.page_bytes()];
    source.read_at(layout.page_offset(table, first), bytes)?;
    source.read_at(layout.checksum_offset(table, first), checksums.as_flattened_mut())?;
    for ((page, entries), checksum) in
        (first..).zip(bytes.chunks(layout.page_bytes())).zip(checksums)
    {
        let offset = layout.page_offset(table, page);
        if header.checksum(offset, entries) != checksum {
            return Err(TableError::Checksum { offset });
        }
    }
    Ok(())
}

impl fmt::Debug for WhiteBox {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("WhiteBox");
        fields.field("params", self.params()).field("direction", &self.direction());
        fields.finish_non_exhaustive()
    }
}
