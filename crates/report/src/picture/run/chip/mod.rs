//! A lane for each bus and each core, against time.

mod bins;
mod packets;

pub(super) use bins::{bins_each, full_height};
use wbsim_sim::Summary;

use super::Run;
use super::tenants::Tenants;
use crate::picture::axis::TimeAxis;
use crate::picture::canvas::{Area, Canvas, Key};
use crate::picture::lanes::{self, BUS_NAMES, row};
use crate::picture::palette;

/// The legend of a timeline of these runs.
pub(super) fn legend(canvas: &mut Canvas, runs: &[&Summary], tenants: &Tenants) {
    let cores = || runs.iter().flat_map(|run| &run.cores);
    let states = lanes::keys(|state| cores().any(|core| state.cycles_of(core) > 0));
    // The tenants' colours stand in for that of the first state, which is `busy`.
    let states = states.into_iter().skip(tenants.count().min(1));
    let has_buffer = runs.iter().any(|run| run.shared_buffer.is_some());
    let others = states
        .chain([(Key::Block(palette::BUS), "transfer")])
        .chain(has_buffer.then_some((Key::Block(palette::RULE), "slots taken")));
    let busy = tenants.iter().map(|(colour, name)| (Key::Block(colour), format!("busy: {name}")));
    canvas.legend(busy.chain(others.map(|(key, name)| (key, name.to_owned()))));
}

pub(super) struct Lanes<'a> {
    summary: &'a Summary,
    tenants: &'a Tenants,
    axis: TimeAxis,
    input: Area,
    cores: Vec<Area>,
    /// With its slots.
    shared_buffer: Option<(Area, f64)>,
    output: Area,
}

impl<'a> Lanes<'a> {
    pub(super) fn new(
        canvas: &mut Canvas,
        run: &Run<'a>,
        tenants: &'a Tenants,
        axis: &TimeAxis,
        cores_per_lane: usize,
        height: f64,
    ) -> Self {
        let apart = (height / 4.0).round();
        let input = row(canvas, BUS_NAMES[0], axis.across, height);
        canvas.y += apart;
        let names = run.lane_names(cores_per_lane);
        let cores = names.iter().map(|name| row(canvas, name, axis.across, height)).collect();
        canvas.y += apart;
        let shared_buffer = run
            .shared_lane_name()
            .map(|name| (row(canvas, &name, axis.across, height), run.shared_slots as f64));
        let output = row(canvas, BUS_NAMES[1], axis.across, height);
        let (summary, axis) = (run.summary, axis.clone());
        Self { summary, tenants, axis, input, cores, shared_buffer, output }
    }
}
