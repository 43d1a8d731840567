//! From text to statements.
//!
//! A program cannot branch, so the assembler can refuse every read of a cell that was not written
//! and every write to a constant. One run therefore never depends on the one before it.

use super::instruction::encode;
use super::line::{Line, Result, quoted, suggestion};
use super::{Address, Assembled, Memory, Operation, Program, Rotation, Statement};

const MOST_INSTRUCTIONS: usize = 65_536;
/// The most `in` instructions of a program, and also the most `out` instructions.
const MOST_TRANSFERS: usize = 256;

const KEYWORDS: [&str; 9] =
    ["in", "out", "add", "sub", "xor", "inc", "mov", ".const", ".word_bits"];

/// The name of a cell of zeros. The ALU cannot copy a value, so `mov` is an XOR with this cell. The
/// name is empty, so no program can use it.
const ZERO: &str = "";

struct Cell<'a> {
    name: &'a str,
    is_constant: bool,
}

struct Assembler<'a> {
    /// The named cells, in the order of their addresses.
    cells: Vec<Cell<'a>>,
    program: Assembled,
}

pub(super) fn assemble(text: &str) -> Result<Assembled> {
    if text.len() > Program::MOST_TEXT_BYTES {
        let expected = format!("at most {} MiB", Program::MOST_TEXT_BYTES >> 20);
        return Err(Line::new(1, "").fault("the start of a longer text", expected));
    }
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let end = Line::new(text.lines().count().max(1), "");
    let lines = text.lines().zip(1..).map(|(text, number)| Line::new(number, text));
    let mut lines = lines.filter(|line| !line.is_done());

    let mut first =
        lines.next().ok_or_else(|| end.fault("an empty program", "`.word_bits` first"))?;
    let mut assembler = Assembler::new(declared_word_bits(&mut first)?);
    for mut line in lines {
        assembler.line(&mut line)?;
        line.finish()?;
    }

    let mut program = assembler.program;
    for (keyword, transfers) in [("in", &program.input_bits), ("out", &program.output_bits)] {
        if transfers.is_empty() {
            return Err(end.fault("the end of the program", format!("at least one `{keyword}`")));
        }
    }
    program.block_bits = (program.input_bits.iter().sum(), program.output_bits.iter().sum());
    Ok(program)
}

fn declared_word_bits(line: &mut Line<'_>) -> Result<u32> {
    let word = line.word();
    if !word.eq_ignore_ascii_case(".word_bits") {
        return Err(line.fault(quoted(word), "`.word_bits` first, such as `.word_bits 32`"));
    }
    let word = line.word();
    let bits = width(line, word, &[16, 32, 64])?;
    line.finish()?;
    Ok(bits)
}

fn width(line: &Line<'_>, word: &str, allowed: &[u32]) -> Result<u32> {
    word.parse().ok().filter(|bits| allowed.contains(bits)).ok_or_else(|| {
        let widths: Vec<String> = allowed.iter().map(u32::to_string).collect();
        let found = if word.is_empty() { "no width".to_owned() } else { quoted(word) };
        line.fault(found, format!("one of the widths {}", widths.join(", ")))
    })
}

impl<'a> Assembler<'a> {
    fn new(word_bits: u32) -> Self {
        let program = Assembled {
            word_bits,
            memory: [0; _],
            statements: Vec::new(),
            code: Vec::new(),
            lines: Vec::new(),
            input_bits: Vec::new(),
            output_bits: Vec::new(),
            block_bits: (0, 0),
        };
        Self { cells: Vec::new(), program }
    }

    fn line(&mut self, line: &mut Line<'a>) -> Result<()> {
        let word = line.word();
        if word.eq_ignore_ascii_case(".const") {
            return self.constant(line);
        }
        if word.eq_ignore_ascii_case(".word_bits") {
            return Err(line.fault("a second `.word_bits`", "only one"));
        }
        let (keyword, suffix) = split_suffix(word);
        let operation = match keyword.as_str() {
            "in" | "out" | "xor" | "mov" => Operation::Xor,
            "add" => Operation::Add,
            "inc" => Operation::Increment,
            "sub" => Operation::Subtract,
            "rol" | "ror" => {
                let expected = format!("it after an operation, such as `mov y, x {keyword} 3`");
                return Err(line.fault(quoted(word), expected));
            }
            _ => {
                let hint = suggestion(&keyword, KEYWORDS.into_iter());
                return Err(
                    line.fault(quoted(word), format!("one of {}{hint}", KEYWORDS.join(", ")))
                );
            }
        };
        let bits = self.lane_bits(line, suffix, &[16, 32, 48, 64])?;
        let name = line.name()?;
        let statement = match keyword.as_str() {
            "in" => Statement::In { bits, to: self.written(line, name)? },
            "out" => Statement::Out { bits, from: self.read(line, name)? },
            _ => {
                let a = self.operand(line)?;
                let b = match keyword.as_str() {
                    "inc" => a,
                    "mov" => self.find(ZERO).map_or_else(|| self.allocate(line, ZERO, true), Ok)?,
                    _ => self.operand(line)?,
                };
                let rotation = self.rotation(line, bits)?;
                Statement::Compute {
                    operation,
                    lane_bits: bits,
                    to: self.written(line, name)?,
                    a,
                    b,
                    rotation,
                }
            }
        };
        self.push(line, statement)
    }

    fn push(&mut self, line: &Line<'_>, statement: Statement) -> Result<()> {
        let program = &mut self.program;
        match statement {
            Statement::In { bits, .. } => program.input_bits.push(bits),
            Statement::Out { bits, .. } => program.output_bits.push(bits),
            Statement::Compute { .. } => {}
        }
        program.statements.push(statement);
        program.code.push(encode(statement));
        program.lines.push(line.number);
        for (what, count, most) in [
            ("instructions", program.code.len(), MOST_INSTRUCTIONS),
            ("inputs", program.input_bits.len(), MOST_TRANSFERS),
            ("outputs", program.output_bits.len(), MOST_TRANSFERS),
        ] {
            if count > most {
                return Err(line.fault(format!("{count} {what}"), format!("at most {most}")));
            }
        }
        Ok(())
    }

    fn lane_bits(&self, line: &Line<'_>, suffix: Option<&str>, allowed: &[u32]) -> Result<u32> {
        suffix.map_or(Ok(self.program.word_bits), |suffix| width(line, suffix, allowed))
    }

    /// `.const NAME WORD, ...`: a word for each lane from the lowest; lanes left out are zero.
    fn constant(&mut self, line: &mut Line<'a>) -> Result<()> {
        let name = line.name()?;
        if self.find(name).is_some() {
            return Err(line.fault(quoted(name), "a name that is not yet in use"));
        }
        let bits = self.program.word_bits;
        let what = format!("a number of up to {bits} bits, in decimal or after `0x`");
        let words = line.numbers(u64::MAX >> (64 - bits), &what)?;
        if words.len() as u32 * bits > 64 {
            let expected = format!("at most {}, since a cell has 64 bits", 64 / bits);
            return Err(line.fault(format!("{} words", words.len()), expected));
        }
        let address = self.allocate(line, name, true)?;
        self.program.memory[address] =
            words.iter().rev().fold(0u64, |cell, word| cell.unbounded_shl(bits) | word);
        Ok(())
    }

    /// The optional `rol` or `ror` at a line's end. Without a width it takes the operation's.
    fn rotation(&self, line: &mut Line<'_>, operation_bits: u32) -> Result<Rotation> {
        let word = line.word();
        let (keyword, suffix) = split_suffix(word);
        if word.is_empty() {
            return Ok(Rotation { lane_bits: 16, amounts: [0; 4] });
        }
        if keyword != "rol" && keyword != "ror" {
            return Err(line.fault(quoted(word), "`rol`, `ror` or the end of the line"));
        }
        let lane_bits = width(line, suffix.unwrap_or(&operation_bits.to_string()), &[16, 32, 64])?;
        let most = lane_bits - 1;
        let given = line.numbers(most.into(), &format!("an amount from 0 to {most}"))?;
        if given.len() != 1 && (given.len(), lane_bits) != (4, 16) {
            let expected = "one, or four if the lanes have 16 bits";
            return Err(line.fault(format!("{} amounts", given.len()), expected));
        }
        let amounts = std::array::from_fn(|lane| given[lane % given.len()] as u32);
        let rightwards =
            |amount| if keyword == "rol" { (lane_bits - amount) % lane_bits } else { amount };
        Ok(Rotation { lane_bits, amounts: amounts.map(rightwards) })
    }

    fn find(&self, name: &str) -> Option<Address> {
        self.cells.iter().position(|cell| cell.name == name)
    }

    fn allocate(&mut self, line: &Line<'_>, name: &'a str, is_constant: bool) -> Result<Address> {
        let most = size_of::<Memory>() / size_of::<u64>();
        if self.cells.len() == most {
            let expected =
                format!("at most {most}, counting constants and the zero that `mov` needs");
            return Err(line.fault(format!("{} cells", most + 1), expected));
        }
        self.cells.push(Cell { name, is_constant });
        Ok(self.cells.len() - 1)
    }

    fn operand(&self, line: &mut Line<'_>) -> Result<Address> {
        let name = line.name()?;
        self.read(line, name)
    }

    fn read(&self, line: &Line<'_>, name: &str) -> Result<Address> {
        self.find(name).ok_or_else(|| {
            let hint = suggestion(name, self.cells.iter().map(|cell| cell.name));
            line.fault(quoted(name), format!("a cell that an earlier line has written{hint}"))
        })
    }

    fn written(&mut self, line: &Line<'_>, name: &'a str) -> Result<Address> {
        match self.find(name) {
            Some(address) if self.cells[address].is_constant => {
                Err(line
                    .fault(format!("the constant {}", quoted(name)), "a cell that may be written"))
            }
            Some(address) => Ok(address),
            None => self.allocate(line, name, false),
        }
    }
}

/// `ADD.16` is `add` and `16`.
fn split_suffix(word: &str) -> (String, Option<&str>) {
    match word.split_once('.') {
        Some((keyword, suffix)) if !keyword.is_empty() => {
            (keyword.to_ascii_lowercase(), Some(suffix))
        }
        _ => (word.to_ascii_lowercase(), None),
    }
}
