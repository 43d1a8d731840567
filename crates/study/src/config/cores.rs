//! From a group's keys to its cores. Each engine fills in its own defaults.

use std::sync::Arc;

use wbsim_engines::{AesCore, AesParams, ArxCore, ArxParams, PolymulCore, PolymulParams, Program};
use wbsim_hardware::{Core, FixedCore, FtpCore, FtpParams, Operation};

use super::pinned;
use super::problem::Problem;
use super::settings::cores::{
    AesKeys, ArxKeys, CipherKeys, CoreGroup, EngineKeys, FtpKeys, PolymulKeys,
};
use super::values::{Choice, Engine, UnitsBuilt, fill};

/// The cores of one group.
pub(crate) struct Group {
    pub(crate) count: u32,
    pub(crate) engine: Engine,
    /// What each core can be, first what it begins as.
    pub(crate) designs: Vec<Arc<dyn Core>>,
    pub(crate) switch_cycles: u64,
    /// For the area of FTP cores: the parameters of each design, and which units count.
    pub(crate) ftp: Option<(Vec<FtpParams>, UnitsBuilt)>,
    /// Of one polynomial multiplier.
    pub(crate) block_rams: Option<u64>,
    /// What a user of its cycle counts should be told.
    pub(crate) caveat: Option<&'static str>,
}

pub(crate) fn build(keys: &mut CoreGroup) -> Result<Group, Problem> {
    let mut group = Group {
        count: *keys.count.get_or_insert(1),
        engine: keys.engine(),
        designs: Vec::new(),
        switch_cycles: 0,
        ftp: None,
        block_rams: None,
        caveat: None,
    };
    match &mut keys.keys {
        EngineKeys::Ftp(keys) => ftp(keys, &mut group)?,
        EngineKeys::Fixed(keys) => {
            group.designs.push(Arc::new(FixedCore::new(keys.cycles, keys.blocks)?));
        }
        EngineKeys::Aes(keys) => group.designs.push(Arc::new(aes(keys)?)),
        EngineKeys::Arx(keys) => {
            let core = arx(keys)?;
            group.caveat = core.warning();
            group.designs.push(Arc::new(core));
        }
        EngineKeys::Polymul(keys) => {
            let core = polymul(keys)?;
            group.block_rams = Some(core.block_rams());
            group.designs.push(Arc::new(core));
        }
    }
    Ok(group)
}

fn ftp(keys: &mut FtpKeys, group: &mut Group) -> Result<(), Problem> {
    let first = &mut keys.first;
    let chooses_partition = first.nlt_units.is_some() || first.lt_units.is_some();
    let built = fill(
        &mut keys.units_built,
        if chooses_partition { UnitsBuilt::InUse } else { UnitsBuilt::Published },
    );
    let defaults = FtpParams::new(first.cipher.0, Operation::Encrypt);
    let fold_bits = *keys.fold_bits.get_or_insert(defaults.fold_bits);
    let handover = fill(&mut keys.handover, defaults.handover);
    let multiplier = fill(&mut keys.multiplier, defaults.multiplier);

    let mut all_params = Vec::new();
    let mut add = |keys: &mut CipherKeys| -> Result<(), Problem> {
        let mut params =
            FtpParams::new(keys.cipher.0, fill(&mut keys.operation, Operation::Encrypt));
        params.inner_rounds = *keys.inner_rounds.get_or_insert(params.inner_rounds);
        params.outer_rounds = *keys.outer_rounds.get_or_insert(params.outer_rounds);
        params.nlt_units = *keys.nlt_units.get_or_insert(params.nlt_units);
        params.lt_units = *keys.lt_units.get_or_insert(params.lt_units);
        (params.fold_bits, params.handover, params.multiplier) = (fold_bits, handover, multiplier);
        let core = FtpCore::new(&params)?;
        if group.designs.iter().any(|design| design.function() == core.function()) {
            return Err(Problem::found(
                "cipher",
                core.function(),
                "one that the core does not run already",
            ));
        }
        group.designs.push(Arc::new(core));
        all_params.push(params);
        Ok(())
    };

    add(first)?;
    for (place, other) in keys.also_runs.iter_mut().flatten().enumerate() {
        add(other).map_err(|problem| problem.inside(format!("also_runs.{place}")))?;
    }
    group.switch_cycles = match (all_params.len(), keys.switch_cycles) {
        (1, None) => 0,
        (1, Some(cycles)) => {
            return Err(Problem::found("switch_cycles", cycles, "it only beside also_runs"));
        }
        (_, Some(cycles)) => cycles,
        (_, None) => {
            return Err(Problem::new(
                "switch_cycles",
                "also_runs needs this key: no paper gives the cost",
            ));
        }
    };
    group.ftp = Some((all_params, built));
    Ok(())
}

fn aes(keys: &mut AesKeys) -> Result<AesCore, Problem> {
    let mut params = AesParams::default();
    params.decrypt = fill(&mut keys.operation, Operation::Encrypt) == Operation::Decrypt;
    params.mode = fill(&mut keys.mode, params.mode);
    params.pipelined = *keys.pipelined.get_or_insert(params.pipelined);
    params.blocks = *keys.blocks.get_or_insert(params.blocks);
    Ok(AesCore::new(&params)?)
}

fn arx(keys: &mut ArxKeys) -> Result<ArxCore, Problem> {
    let mut params = ArxParams::default();
    params.variant = fill(&mut keys.variant, params.variant);
    params.blocks = *keys.blocks.get_or_insert(params.blocks);
    if let Some((file, text)) =
        pinned::read("program", &mut keys.program, &mut keys.program_sha256)?
    {
        let program = Program::assemble(&text)
            .map_err(|error| Problem::new("program", format!("{file}, {error}")))?;
        (params.word_bits, params.program) = (program.word_bits(), Some(text));
    }
    params.word_bits = *keys.word_bits.get_or_insert(params.word_bits);
    Ok(ArxCore::new(&params)?)
}

fn polymul(keys: &mut PolymulKeys) -> Result<PolymulCore, Problem> {
    let mut params = PolymulParams::default();
    params.degree = *keys.degree.get_or_insert(params.degree);
    params.digit_bits = *keys.digit_bits.get_or_insert(params.digit_bits);
    params.bus_bits = *keys.bus_bits.get_or_insert(params.digit_bits);
    let levels =
        keys.levels.get_or_insert_with(|| params.levels.iter().copied().map(Choice).collect());
    params.levels = levels.iter().map(|level| level.0).collect();
    Ok(PolymulCore::new(&params)?)
}

/// A warning if a group's cipher was overridden while the config spells out another cipher's shape,
/// as a report's config does.
pub(crate) fn kept_from_another_cipher(
    keys: &CoreGroup,
    path: &str,
    is_set: &dyn Fn(&str) -> bool,
) -> Option<String> {
    let is_set = |key: &str| is_set(&format!("{path}.{key}"));
    let EngineKeys::Ftp(FtpKeys { first: keys, .. }) = &keys.keys else { return None };
    let cipher = (is_set("cipher") || is_set("operation")).then_some(keys.cipher.0)?;
    let own =
        FtpParams::new(cipher, keys.operation.map_or(Operation::Encrypt, |operation| operation.0));
    let shape = [
        ("inner_rounds", keys.inner_rounds, own.inner_rounds),
        ("outer_rounds", keys.outer_rounds, own.outer_rounds),
        ("nlt_units", keys.nlt_units, own.nlt_units),
        ("lt_units", keys.lt_units, own.lt_units),
    ];
    let kept = |(key, given, own): (&str, Option<u32>, u32)| {
        given
            .filter(|&given| given != own && !is_set(key))
            .map(|given| format!("{key} {given} (its own: {own})"))
    };
    let kept: Vec<String> = shape.into_iter().filter_map(kept).collect();
    (!kept.is_empty()).then(|| {
        format!(
            "{path} runs {} with the config's {}; set a key to null for the cipher's own",
            cipher.name(),
            kept.join(", ")
        )
    })
}
