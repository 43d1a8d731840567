use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use wbsim_engines::{ArxCore, ArxParams, Program};

use crate::support::{check_contract, seeded};

fn code(text: &str) -> Vec<u64> {
    Program::assemble(text).unwrap().machine_code().map(|(_, word)| word).collect()
}

#[test]
fn the_fields_stand_in_the_order_of_the_slides() {
    // I/O, rotator mode, RC3 to RC0, accumulator, ALU mode, operation, read and write, W, B, A.
    let expected = [
        "01 00000000000 0000 0000 0000 0000 00 101 00 01 000000 000000 000000",
        "01 00000000000 0000 0000 0000 0000 00 000 00 01 000001 000000 000000",
        "00 11101010101 0101 0101 0101 0101 00 111 11 11 000010 000001 000000",
        "00 00000000000 0100 0011 0010 0001 00 011 01 11 000010 000000 000010",
        "10 00000000000 0000 0000 0000 0000 00 101 00 10 000000 000000 000010",
    ];
    let text =
        ".word_bits 32\nin x\nin.16 y\nsub.64 z, x, y ror 53\nadd.48 z, z, x ror.16 1,2,3,4\nout z";
    assert_eq!(
        code(text),
        expected.map(|bits| u64::from_str_radix(&bits.replace(' ', ""), 2).unwrap())
    );
}

#[test]
fn case_comments_and_line_ends_do_not_matter() {
    let plain = code(".word_bits 16\nin x\ninc x, x rol 3\nout x");
    assert_eq!(
        code(
            "\u{feff}# title\r\n.WORD_BITS 16\r\n\r\n\tIN x ; one\r\nInc x,x,ROL 0x3\r\nout x\r\n"
        ),
        plain
    );
}

#[test]
fn a_fault_names_its_line_and_its_cause() {
    for (line, cause) in [
        ("xro y, x, x", "found `xro`, expected one of in, out, add"),
        ("addd y, x, x", "Did you mean `add`?"),
        ("rol y, x, 3", "such as `mov y, x rol 3`"),
        ("add y, x", "found the end of the line, expected the name of a cell"),
        ("add y, x, 5", "give a number a name with `.const`"),
        ("add y, x, y", "found `y`, expected a cell that an earlier line has written"),
        ("add y, x, kye", "Did you mean `key`?"),
        ("add y, x, x, x", "found `x`, expected `rol`, `ror` or the end of the line"),
        ("add key, x, x", "found the constant `key`"),
        ("add.8 y, x, x", "found `8`, expected one of the widths 16, 32, 48, 64"),
        ("add.48 y, x, x rol 1", "found `48`, expected one of the widths 16, 32, 64"),
        ("mov y, x rol 32", "found `32`, expected an amount from 0 to 31"),
        ("mov y, x rol -1", "found `-1`"),
        ("mov y, x rol 1, 2", "found 2 amounts"),
        ("out x x", "found `x`, expected the end of the line"),
        (".const x 1", "not yet in use"),
        (".const big 0x1_0000_0000", "up to 32 bits"),
        (".const many 1, 2, 3", "found 3 words, expected at most 2"),
        (".word_bits 32", "a second `.word_bits`"),
    ] {
        let text = format!(".word_bits 32\n.const key 1\n\nin x\n{line}\nout x");
        let message = Program::assemble(&text).unwrap_err().to_string();
        assert!(message.starts_with("line 5: ") && message.contains(cause), "{line}: {message}");
    }
}

#[test]
fn a_program_is_complete_and_within_the_limits() {
    let body = |lines: &str, count| format!(".word_bits 16\nin x\n{}out x\n", lines.repeat(count));
    let cells = |count| (1..count).map(|cell| format!("inc c{cell}, x\n")).collect::<String>();
    assert_eq!(code(&body("inc x, x\n", 65_534)).len(), 65_536);
    assert_eq!(code(&body(&cells(64), 1)).len(), 65);
    for (text, message) in [
        (String::new(), "line 1: found an empty program"),
        ("in x".to_owned(), "line 1: found `in`, expected `.word_bits` first"),
        (
            ".word_bits 16\nin x".to_owned(),
            "line 2: found the end of the program, expected at least one `out`",
        ),
        (body("inc x, x\n", 65_535), "line 65538: found 65537 instructions"),
        (body(&cells(65), 1), "line 66: found 65 cells, expected at most 64"),
        (body("in x\n", 256), "line 258: found 257 inputs"),
        (body("out x\n", 256), "line 259: found 257 outputs"),
        (body("\n", 5 << 20), "line 1: found the start of a longer text, expected at most 4 MiB"),
    ] {
        let found = Program::assemble(&text).unwrap_err().to_string();
        assert!(found.starts_with(message), "{found}");
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn a_damaged_program_is_refused_at_a_line_or_runs_correctly(
        (_, shipped) in select(Program::SHIPPED),
        edits in vec((any::<Index>(), 0..4usize, select(&[
            "", "\n", " ", ",", ".", "#", "0", "9", "x", ".48", ".64", " rol ", "-", "é", "\0", "\u{202e}",
            "99999999999999999999",
        ])), 1..4),
    ) {
        let mut text: Vec<char> = shipped.chars().collect();
        for (place, removed, inserted) in edits {
            let start = place.index(text.len() - removed);
            text.splice(start..start + removed, inserted.chars());
        }
        let text: String = text.into_iter().collect();
        match Program::assemble(&text) {
            Ok(program) => {
                let mut params = ArxParams::default();
                (params.word_bits, params.blocks, params.program) = (program.word_bits(), 1, Some(text));
                check_contract(&ArxCore::new(&params).unwrap(), 1, 0);
            }
            Err(error) => {
                prop_assert!((1..=text.lines().count()).contains(&error.line));
                prop_assert!(!error.to_string().contains(['\0', '\u{202e}']), "{}", error);
            }
        }
    }
}
