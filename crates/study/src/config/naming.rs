//! The names that any kind of workload gives: of its tenants, and of what they ask the chip for.

use wbsim_hardware::{Function, Operation};
use wbsim_sim::Chip;

use super::problem::Problem;
use super::values::{Choice, fill};
use crate::{limits, names};

/// The name of the tenant at this place in `workload.tenants`.
pub(crate) fn name_at(given: Option<&str>, place: usize) -> String {
    given.map_or_else(|| format!("tenant-{place}"), |name| name.trim().to_owned())
}

/// Checks a tenant's `name`, and fills it in.
pub(crate) fn tenant_name(key: &mut Option<String>, place: usize) -> Result<String, Problem> {
    let name = name_at(key.as_deref(), place);
    if !(1..=limits::NAME_CHARS).contains(&name.chars().count()) {
        let expected = format!("1 to {} characters", limits::NAME_CHARS);
        return Err(Problem::found("name", format!("{name:?}"), expected));
    }
    Ok(key.insert(name).clone())
}

/// The function of a tenant's `cipher` and `operation`. Fills in the operation of a cipher.
pub(crate) fn tenant_function<'c>(
    chip: &'c Chip,
    cipher: &str,
    operation: &mut Option<Choice<Operation>>,
) -> Result<&'c Function, Problem> {
    // Such as `compute`, or whatever a program's own core calls its work.
    let has_other_operation = |function: &&Function| {
        names::same(&function.cipher, cipher)
            && Operation::ALL.iter().all(|known| known.name() != function.operation)
    };
    if let Some(function) =
        chip.functions().find(has_other_operation).filter(|_| operation.is_none())
    {
        return Ok(function);
    }
    let operation = fill(operation, Operation::Encrypt).name();
    find_function(chip, cipher, operation).map_err(|message| Problem::new("cipher", message))
}

/// The chip's function of these names, however they are spelt.
pub(crate) fn find_function<'c>(
    chip: &'c Chip,
    cipher: &str,
    operation: &str,
) -> Result<&'c Function, String> {
    let mut functions = chip.functions();
    functions
        .find(|f| names::same(&f.cipher, cipher) && names::same(&f.operation, operation))
        .ok_or_else(|| {
            let wanted = crate::error::excerpt(format!("{cipher} {operation}"));
            let of_cipher = chip.functions().filter(|f| names::same(&f.cipher, cipher));
            let operations: Vec<&str> = of_cipher.map(|f| &f.operation[..]).collect();
            if !operations.is_empty() {
                return format!(
                    "no core runs {wanted}; give `operation` one of {}",
                    operations.join(", ")
                );
            }
            let mut ciphers: Vec<&str> = chip.functions().map(|f| &f.cipher[..]).collect();
            ciphers.dedup();
            format!("no core runs {wanted}; {}", names::expected_one_of(cipher, &ciphers))
        })
}
