//! The AES, ARX and polynomial multiplier engines against their papers.

mod aes;
mod aes_tables;
mod arx;
mod polymul;

use wbsim_hardware::ParameterError;

use crate::check::Check;

pub(super) fn checks() -> Result<Vec<Check>, ParameterError> {
    Ok([aes::checks()?, arx::checks()?, polymul::checks()?].concat())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::Status;

    #[test]
    fn exactly_the_understood_differences_remain() {
        let checks = checks().unwrap();
        let differing = checks.iter().filter(|check| check.status != Status::Match);
        let found: Vec<_> = differing.map(|check| (check.status.name(), &check.name[..])).collect();
        let expected = [
            ("known-difference", "AES Table 1, NanGate 15 nm, Lutz: throughput"),
            ("known-difference", "AES Table 1, NanGate 15 nm, Lutz: efficiency"),
            ("not-reproduced", "AES gain in efficiency over the best other design"),
            ("not-reproduced", "ARX ppe, 16 bits: cycles of a star, implied and own"),
            ("not-reproduced", "ARX ppe, 64 bits: cycles of a star, implied and own"),
            ("not-reproduced", "polymul Artix-7 12: shortest time, p = 8467 (Table 1)"),
            ("not-reproduced", "polymul Artix-7 12: longest time, p = 37619 (Table 1)"),
            ("known-difference", "polymul Artix-7 12: best of all designs"),
            ("not-reproduced", "polymul Artix-7 200: shortest time, p = 8467 (Table 1)"),
            ("not-reproduced", "polymul Artix-7 200: longest time, p = 37619 (Table 1)"),
            ("known-difference", "polymul Artix-7 200: best of all designs"),
        ];
        assert_eq!(found, expected);
    }
}
