//! A chip that is known to be valid: cores behind a scheduler.

use std::num::NonZeroU32;
use std::sync::Arc;

use wbsim_hardware::{Core, Function, ParameterError};

use crate::scheduler::{positive, within};
use crate::{Error, FunctionId, Link, Packet, Scheduler, limits};

/// Collects the parts of a [`Chip`].
#[must_use]
pub struct ChipBuilder {
    clock_mhz: f64,
    scheduler: Scheduler,
    link: Option<Link>,
    groups: Vec<Group>,
}

struct Group {
    count: usize,
    designs: Vec<Arc<dyn Core>>,
    switch_cycles: u64,
    key_slots: u32,
}

impl ChipBuilder {
    /// Adds `count` equal cores. Cores are numbered from 0 in the order added.
    pub fn cores(self, count: usize, design: Arc<dyn Core>) -> Self {
        self.switching_cores(count, vec![design], 0)
    }

    /// Adds cores that begin as the first design, and take `switch_cycles` to become another.
    pub fn switching_cores(
        mut self,
        count: usize,
        designs: Vec<Arc<dyn Core>>,
        switch_cycles: u64,
    ) -> Self {
        self.groups.push(Group { count, designs, switch_cycles, key_slots: 1 });
        self
    }

    /// Lets each of the cores that were added last hold this many keys, in place of one.
    pub fn key_slots(mut self, slots: u32) -> Self {
        if let Some(group) = self.groups.last_mut() {
            group.key_slots = slots;
        }
        self
    }

    /// Replaces the default scheduler.
    pub fn scheduler(self, scheduler: Scheduler) -> Self {
        Self { scheduler, ..self }
    }

    /// Puts a link between the host and the chip.
    pub fn link(self, link: Link) -> Self {
        Self { link: Some(link), ..self }
    }

    /// Checks the parts.
    pub fn build(self) -> Result<Chip, ParameterError> {
        positive("clock_mhz", self.clock_mhz)?;
        self.scheduler.check()?;
        self.link.as_ref().map_or(Ok(()), Link::check)?;
        let total = self.groups.iter().fold(0usize, |sum, group| sum.saturating_add(group.count));
        if !(1..=limits::CORES).contains(&total) {
            let expected = format!("1 to {} cores in all", limits::CORES);
            return Err(ParameterError::new("cores", total, expected));
        }
        let mut chip = Chip {
            clock_mhz: self.clock_mhz,
            scheduler: self.scheduler,
            link: self.link,
            kinds: Vec::new(),
            kind_of: Vec::with_capacity(total),
            functions: Vec::new(),
        };
        for group in self.groups {
            chip.add(group)?;
        }
        Ok(chip)
    }
}

/// Cores behind a dispatcher and a recycler.
#[derive(Clone)]
pub struct Chip {
    clock_mhz: f64,
    pub(crate) scheduler: Scheduler,
    pub(crate) link: Option<Link>,
    kinds: Vec<Kind>,
    kind_of: Vec<usize>,
    functions: Vec<Pool>,
}

/// What the cores of one group share.
#[derive(Clone)]
pub(crate) struct Kind {
    pub(crate) modes: Vec<Mode>,
    pub(crate) switch_cycles: u64,
    pub(crate) key_slots: u32,
}

/// One design that a core can be.
#[derive(Clone)]
pub(crate) struct Mode {
    pub(crate) design: Arc<dyn Core>,
    pub(crate) function: FunctionId,
    pub(crate) full_batch: Timing,
    /// Of 1 block and up, for as many sizes as are worth keeping.
    batches: Vec<Timing>,
}

/// The cores that have one function.
#[derive(Clone)]
pub(crate) struct Pool {
    pub(crate) function: Function,
    /// Lowest number first.
    pub(crate) cores: Vec<u32>,
    /// The largest packet that all of them take.
    pub(crate) smallest_batch: u32,
    /// The payload of one block, on the first of them.
    pub(crate) block_bits: u64,
    /// Whether any of them [chains its blocks](Core::chains_blocks).
    pub(crate) chains_blocks: bool,
}

/// A checked [`Cost`](wbsim_hardware::Cost), with the buses' share worked out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Timing {
    pub(crate) blocks: u32,
    pub(crate) key_setup: u64,
    pub(crate) staging: u64,
    pub(crate) run: u64,
    pub(crate) beats_in: u64,
    pub(crate) beats_out: u64,
    pub(crate) input_bits: u64,
    pub(crate) output_bits: u64,
    pub(crate) payload_bits: u64,
}

impl Chip {
    /// Begins a chip with the default scheduler, no link and no cores yet.
    pub fn builder(clock_mhz: f64) -> ChipBuilder {
        ChipBuilder { clock_mhz, scheduler: Scheduler::default(), link: None, groups: Vec::new() }
    }

    /// The clock.
    pub fn clock_mhz(&self) -> f64 {
        self.clock_mhz
    }

    /// The scheduler's settings.
    pub fn scheduler(&self) -> &Scheduler {
        &self.scheduler
    }

    /// The link to the host, if one is modelled.
    pub fn link(&self) -> Option<&Link> {
        self.link.as_ref()
    }

    /// The number of cores.
    #[inline]
    pub fn core_count(&self) -> usize {
        self.kind_of.len()
    }

    /// The designs that a core can be, first the one that it begins as. None past the last core.
    pub fn designs(&self, core: usize) -> impl Iterator<Item = &dyn Core> {
        let modes = self.kind_of.get(core).map_or(&[][..], |&kind| &self.kinds[kind].modes);
        modes.iter().map(|mode| &*mode.design)
    }

    /// Every function that some core has.
    pub fn functions(&self) -> impl Iterator<Item = &Function> {
        self.functions.iter().map(|pool| &pool.function)
    }

    /// The number by which packets ask for a function, if some core has it.
    pub fn function_id(&self, function: &Function) -> Option<FunctionId> {
        self.functions().position(|known| known == function).map(|index| FunctionId(index as u16))
    }

    /// The function that a number stands for on this chip.
    pub fn function(&self, id: FunctionId) -> Option<&Function> {
        self.functions.get(id.index()).map(|pool| &pool.function)
    }

    /// The blocks of a core's full batch in a function (by default its first), if it has that.
    #[inline]
    pub fn batch_blocks(&self, core: usize, function: Option<FunctionId>) -> Option<u32> {
        let kind = &self.kinds[*self.kind_of.get(core)?];
        Some(kind.modes[kind.mode(function)?].full_batch.blocks)
    }

    #[inline]
    pub(crate) fn kind(&self, core: usize) -> &Kind {
        &self.kinds[self.kind_of[core]]
    }

    /// How many keys a core holds, if the chip has that core.
    pub fn key_slots(&self, core: usize) -> Option<u32> {
        self.kind_of.get(core).map(|&kind| self.kinds[kind].key_slots)
    }

    /// The whole cycles that cover a time.
    pub fn cycles_in(&self, microseconds: f64) -> u64 {
        // 0.1 times 800 comes out just above 80, and must not become 81.
        (microseconds * self.clock_mhz * (1.0 - 4.0 * f64::EPSILON)).ceil() as u64
    }

    /// Whether two chips have the same settings, and cores with the same functions and costs.
    pub fn is_like(&self, other: &Self) -> bool {
        let same_modes = |a: &Mode, b: &Mode| {
            (a.function, a.full_batch, &a.batches) == (b.function, b.full_batch, &b.batches)
        };
        let same_cores = |core: usize| {
            let (a, b) = (self.kind(core), other.kind(core));
            (a.switch_cycles, a.key_slots, a.modes.len())
                == (b.switch_cycles, b.key_slots, b.modes.len())
                && a.modes.iter().zip(&b.modes).all(|(a, b)| same_modes(a, b))
        };
        (self.clock_mhz, self.scheduler, self.link, self.core_count())
            == (other.clock_mhz, other.scheduler, other.link, other.core_count())
            && self.functions().eq(other.functions())
            && (0..self.core_count()).all(same_cores)
    }

    /// By [`FunctionId`].
    #[inline]
    pub(crate) fn pools(&self) -> &[Pool] {
        &self.functions
    }

    pub(crate) fn link_latency(&self) -> u64 {
        self.link.map_or(0, |link| self.cycles_in(link.latency_ns / 1e3))
    }

    /// Fills in what a packet costs on one design.
    #[inline(always)]
    pub(crate) fn fit(
        &self,
        packet: &Packet,
        mode: &Mode,
        timing: &mut Timing,
    ) -> Result<(), Error> {
        let blocks = packet.blocks.map_or(mode.full_batch.blocks, NonZeroU32::get);
        match mode.batches.get(blocks as usize - 1) {
            Some(known) => *timing = *known,
            None => *timing = self.large_batch(mode, blocks, packet.number)?,
        }
        Ok(())
    }

    /// The cost of a packet that may have no core yet: then on the first that has its function.
    #[inline(always)]
    pub(crate) fn fit_anywhere(&self, packet: &Packet) -> Result<Timing, Error> {
        let first_of_pool = || Some(self.functions[packet.function?.index()].cores[0]);
        let core = packet.core.or_else(first_of_pool).unwrap_or(0) as usize;
        let (kind, mut timing) = (self.kind(core), Timing::default());
        let place = kind
            .mode(packet.function)
            .ok_or_else(|| Error::no_such_function(packet.number, core))?;
        self.fit(packet, &kind.modes[place], &mut timing)?;
        Ok(timing)
    }

    #[inline(never)]
    fn large_batch(&self, mode: &Mode, blocks: u32, packet: u64) -> Result<Timing, Error> {
        match mode.full_batch.blocks {
            full if blocks == full => Ok(mode.full_batch),
            full if blocks < full => Ok(self.timing(&*mode.design, blocks)?),
            full => Err(Error::in_packet(
                packet,
                format!("found {blocks} blocks, expected 1 to {full}"),
            )),
        }
    }

    /// Gbit/s of `bits` in `cycles`.
    pub(crate) fn gbps(&self, bits: f64, cycles: f64) -> f64 {
        bits * self.clock_mhz / (cycles * 1e3)
    }

    fn timing(&self, design: &dyn Core, blocks: u32) -> Result<Timing, ParameterError> {
        let cost = design.cost(blocks);
        let beats = |bits: u64| bits.div_ceil(u64::from(self.scheduler.bus_bits)).max(1);
        within("run_cycles", cost.run_cycles, 1..=limits::STEP_CYCLES)?;
        within("staging_cycles", cost.staging_cycles, 1..=cost.run_cycles)?;
        within("setup_cycles", cost.setup_cycles, 0..=limits::STEP_CYCLES)?;
        within("input_bits", cost.input_bits, 0..=limits::STEP_CYCLES)?;
        within("output_bits", cost.output_bits, 0..=limits::STEP_CYCLES)?;
        within("payload_bits", cost.payload_bits, u64::from(blocks)..=limits::STEP_CYCLES)?;
        Ok(Timing {
            blocks,
            key_setup: cost.setup_cycles,
            staging: cost.staging_cycles,
            run: cost.run_cycles,
            beats_in: beats(cost.input_bits),
            beats_out: beats(cost.output_bits),
            input_bits: cost.input_bits,
            output_bits: cost.output_bits,
            payload_bits: cost.payload_bits,
        })
    }

    fn add(&mut self, group: Group) -> Result<(), ParameterError> {
        within("count", group.count, 1..=limits::CORES)?;
        within("designs", group.designs.len(), 1..=usize::from(u8::MAX))?;
        within("switch_cycles", group.switch_cycles, 0..=limits::STEP_CYCLES)?;
        within("key_slots", group.key_slots, 1..=limits::KEY_SLOTS)?;
        let first = self.core_count() as u32;
        let mut modes: Vec<Mode> = Vec::new();
        for design in group.designs {
            within("batch_blocks", design.batch_blocks(), 1..=u32::MAX)?;
            let full_batch = self.timing(&*design, design.batch_blocks())?;
            let function = self.register(design.function())?;
            if modes.iter().any(|mode| mode.function == function) {
                let found = format!("{} twice in one core", design.function());
                return Err(ParameterError::new("also_runs", found, "different functions"));
            }
            let sizes = (1..=full_batch.blocks).take(16);
            let batches: Vec<Timing> =
                sizes.map(|blocks| self.timing(&*design, blocks)).collect::<Result<_, _>>()?;
            let pool = &mut self.functions[function.index()];
            if pool.cores.is_empty() {
                pool.block_bits = batches[0].payload_bits;
            }
            pool.chains_blocks |= design.chains_blocks();
            pool.cores.extend(first..first + group.count as u32);
            pool.smallest_batch = pool.smallest_batch.min(full_batch.blocks);
            modes.push(Mode { design, function, full_batch, batches });
        }
        self.kind_of.extend(std::iter::repeat_n(self.kinds.len(), group.count));
        self.kinds.push(Kind {
            modes,
            switch_cycles: group.switch_cycles,
            key_slots: group.key_slots,
        });
        Ok(())
    }

    fn register(&mut self, function: Function) -> Result<FunctionId, ParameterError> {
        if let Some(id) = self.function_id(&function) {
            return Ok(id);
        }
        within("functions", self.functions.len(), 0..=usize::from(u16::MAX))?;
        self.functions.push(Pool {
            function,
            cores: Vec::new(),
            smallest_batch: u32::MAX,
            block_bits: 0,
            chains_blocks: false,
        });
        Ok(FunctionId(self.functions.len() as u16 - 1))
    }
}

impl Kind {
    /// The place of a function among the modes; without a function, the first.
    #[inline]
    pub(crate) fn mode(&self, function: Option<FunctionId>) -> Option<usize> {
        match function {
            None => Some(0),
            Some(function) => self.modes.iter().position(|mode| mode.function == function),
        }
    }
}

impl Pool {
    /// What would do in place of a request of so many bytes, if that is too large.
    pub(crate) fn refusal_of(&self, bytes: u64) -> Option<String> {
        let one_packet = u64::from(self.smallest_batch).saturating_mul(self.block_bits) / 8;
        if self.chains_blocks && bytes > one_packet {
            return Some(format!(
                "at most {one_packet}, which is one packet: the cores encrypt in CBC, where each \
                 packet needs the result of the one before it"
            ));
        }
        (bytes > limits::REQUEST_BYTES).then(|| format!("at most {}", limits::REQUEST_BYTES))
    }
}
