use serde_json::json;

use crate::support::Sandbox;

const AES_FIELD: &str = "unit vmm --field-bits 8 --modulus 11b";

#[test]
fn vmm_gives_the_products_of_fips_197_and_of_the_authors_verilog() {
    let sandbox = Sandbox::new();
    let line = format!("{AES_FIELD} --algorithm lsb-first --a 57,0x57,1 --b 83,13,2");
    assert_eq!(sandbox.json(&line), json!({ "product": ["c1", "fe", "02"], "cycles": 2 }));
    assert_eq!(
        sandbox.ok(&format!("{line} --fold-bits 3 --format csv")),
        "lane,a,b,product,cycles\n0,57,83,c1,3\n1,57,13,fe,3\n2,01,02,02,3\n"
    );
    let line = "unit vmm --algorithm montgomery --field-bits 16 --modulus 1002b --a ffff --b ffff";
    assert_eq!(sandbox.json(line), json!({ "product": ["8113"], "cycles": 4 }));
}

#[test]
fn vmm_refuses_what_the_array_cannot_hold() {
    let sandbox = Sandbox::new();
    let refusals: [(&str, &[&str]); 6] = [
        ("--a 100 --b 1", &["--a", "0x100", "8 bits"]),
        ("--a 1 --b 100000000", &["--b", "0x100000000", "8 bits"]),
        ("--a 1,2 --b 1", &["--b", "expected 2"]),
        ("--a 1,,2 --b 1,2,3", &["--a, entry 2"]),
        ("--a 1 --b 1 --fold-bits 0", &["--fold-bits", "1 to 32"]),
        ("--a 1 --b 1 --algorithm montgomory", &["Did you mean `montgomery`"]),
    ];
    for (flags, causes) in refusals {
        sandbox.refused(&format!("{AES_FIELD} {flags}"), causes);
    }
    let wide = "unit vmm --field-bits 32 --a 1,2,3,4,5 --b 1,2,3,4,5 --modulus";
    sandbox.refused(&format!("{wide} 10000008d"), &["--a", "5 values", "4 lanes"]);
    sandbox.refused(&format!("{wide} 10000008c"), &["--modulus", "reducible"]);
    sandbox.refused(&format!("{wide} 8d"), &["--modulus", "top bit"]);
    sandbox.refused("unit vmm --field-bits 1 --modulus 2 --a 1 --b 1", &["--modulus", "odd"]);
}

#[test]
fn the_printed_gates_multiply_by_the_constant() {
    let network = Sandbox::new().json("unit xor-network --constant 68");
    assert_eq!((&network["xors"], &network["depth"]), (&json!(14), &json!(3)));
    let gates: Vec<[usize; 2]> = serde_json::from_value(network["gates"].clone()).unwrap();
    let outputs: [usize; 8] = serde_json::from_value(network["outputs"].clone()).unwrap();
    assert_eq!(gates.len(), 14);
    // Each signal as the input bits that it sums, input bit 0 leftmost.
    let mut sums: Vec<u8> = (0..8).map(|bit| 0x80 >> bit).collect();
    gates.iter().for_each(|&[a, b]| sums.push(sums[a] ^ sums[b]));
    // The rows of M1 in UpWB's appendix D, from the last.
    assert_eq!(
        outputs.map(|signal| sums[signal]),
        [0x36, 0x2d, 0x16, 0xbd, 0x68, 0xb4, 0xda, 0x6d]
    );
}

#[test]
fn a_network_prints_as_a_table_and_as_verilog() {
    let sandbox = Sandbox::new();
    // Doubling modulo x^8 + x^4 + x^3 + x^2 + 1 adds the top bit to bits 1, 2 and 3.
    let line = "unit xor-network --constant 2 --modulus 11d --search backward --format";
    let verilog = sandbox.ok(&format!("{line} verilog"));
    assert!(verilog.contains("module gf_mul_02 ("));
    assert!(verilog.contains("wire s8 = x[1] ^ x[7];\n  wire s9 = x[2] ^ x[7];\n"));
    assert!(verilog.contains("assign y = {x[6], x[5], x[4], s10, s9, s8, x[0], x[7]};"));
    let csv = sandbox.ok(&format!("{line} csv"));
    assert!(csv.ends_with("x7,,,y0\ns8,x1,x7,y2\ns9,x2,x7,y3\ns10,x3,x7,y4\n"), "{csv}");
}

#[test]
fn a_network_needs_a_byte_and_a_field() {
    let sandbox = Sandbox::new();
    sandbox.refused("unit xor-network --constant 0", &["--constant", "0x1 to 0xff"]);
    sandbox.refused("unit xor-network --constant 100", &["--constant", "0x100"]);
    sandbox.refused("unit xor-network --constant 3 --modulus 1b", &["--modulus", "0x1b"]);
    sandbox.refused("unit xor-network --constant 3 --modulus 101", &["--modulus", "irreducible"]);
}
