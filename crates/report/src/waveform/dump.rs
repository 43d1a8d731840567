//! Signals that are written only when they change.

use std::io::{self, Write};

use vcd::{IdCode, Writer};

/// A value of up to 128 bits; `None` is unknown.
pub(super) type Value = Option<u128>;

pub(super) struct Signal {
    code: IdCode,
    width: u32,
    value: Value,
}

impl Signal {
    pub(super) fn is_zero(&self) -> bool {
        self.value == Some(0)
    }
}

/// A bus's data, which may be wider than a [`Value`].
pub(super) struct WideSignal {
    code: IdCode,
    width: u64,
    digits: Vec<u8>,
}

/// The declarations, which come before any value.
pub(super) struct Header(pub(super) Writer<Vec<u8>>);

impl Header {
    pub(super) fn declare(&mut self, name: &str, width: u32) -> io::Result<Signal> {
        Ok(Signal { code: self.0.add_wire(width, name)?, width, value: None })
    }

    pub(super) fn declare_wide(&mut self, name: &str, width: u32) -> io::Result<WideSignal> {
        let code = self.0.add_wire(width, name)?;
        Ok(WideSignal { code, width: width.into(), digits: Vec::new() })
    }

    /// Opens a scope. A core from outside may have any name, and a VCD's names are plain words.
    pub(super) fn open(&mut self, name: &str) -> io::Result<()> {
        let word: String =
            name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
        self.0.add_module(if word.is_empty() { "_" } else { &word })
    }

    pub(super) fn close(&mut self) -> io::Result<()> {
        self.0.upscope()
    }
}

pub(super) struct Dump<W> {
    pub(super) out: W,
    /// While set, a signal is written even if it has not changed.
    pub(super) everything: bool,
    line: Vec<u8>,
}

impl<W: Write> Dump<W> {
    pub(super) fn new(mut out: W, mut header: Header) -> io::Result<Self> {
        header.0.enddefinitions()?;
        out.write_all(header.0.writer())?;
        Ok(Self { out, everything: true, line: Vec::new() })
    }

    pub(super) fn writer(&mut self) -> Writer<&mut W> {
        Writer::new(&mut self.out)
    }

    #[inline]
    pub(super) fn set(&mut self, signal: &mut Signal, value: Value) -> io::Result<()> {
        if signal.value == value && !self.everything {
            return Ok(());
        }
        signal.value = value;
        self.line.clear();
        match value {
            None => self.line.push(b'x'),
            Some(value) => {
                debug_assert!(value.checked_shr(signal.width).unwrap_or(0) == 0);
                let bits = (0..=(value | 1).ilog2()).rev();
                self.line.extend(bits.map(|bit| b'0' + (value >> bit & 1) as u8));
            }
        }
        self.write_line(signal.code, signal.width.into())
    }

    /// Sets the bits from `first_bit` on; those past the end of the bytes are 0.
    pub(super) fn set_wide(
        &mut self,
        signal: &mut WideSignal,
        bytes: Option<&[u8]>,
        first_bit: u64,
    ) -> io::Result<()> {
        self.line.clear();
        match bytes {
            None => self.line.push(b'x'),
            Some(bytes) => {
                let byte = |bit: u64| bytes.get((bit / 8) as usize).copied().unwrap_or(0);
                let bits = (first_bit..first_bit + signal.width).rev();
                self.line.extend(bits.map(|bit| b'0' + (byte(bit) >> (bit % 8) & 1)));
            }
        }
        if signal.digits == self.line && !self.everything {
            return Ok(());
        }
        signal.digits.clone_from(&self.line);
        self.write_line(signal.code, signal.width)
    }

    /// The `vcd` crate would format a vector a bit at a time, which is several times slower.
    fn write_line(&mut self, code: IdCode, width: u64) -> io::Result<()> {
        if width > 1 {
            self.line.insert(0, b'b');
            self.line.push(b' ');
        }
        writeln!(self.line, "{code}")?;
        self.out.write_all(&self.line)
    }
}
