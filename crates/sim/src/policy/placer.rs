//! Gives each packet its core and its cost, and keeps what placement may know of the cores.

use std::num::{NonZeroU32, NonZeroU64};

use super::keys::Keys;
use super::placement::{Candidates, CoreView, Placement, core_of_rank, rank};
use crate::job::{Job, Picked, owner};
use crate::tournament::Tournament;
use crate::{Chip, Error, FunctionId, Packet};

pub(crate) struct Placer<'a> {
    chip: &'a Chip,
    policy: Option<Box<dyn Placement + 'a>>,
    cores: Vec<CoreState>,
    keys: Keys,
    /// These two are kept only for a policy. Each function has its own ranking of its cores.
    views: Vec<CoreView>,
    rankings: Vec<Tournament<u64>>,
    placed: u64,
    open_cores: Vec<u32>,
}

#[derive(Clone, Default)]
struct CoreState {
    /// The design that it will be set to once it has run its packets.
    mode: usize,
    last_owner: Option<u16>,
    /// Its place in the ranking of each function that it has.
    ranked_at: Box<[(FunctionId, u32)]>,
}

impl<'a> Placer<'a> {
    pub(crate) fn new(chip: &'a Chip, policy: Option<Box<dyn Placement + 'a>>) -> Self {
        let mut cores = vec![CoreState::default(); chip.core_count()];
        let (mut views, mut rankings) = (Vec::new(), Vec::new());
        if policy.is_some() {
            for (core, state) in cores.iter_mut().enumerate() {
                let functions = chip.kind(core).modes.iter().map(|mode| mode.function);
                let place = |function: FunctionId| {
                    let pool = &chip.pools()[function.index()].cores;
                    (function, pool.partition_point(|&other| (other as usize) < core) as u32)
                };
                state.ranked_at = functions.map(place).collect();
                views.push(CoreView::idle(core, state.ranked_at[0].0));
            }
            for (function, pool) in (0..=u16::MAX).map(FunctionId).zip(chip.pools()) {
                let ranks =
                    pool.cores.iter().map(|&core| rank(&views[core as usize], Some(function)));
                rankings.push(Tournament::new(ranks, u64::MAX));
            }
        }
        let keys = Keys::new(chip);
        Self { chip, policy, cores, keys, views, rankings, placed: 0, open_cores: Vec::new() }
    }

    /// Whether [`finished`](Self::finished) matters.
    #[inline]
    pub(crate) fn has_policy(&self) -> bool {
        self.policy.is_some()
    }

    /// A core has finished a batch.
    #[inline(always)]
    pub(crate) fn finished(&mut self, core: usize) {
        if let Some(view) = self.views.get_mut(core) {
            view.unfinished -= 1;
            self.rerank(core);
        }
    }

    #[inline(always)]
    fn rerank(&mut self, core: usize) {
        for &(function, place) in &self.cores[core].ranked_at {
            let rank = rank(&self.views[core], Some(function));
            self.rankings[function.index()].set(place as usize, rank);
        }
    }

    /// The least of `figure` over the cores that a packet may go to.
    #[inline]
    pub(crate) fn least_over_cores(&self, packet: &Packet, figure: impl Fn(usize) -> u64) -> u64 {
        match self.only_core(packet) {
            Some(core) => figure(core),
            None => {
                self.pool(packet).iter().map(|&core| figure(core as usize)).fold(u64::MAX, u64::min)
            }
        }
    }

    fn only_core(&self, packet: &Packet) -> Option<usize> {
        let bound = || self.policy.as_ref()?.bound_core(packet);
        packet.core.map(|core| core as usize).or_else(|| {
            bound().filter(|&core| self.chip.batch_blocks(core, packet.function).is_some())
        })
    }

    #[inline(always)]
    fn pool(&self, packet: &Packet) -> &'a [u32] {
        packet.function.map_or(&[], |function| &self.chip.pools()[function.index()].cores)
    }

    /// Completes a job whose packet has been picked, choosing among all the cores of its function.
    #[inline(always)]
    pub(crate) fn place(&mut self, job: &mut Job, now: u64) -> Result<(), Error> {
        let core = match job.picked.packet.core {
            Some(core) => core as usize,
            None => self.ask_policy(&job.picked.packet, now, false)?,
        };
        self.assign(job, core)
    }

    /// The same for late binding: among the cores that can take it now, of which there is one.
    #[inline(never)]
    pub(crate) fn place_late(
        &mut self,
        job: &mut Job,
        now: u64,
        is_open: impl Fn(usize) -> bool,
    ) -> Result<(), Error> {
        let packet = &job.picked.packet;
        let core = match self.only_core(packet) {
            Some(core) if packet.core.is_some() => core,
            only => {
                let bound = only.map(|core| [core as u32]);
                let cores = bound.as_ref().map_or(self.pool(packet), |core| &core[..]);
                // Written without a branch, since which cores are open cannot be guessed.
                self.open_cores.resize(cores.len(), 0);
                let mut open = 0;
                for &core in cores {
                    self.open_cores[open] = core;
                    open += usize::from(is_open(core as usize));
                }
                self.open_cores.truncate(open);
                self.ask_policy(packet, now, true)?
            }
        };
        self.assign(job, core)
    }

    #[inline(always)]
    fn ask_policy(&mut self, packet: &Packet, now: u64, only_open: bool) -> Result<usize, Error> {
        let pool = self.pool(packet);
        let (Some(policy), Some(function)) = (&mut self.policy, packet.function) else {
            return Err(Error::in_packet(packet.number, "names no core, and nothing places it"));
        };
        let cores = if only_open { &self.open_cores } else { pool };
        let least_loaded = (cores.len() == pool.len())
            .then(|| core_of_rank(self.rankings[function.index()].least()));
        let candidates =
            Candidates { now, cores, views: &self.views, keys: &self.keys, least_loaded };
        let core = policy.place(packet, &candidates);
        let is_candidate = if only_open {
            cores.iter().fold(false, |found, &open| found | (open as usize == core))
        } else {
            self.cores
                .get(core)
                .is_some_and(|state| state.ranked_at.iter().any(|at| at.0 == function))
        };
        if is_candidate { Ok(core) } else { Err(not_a_candidate(core, packet.number, now)) }
    }

    #[inline(always)]
    fn assign(&mut self, job: &mut Job, core: usize) -> Result<(), Error> {
        let Job { picked: Picked { packet, request_bytes, .. }, timing, .. } = job;
        let mode = self.chip.fit(packet, core, timing)?;
        (packet.core, packet.blocks) = (Some(core as u32), NonZeroU32::new(timing.blocks));
        if *request_bytes == 0 {
            *request_bytes = timing.payload_bits.div_ceil(8);
        }
        let state = &mut self.cores[core];
        let behind = state.last_owner.replace(owner(packet.tenant) as u16);
        let mut setup = 0;
        if std::mem::replace(&mut state.mode, mode) != mode {
            self.keys.forget(core);
            setup = self.chip.kind(core).switch_cycles;
        }
        let new_key = packet.key.is_some_and(|key| self.keys.use_key(core, key));
        setup += u64::from(new_key) * timing.key_setup;
        if let Some(view) = self.views.get_mut(core) {
            view.key = self.keys.latest(core);
            view.function = self.cores[core].ranked_at[mode].0;
            view.unfinished += 1;
            view.last_used = Some(self.placed);
            self.placed += 1;
            self.rerank(core);
        }
        (job.core, job.mode, job.setup, job.behind) = (core, mode, setup, behind);
        (job.new_key, job.held_keys) = (new_key, self.keys.count(core));
        Ok(())
    }

    /// Appends what decides the cores and costs of further packets like this one, but for the order
    /// of last use. False if the policy does not say what it remembers.
    pub(crate) fn describe(&self, packet: &Packet, state: &mut Vec<u64>) -> bool {
        for (core, own) in self.cores.iter().enumerate() {
            state.extend([own.mode as u64, self.keys.latest(core).map_or(0, NonZeroU64::get)]);
        }
        state.extend(self.views.iter().map(|view| u64::from(view.unfinished)));
        let memory = self.policy.as_ref().map_or(Some(0), |policy| policy.memory(packet));
        state.extend(memory);
        memory.is_some()
    }

    /// For each core, how many packets ago the policy last gave it one, counting from 1.
    pub(crate) fn ages(&self) -> impl Iterator<Item = u64> {
        self.views.iter().map(|view| view.last_used.map_or(u64::MAX, |turn| self.placed - turn))
    }

    /// As if the last `period` placements had been made again, `times` over.
    pub(crate) fn repeat(&mut self, period: u64, times: u64) {
        for core in 0..self.views.len() {
            if let Some(turn) = &mut self.views[core].last_used
                && self.placed - *turn <= period
            {
                *turn += period * times;
                self.rerank(core);
            }
        }
        self.placed += period * times;
    }
}

#[cold]
fn not_a_candidate(core: usize, packet: u64, now: u64) -> Error {
    Error::Contract(format!(
        "placement chose core {core} for packet {packet} in cycle {now}: not a candidate"
    ))
}
