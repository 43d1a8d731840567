use super::{KEY, PLAINTEXT};
use crate::support::Sandbox;

fn with_key_file(content: &[u8]) -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    sandbox.write("key", content);
    (sandbox, format!("encrypt --cipher spnbox-16 --key-file key --hex {PLAINTEXT}"))
}

#[test]
fn raw_bytes_and_text_as_editors_save_it_are_one_key() {
    let text = format!("\u{feff}0x{}\r\n", KEY.to_uppercase());
    let utf16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let (little, big) = (utf16(u16::to_le_bytes), utf16(u16::to_be_bytes));
    for content in [hex::decode(KEY).unwrap(), KEY.into(), text.clone().into(), little, big] {
        let (sandbox, line) = with_key_file(&content);
        assert_eq!(sandbox.ok(&line), "6152b5c125cc39f248a7eb69ecbffa9b\n");
    }
}

#[test]
fn anything_else_is_refused_without_being_shown() {
    let cases: [(&[u8], &str); 6] = [
        (b"c0ffee0123456789", "could be a raw key or too few hex digits"),
        (b"c0ffee01234567\r\n", "could be a raw key or too few hex digits"),
        (b"c0ffee0123456789\n", "found 8 bytes, expected 16"),
        (b"c0ffee and milk!\n", "found 17 bytes that are not hex text"),
        (b"", "found 0 bytes"),
        (&[b'0'; 5000], "over 4096 bytes"),
    ];
    for (content, cause) in cases {
        let (sandbox, line) = with_key_file(content);
        assert!(!sandbox.refused(&line, &["--key-file key", cause]).contains("c0ffee"));
    }
}
