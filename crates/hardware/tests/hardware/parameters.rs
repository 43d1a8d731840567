//! Parameters at and past their limits.

use wbsim_cipher::Algorithm::{self, *};
use wbsim_hardware::Operation::{self, *};
use wbsim_hardware::{Core, FtpCore, FtpParams};

type Field = fn(&mut FtpParams) -> &mut u32;

#[test]
fn each_limit_is_accepted_and_the_next_value_is_refused_by_name() {
    let limits: [(Algorithm, Operation, &str, Field, u32, u32); 11] = [
        (Spnbox16, Encrypt, "inner_rounds", |p| &mut p.inner_rounds, 1, 1024),
        (Spnbox16, Encrypt, "outer_rounds", |p| &mut p.outer_rounds, 1, 64),
        (Yoroi16, Encrypt, "outer_rounds", |p| &mut p.outer_rounds, 1, 16),
        (Spnbox16, Encrypt, "nlt_units", |p| &mut p.nlt_units, 1, 32),
        (Spnbox16, Encrypt, "fold_bits", |p| &mut p.fold_bits, 1, 32),
        (Spnbox16, Encrypt, "lt_units", |p| &mut p.lt_units, 1, 32),
        (Spnbox24, Encrypt, "lt_units", |p| &mut p.lt_units, 0, 30),
        (Spnbox24, Decrypt, "lt_units", |p| &mut p.lt_units, 1, 30),
        (Spnbox32, Decrypt, "lt_units", |p| &mut p.lt_units, 0, 32),
        (Yoroi32, Encrypt, "lt_units", |p| &mut p.lt_units, 1, 4),
        (Spnbox8, TableGen, "lt_units", |p| &mut p.lt_units, 0, 0),
    ];
    for (algorithm, operation, key, field, least, most) in limits {
        for value in [least.wrapping_sub(1), least, most, most + 1, u32::MAX] {
            let mut params = FtpParams::new(algorithm, operation);
            params.nlt_units = 1;
            *field(&mut params) = value;
            let refusal = FtpCore::new(&params).err().map(|error| (error.key, error.found));
            let expected = (!(least..=most).contains(&value)).then(|| (key, value.to_string()));
            assert_eq!(refusal, expected, "{params:?}");
        }
    }
}

#[test]
fn the_largest_ring_can_be_built() {
    let mut params = FtpParams::new(Spnbox32, Encrypt);
    (params.inner_rounds, params.outer_rounds, params.fold_bits) = (1024, 64, 1);
    (params.nlt_units, params.lt_units) = (1024, 128);
    let core = FtpCore::new(&params).unwrap();
    assert_eq!(core.cost(1152).run_cycles, 1152 * 64 + 1151);
}
