use std::io::{self, Cursor, Read, Seek, SeekFrom};

use proptest::prelude::*;
use proptest::sample::Index;
use wbsim_cipher::{Algorithm, Cipher, Direction, Params, TableError, TableWriter, WhiteBox};

use crate::support::{KEY, applied, noise, seeded, table_file};

/// SPNbox-8 encryption under `KEY`. Never make it again: it stands for the files that users have.
const VERSION_1: &[u8] = include_bytes!("fixtures/spnbox-8-v1.table");

fn open(file: &[u8]) -> Result<WhiteBox, TableError> {
    WhiteBox::open(Cursor::new(file.to_vec()))
}

#[test]
fn a_file_of_version_1_opens() {
    let mut block = hex::decode("00112233445566778899aabbccddeeff").unwrap();
    open(VERSION_1).unwrap().apply(&mut block).unwrap();
    assert_eq!(hex::encode(block), "e227a1c94453c19c1e80d735c1287078");
}

#[test]
fn every_flipped_bit_and_every_cut_is_refused() {
    for bit in 0..8 * VERSION_1.len() {
        let mut file = VERSION_1.to_vec();
        file[bit / 8] ^= 1 << (bit % 8);
        match (bit / 8, open(&file)) {
            (0..8, Err(TableError::NotATable))
            | (8..12, Err(TableError::Version(_)))
            | (12..256, Err(TableError::Header))
            | (256.., Err(TableError::Checksum { offset: 256, .. })) => {}
            other => panic!("{other:?}"),
        }
    }
    for length in 0..VERSION_1.len() {
        assert!(open(&VERSION_1[..length]).is_err(), "{length}");
    }
    let longer = open(&[VERSION_1, b"\n"].concat());
    assert!(matches!(longer, Err(TableError::Length { found: 517, expected: 516, .. })));
}

#[test]
fn only_what_version_1_cannot_describe_is_written_as_version_2() {
    let file = |params: Params| table_file(&Cipher::new(params, &KEY), Direction::Encrypt);
    assert_eq!(file(Params::new(Algorithm::Spnbox8)), VERSION_1);
    let warx = Params::new(Algorithm::Warx16).with_random_matrix(1);
    assert_eq!(file(warx.clone())[8], 1);
    assert_eq!(file(warx.with_modulus(0x1100b).unwrap())[8], 2);

    let version_2 = file(Params::new(Algorithm::Spnbox8).with_modulus(0x1c3).unwrap());
    assert_eq!(version_2[56..68], [0xc3, 1, 0, 0, 0, 0, 0, 0, 0x08, 0x16, 0x8a, 0x01]);
    assert_eq!(version_2[512..768], VERSION_1[256..512]);
    for place in 0..version_2.len() {
        let mut damaged = version_2.clone();
        damaged[place] ^= 3;
        assert!(open(&damaged).is_err() && open(&version_2[..place]).is_err(), "{place}");
    }
}

#[test]
fn sound_tables_from_two_files_do_not_pass_as_one() {
    let file = |key| table_file(&Cipher::new(Algorithm::Yoroi16, &key), Direction::Encrypt);
    let (mut first, second) = (file(KEY), file([1; 16]));
    let last_table = first.len() - (first.len() - 256) / 3;
    first[last_table..].copy_from_slice(&second[last_table..]);
    assert!(
        matches!(open(&first), Err(TableError::Checksum { offset, .. }) if offset == last_table as u64)
    );
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn damage_of_any_shape_is_refused(at: Index, removed in 0..40usize, inserted: Vec<u8>) {
        let at = at.index(VERSION_1.len());
        let mut file = VERSION_1.to_vec();
        file.splice(at..(at + removed).min(file.len()), inserted);
        prop_assert_eq!(open(&file).is_ok(), file == VERSION_1);
    }

    /// The fields themselves must be checked too, not only the checksum over them.
    #[test]
    fn a_changed_header_with_a_right_checksum_opens_only_if_valid(at in 12..252usize, byte: u8) {
        let mut file = VERSION_1.to_vec();
        file[at] = byte;
        let checksum = crc32fast::hash(&file[..252]);
        file[252..256].copy_from_slice(&checksum.to_le_bytes());
        let valid = match at {
            28 | 29 => byte <= 1,
            32 => byte >= 1,
            33 => byte <= 3,
            36 => (1..=64).contains(&byte),
            _ => byte == VERSION_1[at],
        };
        prop_assert_eq!(open(&file).is_ok(), valid);
    }
}

/// The 16 GiB file of SPNbox-32 as the manual describes it, made up page by page when read.
struct LargeFile {
    cipher: Cipher,
    header: [u8; 256],
    position: u64,
    damaged: bool,
}

const ENTRIES_END: u64 = 256 + (4 << 32);
const FILE_BYTES: u64 = ENTRIES_END + (4 << 22);

impl LargeFile {
    fn page(&self, number: u64) -> Vec<u8> {
        (0..1024).flat_map(|i| self.cipher.sbox((1024 * number + i) as u32).to_le_bytes()).collect()
    }
}

impl Read for LargeFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let bytes = match self.position {
            0 => self.header.to_vec(),
            at if at < ENTRIES_END => self.page((at - 256) / 4096 + u64::from(self.damaged)),
            at => {
                let number = (at - ENTRIES_END) / 4;
                let offset = (256 + 4096 * number).to_le_bytes();
                let covered = [&self.header[40..56], &offset, &self.page(number)].concat();
                crc32fast::hash(&covered).to_le_bytes().to_vec()
            }
        };
        buffer.copy_from_slice(&bytes);
        Ok(bytes.len())
    }
}

impl Seek for LargeFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = if let SeekFrom::Start(at) = to { at } else { FILE_BYTES };
        Ok(self.position)
    }
}

#[test]
fn a_table_of_32_bits_is_read_and_checked_a_page_at_a_time() {
    let cipher = Cipher::new(Algorithm::Spnbox32, &KEY);
    let writer = TableWriter::new(&cipher, Direction::Encrypt).unwrap();
    assert_eq!(writer.file_bytes(), FILE_BYTES);
    // The writer stops when this is full.
    let mut start = vec![0; 256 + 4096];
    assert_eq!(writer.write(&mut start[..]).unwrap_err().kind(), io::ErrorKind::WriteZero);
    let header = *start.first_chunk().unwrap();
    let file = |damaged| LargeFile { cipher: cipher.clone(), header, position: 0, damaged };
    assert_eq!(start[256..], file(false).page(0));

    let mut blocks = noise(5, 32);
    let expected = applied(&cipher, Direction::Encrypt, &blocks);
    WhiteBox::open(file(false)).unwrap().apply(&mut blocks).unwrap();
    assert_eq!(blocks, expected);
    let damaged = WhiteBox::open(file(true)).unwrap().apply(&mut blocks);
    assert!(matches!(damaged, Err(TableError::Checksum { .. })));
}
