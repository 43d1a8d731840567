//! The cores that each policy chooses.

use std::sync::Arc;

use wbsim_sim::placement::Policy;
use wbsim_sim::{Chip, Packet};

use crate::support::{Toy, With, function, run_with, scheduler};

/// Core 0 runs another cipher. Rows are arrival, tenant and key.
fn chosen(policy: Policy, rows: &[(u64, u16, u64)]) -> Vec<u32> {
    let builder = Chip::builder(1000.0).scheduler(scheduler(|s| s.input_buffer = 8));
    let builder =
        builder.cores(1, Arc::new(Toy::new("other", 10))).cores(1, Arc::new(Toy::new("a", 100)));
    let chip = builder.cores(2, Arc::new(Toy::new("a", 50))).build().unwrap();
    let template = Packet::for_function(chip.function_id(&function("a")).unwrap());
    let packets: Vec<_> =
        rows.iter().map(|&(at, tenant, key)| template.at(at).tenant(tenant).key(key)).collect();
    run_with(&chip, &packets, |run| run.configured_placement(policy)).1.column(|record| record.core)
}

#[test]
fn pinned_keeps_each_tenant_on_one_core() {
    let rows = [2, 0, 2, 1, 3, 0].map(|tenant| (0, tenant, 0));
    assert_eq!(chosen(Policy::Pinned, &rows), [1, 2, 1, 3, 1, 2]);
}

#[test]
fn round_robin_takes_turns_whatever_the_load() {
    assert_eq!(chosen(Policy::RoundRobin, &[0, 0, 0, 60].map(|at| (at, 0, 0))), [1, 2, 3, 1]);
}

#[test]
fn least_loaded_sees_a_finish_in_its_own_cycle_and_not_before() {
    // Core 2 finishes at 55.
    assert_eq!(chosen(Policy::LeastLoaded, &[0, 0, 0, 54].map(|at| (at, 0, 0))), [1, 2, 3, 1]);
    assert_eq!(chosen(Policy::LeastLoaded, &[0, 0, 0, 55].map(|at| (at, 0, 0))), [1, 2, 3, 2]);
}

#[test]
fn least_loaded_spares_a_change_of_cipher_only_among_equals() {
    let designs = vec![Arc::new(Toy::new("other", 50)) as _, Arc::new(Toy::new("a", 50)) as _];
    let builder = Chip::builder(1000.0).switching_cores(1, designs, 9);
    let chip = builder.cores(5, Arc::new(Toy::new("a", 50))).build().unwrap();
    let packets = [Packet::for_function(chip.function_id(&function("a")).unwrap()); 7];
    let (_, log) = run_with(&chip, &packets, |run| run);
    assert_eq!(log.column(|record| record.core), [1, 2, 3, 4, 5, 0, 1]);
}

#[test]
fn key_affinity_follows_the_key_until_its_core_is_two_behind() {
    let rows = [7, 8, 7, 7, 8].map(|key| (0, 0, key));
    assert_eq!(chosen(Policy::KeyAffinity, &rows), [1, 2, 1, 3, 2]);
}
