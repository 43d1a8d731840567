//! Making a table file.

use std::fmt;
use std::io::{self, Write};

use rayon::prelude::*;
use sha3::Shake128;
use sha3::digest::{ExtendableOutput, Update, XofReader};

use super::format::{CHECKSUM_BYTES, Header};
use super::mask::Mask;
use crate::state::read_word;
use crate::{Cipher, Direction, Error};

/// Pages computed between two writes: 4 MiB of a 32-bit table.
const PAGES_PER_WRITE: usize = 1024;

/// Writes the white-box tables of a keyed cipher, for one direction. The file is as secret as the
/// key, and the same for the same arguments. It does not hold Yoroi's closing AES key.
///
/// ```
/// use std::io::Cursor;
/// use wbsim_cipher::{Algorithm, Cipher, Direction, TableWriter, WhiteBox};
///
/// let cipher = Cipher::new(Algorithm::Spnbox16, &[7; 16]);
/// let mut file = Vec::new();
/// TableWriter::new(&cipher, Direction::Decrypt)?.write(&mut file)?;
///
/// let mut block = *b"sixteen bytes...";
/// cipher.encrypt(&mut block)?;
/// WhiteBox::open(Cursor::new(file))?.apply(&mut block)?;
/// assert_eq!(&block, b"sixteen bytes...");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct TableWriter<'a> {
    cipher: &'a Cipher,
    header: Header,
    mask: Option<Mask>,
}

impl<'a> TableWriter<'a> {
    /// The tables that run `cipher` in `direction`. For Yoroi, those of refresh 0.
    pub fn new(cipher: &'a Cipher, direction: Direction) -> Result<Self, Error> {
        cipher.params().require_tables()?;
        Ok(Self::derive(cipher, direction, 0))
    }

    /// Refreshes Yoroi's tables: each `number` gives other entries and the same ciphertexts.
    pub fn with_refresh(self, number: u64) -> Result<Self, Error> {
        self.header.params.require_yoroi("a refresh of its tables")?;
        Ok(Self::derive(self.cipher, self.header.direction, number))
    }

    fn derive(cipher: &'a Cipher, direction: Direction, refresh: u64) -> Self {
        let params = cipher.params().clone();
        let algorithm = params.algorithm();
        let mut random = Shake128::default()
            .chain(b"wbsim table")
            .chain([u8::from(direction == Direction::Decrypt)])
            .chain(refresh.to_le_bytes())
            .chain(cipher.round_keys())
            .finalize_xof();
        let mut identity = [0; 16];
        random.read(&mut identity);
        let mask = algorithm.is_yoroi().then(|| Mask::new(algorithm.element_bytes(), &mut random));
        Self { cipher, header: Header { params, direction, identity }, mask }
    }

    /// The length of the file.
    pub fn file_bytes(&self) -> u64 {
        self.header.layout().file_bytes()
    }

    /// Streams the file to `out`, working on the current rayon thread pool. It holds at most 24 MiB.
    pub fn write(&self, mut out: impl Write + Send) -> io::Result<()> {
        let layout = self.header.layout();
        out.write_all(&self.header.encode())?;
        let step = layout.pages.min(PAGES_PER_WRITE);
        let mut checksums = vec![[0; CHECKSUM_BYTES]; layout.pages];
        let (mut ready, mut next) = (Vec::new(), Vec::new());
        for table in 0..layout.tables {
            for (index, checksums) in checksums.chunks_mut(step).enumerate() {
                next.resize(step * layout.page_bytes(), 0);
                let fill = || self.fill_pages(table, index * step, &mut next, checksums);
                rayon::join(|| out.write_all(&ready), fill).0?;
                std::mem::swap(&mut ready, &mut next);
            }
            out.write_all(&std::mem::take(&mut ready))?;
            out.write_all(checksums.as_flattened())?;
        }
        Ok(())
    }

    fn fill_pages(
        &self,
        table: usize,
        first: usize,
        bytes: &mut [u8],
        checksums: &mut [[u8; CHECKSUM_BYTES]],
    ) {
        let layout = self.header.layout();
        let pages = bytes.par_chunks_mut(layout.page_bytes()).zip(checksums);
        pages.enumerate().for_each(|(index, (bytes, checksum))| {
            let page = first + index;
            let start = (page * layout.page_entries) as u32;
            match layout.width {
                1 => self.fill::<1>(table, start, bytes),
                2 => self.fill::<2>(table, start, bytes),
                3 => self.fill::<3>(table, start, bytes),
                _ => self.fill::<4>(table, start, bytes),
            }
            *checksum = self.header.checksum(layout.page_offset(table, page), bytes);
        });
    }

    /// The entries from `start` on, of `W` bytes each.
    fn fill<const W: usize>(&self, table: usize, start: u32, page: &mut [u8]) {
        let Header { params, direction, .. } = &self.header;
        let order = params.element_order();
        // States between rounds are masked; the plaintext and the ciphertext are not.
        let (first, last) = if *direction == Direction::Encrypt { (0, 2) } else { (2, 0) };

        // The mask keeps the low nibble, so runs of 16 indices stay together.
        let mut runs: Vec<u32> = (0..page.len() / W / 16).map(|n| start + 16 * n as u32).collect();
        if let Some(mask) = self.mask.as_ref().filter(|_| table != first) {
            mask.remove(&mut runs);
        }
        let mut blocks = vec![0; page.len().next_multiple_of(params.algorithm().block_bytes())];
        for (run, elements) in runs.iter().zip(blocks.chunks_exact_mut(16 * W)) {
            for (nibble, element) in (0..).zip(elements.chunks_exact_mut(W)) {
                element.copy_from_slice(&order.convert(run | nibble, W).to_le_bytes()[..W]);
            }
        }
        self.cipher.substitute(*direction, table, &mut blocks);
        let mut values: Vec<u32> =
            blocks.chunks_exact(W).map(|bytes| order.convert(read_word(bytes), W)).collect();
        if let Some(mask) = self.mask.as_ref().filter(|_| table != last) {
            mask.apply(&mut values);
        }
        for (entry, value) in page.chunks_exact_mut(W).zip(values) {
            entry.copy_from_slice(&value.to_le_bytes()[..W]);
        }
    }
}

impl fmt::Debug for TableWriter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TableWriter").field("cipher", self.cipher).finish_non_exhaustive()
    }
}
