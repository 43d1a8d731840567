//! One run: a chip, a workload, and who is watching.

use crate::entrance::Entrance;
use crate::intake::Intake;
use crate::observer::Audience;
use crate::placement::{Placement, Policy};
use crate::stats::Statistics;
use crate::workload::Workload;
use crate::{Chip, Data, Error, Observer, Summary, cycle, event};

/// How closely the hardware is modelled. All give the same times.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fidelity {
    /// Jumps from packet to packet.
    #[default]
    Event,
    /// Steps every state machine in every cycle.
    Cycle,
    /// Also carries data through the modelled units, and checks every block that leaves.
    Datapath,
}

impl Fidelity {
    /// Every value.
    pub const ALL: &[Self] = &[Self::Event, Self::Cycle, Self::Datapath];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Event => "event",
            Self::Cycle => "cycle",
            Self::Datapath => "datapath",
        }
    }
}

/// A run being set up. It takes one thread, and the same inputs always give the same result.
#[must_use]
pub struct Simulation<'a> {
    chip: &'a Chip,
    fidelity: Fidelity,
    warmup_packets: u64,
    placement: Option<Box<dyn Placement + 'a>>,
    observers: Vec<&'a mut dyn Observer>,
    data: Data<'a>,
}

impl<'a> Simulation<'a> {
    /// A run at `event` fidelity, with no warm-up and least-loaded placement.
    pub fn new(chip: &'a Chip) -> Self {
        Self {
            chip,
            fidelity: Fidelity::default(),
            warmup_packets: 0,
            placement: None,
            observers: Vec::new(),
            data: Data::seeded(1),
        }
    }

    /// Chooses the model.
    pub fn fidelity(self, fidelity: Fidelity) -> Self {
        Self { fidelity, ..self }
    }

    /// Leaves the first packets that leave the chip out of throughput, utilization and latency.
    pub fn warmup_packets(self, warmup_packets: u64) -> Self {
        Self { warmup_packets, ..self }
    }

    /// Chooses the cores of packets that name none.
    pub fn placement(self, placement: Box<dyn Placement + 'a>) -> Self {
        Self { placement: Some(placement), ..self }
    }

    /// Attaches an observer.
    pub fn observer(mut self, observer: &'a mut dyn Observer) -> Self {
        self.observers.push(observer);
        self
    }

    /// Says where keys and data come from at `datapath` fidelity.
    pub fn data(self, data: Data<'a>) -> Self {
        Self { data, ..self }
    }

    /// Runs until the last packet has left.
    pub fn run(self, workload: &mut dyn Workload) -> Result<Summary, Error> {
        let chip = self.chip;
        let placement = (!workload.names_cores())
            .then(|| self.placement.unwrap_or_else(|| Policy::LeastLoaded.build()));
        let entrance = Entrance::new(chip, placement);
        let mut audience =
            Audience::new(Statistics::new(chip, self.warmup_packets), self.observers);
        let intake = Intake::new(workload, chip.scheduler.rebalance_window);

        let verified_blocks = if self.fidelity == Fidelity::Event && !audience.watches_cycles() {
            event::run(chip, intake, entrance, &mut audience)?;
            None
        } else {
            let data = (self.fidelity == Fidelity::Datapath).then_some(self.data);
            cycle::run(chip, intake, entrance, &mut audience, data)?
        };
        audience.statistics.summary(workload.tenants(), verified_blocks)
    }
}
