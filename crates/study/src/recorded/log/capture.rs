//! A packet capture as a log. Each frame is a request of its length on the wire, however much of
//! it was kept.

use std::error::Error;
use std::io::{self, Read};
use std::time::Duration;

use pcap_file::pcap::{PcapReader, PcapTsResolution};
use pcap_file::pcapng::{Block, PcapNgReader};

use super::rows::{Row, Rows};
use crate::input::Content;
use crate::recorded::recording::Recording;
use crate::recorded::time::Picoseconds;
use crate::spelling::spelled;

pub(super) enum Format {
    Pcap,
    PcapNg,
}

impl Format {
    pub(super) fn of(first_bytes: &[u8]) -> Option<Self> {
        match first_bytes {
            [0xa1, 0xb2, 0xc3, 0xd4, ..]
            | [0xd4, 0xc3, 0xb2, 0xa1, ..]
            | [0xa1, 0xb2, 0x3c, 0x4d, ..]
            | [0x4d, 0x3c, 0xb2, 0xa1, ..] => Some(Self::Pcap),
            // Text could begin with these four, so the mark of the byte order must follow.
            [b'\n', b'\r', b'\r', b'\n', _, _, _, _, 0x1a, 0x2b, 0x3c, 0x4d, ..]
            | [b'\n', b'\r', b'\r', b'\n', _, _, _, _, 0x4d, 0x3c, 0x2b, 0x1a, ..] => {
                Some(Self::PcapNg)
            }
            _ => None,
        }
    }
}

enum Frames {
    Pcap(PcapReader<Box<dyn Read>>),
    PcapNg(Box<PcapNgReader<Box<dyn Read>>>),
}

/// A frame's time and its length on the wire.
type Frame = (Duration, u32);

impl Frames {
    fn open(content: Content) -> Result<Self, Box<dyn Error>> {
        Ok(match Format::of(content.first_bytes()) {
            Some(Format::Pcap) => Self::Pcap(PcapReader::new(content.into_reader())?),
            _ => Self::PcapNg(Box::new(PcapNgReader::new(content.into_reader())?)),
        })
    }

    fn next(&mut self) -> Result<Option<Frame>, Box<dyn Error>> {
        match self {
            Self::Pcap(reader) => {
                let tick = match reader.header().ts_resolution {
                    PcapTsResolution::MicroSecond => Duration::from_micros(1),
                    PcapTsResolution::NanoSecond => Duration::from_nanos(1),
                };
                // Raw, since real captures hold frames longer than the header says they keep.
                let Some(frame) = reader.next_raw_packet().transpose()? else { return Ok(None) };
                if frame.orig_len < frame.incl_len {
                    return Err("more of this frame was kept than it had".into());
                }
                let time = Duration::from_secs(frame.ts_sec.into()) + tick * frame.ts_frac;
                Ok(Some((time, frame.orig_len)))
            }
            Self::PcapNg(reader) => loop {
                match reader.next_block().transpose()?.map(|(block, _)| block) {
                    None => return Ok(None),
                    Some(Block::EnhancedPacket(frame)) => {
                        return Ok(Some((frame.timestamp, frame.original_len)));
                    }
                    Some(Block::Packet(frame)) => {
                        return Ok(Some((frame.timestamp, frame.original_len)));
                    }
                    Some(Block::SimplePacket(_)) => return Err("this frame has no time".into()),
                    Some(_) => {}
                }
            },
        }
    }
}

pub(super) struct Capture {
    name: String,
    frames: Frames,
    count: u64,
}

impl Capture {
    pub(super) fn open(
        name: &str,
        content: Content,
        recording: &Recording,
    ) -> Result<Self, String> {
        if !recording.columns.is_empty() || recording.size_unit_bytes != 1 {
            return Err(format!(
                "{name}: a capture has its own times and sizes; leave out {} and {}",
                spelled("workload.columns"),
                spelled("workload.size_unit_bytes")
            ));
        }
        let frames =
            Frames::open(content).map_err(|error| format!("{name}: {}", cause(&*error)))?;
        Ok(Self { name: name.to_owned(), frames, count: 0 })
    }
}

fn cause(error: &(dyn Error + 'static)) -> String {
    let root = std::iter::successors(Some(error), |&error| error.source()).last().unwrap_or(error);
    match root.downcast_ref::<io::Error>().map(io::Error::kind) {
        Some(io::ErrorKind::UnexpectedEof) => "the capture is cut short or damaged".to_owned(),
        _ => format!("cannot read the capture: {root}"),
    }
}

impl Rows for Capture {
    fn next(&mut self) -> Result<Option<Row<'_>>, String> {
        self.count += 1;
        let frame = self.frames.next().map_err(|error| self.locate(self.count, &cause(&*error)))?;
        Ok(frame.map(|(time, length)| Row {
            number: self.count,
            time: time.as_nanos() as Picoseconds * 1000,
            size: length.into(),
            ..Row::default()
        }))
    }

    fn has_tenants(&self) -> bool {
        false
    }

    fn name(&self) -> &str {
        &self.name
    }

    fn counts(&self) -> &'static str {
        "frame"
    }
}
