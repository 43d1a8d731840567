//! From the workload's keys to a recipe for its packets.

use std::num::NonZeroU32;

use wbsim_hardware::Operation;
use wbsim_sim::Chip;
use wbsim_sim::workload::{Arrivals, Cores, Generator, Rate, Tenant, Tenants, Traffic};

use super::naming::{tenant_function, tenant_name};
use super::problem::{Problem, only_keys};
use super::recorded::{self, Recording};
use super::settings::{TenantSettings, WorkloadSettings};
use super::values::{GeneratorName, Real, fill};
use crate::limits;

const DEFAULT_PACKETS: u64 = 100_000;

/// How to make the packets, as often as needed.
#[derive(Clone)]
pub(crate) enum Recipe {
    Generated(Traffic),
    Tenants { tenants: Vec<Tenant>, packets: u64 },
    Recorded(Recording),
}

pub(crate) fn build(keys: &mut WorkloadSettings, chip: &Chip) -> Result<Recipe, Problem> {
    let seed = *keys.seed.get_or_insert(1);
    let warmup = *keys.warmup_packets.get_or_insert(0);
    let recipe = if let Some(recording) = recorded::build(keys, chip)? {
        Recipe::Recorded(recording)
    } else if keys.tenants.is_some() {
        tenants(keys, chip, seed)?
    } else {
        Recipe::Generated(generated(keys, chip, seed)?)
    };
    match recipe.packets() {
        Some(packets) if warmup >= packets => Err(Problem::found(
            "warmup_packets",
            warmup,
            format!("fewer than the workload's {packets} packets"),
        )),
        _ => Ok(recipe),
    }
}

impl Recipe {
    /// Where it is known beforehand.
    pub(crate) fn packets(&self) -> Option<u64> {
        let packets = match *self {
            Self::Generated(Traffic { packets, .. }) | Self::Tenants { packets, .. } => packets,
            Self::Recorded(_) => return None,
        };
        (packets != u64::MAX).then_some(packets)
    }
}

fn allow(keys: &WorkloadSettings, own: &[&str], subject: &str) -> Result<(), Problem> {
    only_keys(keys, &[own, &["total_blocks", "warmup_packets", "seed"]].concat(), subject)
}

/// The value of `packets` or `repeat`; `None` where `total_blocks` ends the workload instead.
fn length(
    name: &str,
    key: &mut Option<u64>,
    total_blocks: Option<u64>,
    default: u64,
) -> Result<Option<u64>, Problem> {
    match (*key, total_blocks) {
        (Some(given), Some(_)) => {
            Err(Problem::found(name, given, "either this key or total_blocks"))
        }
        (_, Some(_)) => Ok(None),
        _ => Ok(Some(*key.get_or_insert(default))),
    }
}

fn packets(keys: &mut WorkloadSettings, chip: &Chip) -> Result<u64, Problem> {
    // A packet of table-gen is a whole table.
    let makes_tables =
        chip.functions().any(|function| function.operation == Operation::TableGen.name());
    let default = if makes_tables { chip.core_count() as u64 } else { DEFAULT_PACKETS };
    Ok(length("packets", &mut keys.packets, keys.total_blocks, default)?.unwrap_or(u64::MAX))
}

fn generated(keys: &mut WorkloadSettings, chip: &Chip, seed: u64) -> Result<Traffic, Problem> {
    let name =
        keys.sequence.is_none().then(|| fill(&mut keys.generator, GeneratorName::RoundRobin));
    let bursty = name == Some(GeneratorName::Bursty);
    let default_arrivals = if bursty { Arrivals::Bursts } else { Arrivals::Poisson };
    let mut rate =
        keys.rate_gbps.map(|gbps| Rate::new(gbps.0, fill(&mut keys.arrivals, default_arrivals)));
    let has_bursts = bursty || rate.is_some_and(|rate| rate.arrivals == Arrivals::Bursts);

    let mut own =
        if name.is_some() { vec!["generator", "packets"] } else { vec!["sequence", "repeat"] };
    own.extend(["blocks", "keys", "rate_gbps"]);
    own.extend(rate.map(|_| "arrivals"));
    own.extend(has_bursts.then_some("burst_packets"));
    own.extend((name == Some(GeneratorName::Zipf)).then_some("skew"));
    own.extend((name == Some(GeneratorName::Uneven)).then_some("uneven_degree"));
    let without_rate =
        if rate.is_none() && keys.arrivals.is_some() { " without rate_gbps" } else { "" };
    allow(
        keys,
        &own,
        &format!("this {} workload{without_rate}", name.map_or("sequence", GeneratorName::name)),
    )?;

    let mut burst_packets = Rate::DEFAULT_BURST_PACKETS;
    if has_bursts {
        burst_packets = *keys.burst_packets.get_or_insert(burst_packets);
        rate.iter_mut().for_each(|rate| rate.burst_packets = burst_packets);
    }
    let cores = match name {
        None => Cores::Sequence(keys.sequence.clone().unwrap_or_default()),
        Some(GeneratorName::RoundRobin) => Cores::RoundRobin,
        Some(GeneratorName::Uniform) => Cores::Uniform,
        Some(GeneratorName::Zipf) => Cores::Zipf(keys.skew.get_or_insert(Real(1.0)).0),
        Some(GeneratorName::Bursty) => Cores::Bursty(burst_packets),
        Some(GeneratorName::Uneven) => Cores::Uneven(*keys.uneven_degree.get_or_insert(1)),
    };
    let packets = match &cores {
        Cores::Sequence(sequence) => {
            match length("repeat", &mut keys.repeat, keys.total_blocks, 1)? {
                Some(repeat) if repeat * sequence.len() as u64 > limits::PACKETS => {
                    return Err(Problem::found(
                        "repeat",
                        repeat,
                        format!("at most {} packets in all", limits::PACKETS),
                    ));
                }
                Some(repeat) => repeat * sequence.len() as u64,
                None => u64::MAX,
            }
        }
        _ => packets(keys, chip)?,
    };

    let mut traffic = Traffic::new(cores, packets);
    (traffic.rate, traffic.seed) = (rate, seed);
    traffic.blocks = keys.blocks.and_then(NonZeroU32::new);
    traffic.keys = *keys.keys.get_or_insert(0);
    Generator::new(chip, &traffic)?;
    Ok(traffic)
}

fn tenants(keys: &mut WorkloadSettings, chip: &Chip, seed: u64) -> Result<Recipe, Problem> {
    allow(keys, &["tenants", "packets"], "a workload of tenants")?;
    let packets = packets(keys, chip)?;
    let mut trial = Tenants::new(packets, seed);
    let mut tenants = Vec::new();
    for (place, keys) in keys.tenants.iter_mut().flatten().enumerate() {
        let added = tenant(keys, place, chip)
            .and_then(|tenant| Ok(trial.add(chip, &tenant).map(|()| tenant)?));
        tenants.push(added.map_err(|problem| problem.inside(format!("tenants.{place}")))?);
    }
    Ok(Recipe::Tenants { tenants, packets })
}

fn tenant(keys: &mut TenantSettings, place: usize, chip: &Chip) -> Result<Tenant, Problem> {
    let name = tenant_name(&mut keys.name, place)?;
    let function = tenant_function(chip, &keys.cipher, &mut keys.operation)?;
    keys.cipher.clone_from(&function.cipher);

    let mut rate = Rate::new(keys.rate_gbps.0, fill(&mut keys.arrivals, Arrivals::Poisson));
    if rate.arrivals == Arrivals::Bursts {
        rate.burst_packets = *keys.burst_packets.get_or_insert(rate.burst_packets);
    } else if let Some(packets) = keys.burst_packets {
        return Err(Problem::found("burst_packets", packets, "it only where arrivals is bursts"));
    }
    let mut tenant = Tenant::new(name, function.clone(), rate);
    tenant.blocks = keys.blocks.and_then(NonZeroU32::new);
    tenant.keys = *keys.keys.get_or_insert(0);
    Ok(tenant)
}
