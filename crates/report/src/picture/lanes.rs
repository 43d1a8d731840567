//! A lane for each bus and each core, against time.

use std::ops::Range;

use wbsim_sim::{Record, Summary};

use crate::numbers::{counted, grouped};
use crate::picture::axis::TimeAxis;
use crate::picture::canvas::{Area, Canvas, Key, LEFT, RIGHT};
use crate::picture::{font, palette};
use crate::timeline::bins::Bins;
use crate::timeline::spans::{self, State};

const BUS_NAMES: [&str; 2] = ["input bus", "output bus"];

/// The room for time beside rows of these names.
pub(super) fn beside<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> (f64, f64) {
    let widest = font::BODY.widest(names).max(font::BODY.widest(BUS_NAMES));
    (LEFT + 10.0 + widest.min(220.0), RIGHT - 8.0)
}

/// The height of each of `count` rows, so that they fill about a page.
pub(super) fn row_height(count: usize) -> f64 {
    (640.0 / count as f64).clamp(11.0, 28.0).round()
}

/// The bins that each of `lanes` may have; more could take a file past 2 MB.
pub(super) fn bins_each(lanes: usize) -> usize {
    (64 * 192 / lanes.max(1)).max(2)
}

/// Takes a named row of the colour of idleness, and a gap under it.
pub(super) fn row(canvas: &mut Canvas, name: &str, across: (f64, f64), height: f64) -> Area {
    let row = canvas.take(across, height);
    canvas.y += (height / 6.0).round().min(4.0);
    canvas.block(row, palette::IDLE);
    canvas.name_row(name, row);
    row
}

/// The legend of the states. Setup and draining, which few chips have, show only where they occur.
pub(super) fn keys(occurs: impl Fn(State) -> bool) -> Vec<(Key, &'static str)> {
    let label = |state| match state {
        State::Busy => "busy",
        State::Setup => "setup (key or cipher)",
        State::Blocked => "blocked (result waits)",
        State::Draining => "draining (result on the bus)",
    };
    let shown = |&state: &State| matches!(state, State::Busy | State::Blocked) || occurs(state);
    let states = State::ALL.into_iter().filter(shown);
    let states = states.map(|state| (Key::Block(palette::of_state(state)), label(state)));
    states.chain([(Key::Block(palette::IDLE), "idle")]).collect()
}

/// The legend of a timeline of these runs.
pub(super) fn legend(canvas: &mut Canvas, runs: &[&Summary]) {
    let mut keys =
        keys(|state| runs.iter().flat_map(|run| &run.cores).any(|core| state.cycles_of(core) > 0));
    keys.push((Key::Block(palette::BUS), "transfer"));
    canvas.legend(keys);
}

pub(super) struct Lanes {
    axis: TimeAxis,
    input: Area,
    cores: Vec<Area>,
    output: Area,
}

impl Lanes {
    pub(super) fn new(canvas: &mut Canvas, axis: &TimeAxis, names: &[String], height: f64) -> Self {
        let apart = (height / 4.0).round();
        let input = row(canvas, BUS_NAMES[0], axis.across, height);
        canvas.y += apart;
        let cores = names.iter().map(|name| row(canvas, name, axis.across, height)).collect();
        canvas.y += apart;
        let output = row(canvas, BUS_NAMES[1], axis.across, height);
        Self { axis: axis.clone(), input, cores, output }
    }

    /// Draws every packet, with its number where there is room.
    pub(super) fn draw_packets(&self, canvas: &mut Canvas, packets: &[Record], run: &Summary) {
        let part =
            |record: &Record, cycles| self.axis.part(self.cores[record.core as usize], &cycles);
        let mut others = Vec::new();
        for record in packets {
            for (state, cycles) in spans::on_core(record) {
                let Some(area) = part(record, cycles) else { continue };
                if state != State::Busy {
                    others.push((area, palette::of_state(state)));
                    continue;
                }
                // One idle cycle between batches is often too thin to see.
                let parted = area.width() > 4.0 && record.start > self.axis.cycles.start;
                let area = area.between(area.left + if parted { 1.0 } else { 0.0 }, area.right);
                canvas.labelled_block(area, palette::of_state(state), &record.packet.to_string());
            }
        }
        // Last, so that no batch covers a short one.
        others.into_iter().for_each(|(area, colour)| canvas.block(area, colour));
        self.draw_bus(canvas, self.input, packets, spans::on_input_bus);
        self.draw_bus(canvas, self.output, packets, spans::on_output_bus);

        for record in packets {
            let areas = [
                self.axis.part(self.input, &spans::on_input_bus(record)),
                part(record, record.setup..record.released),
                self.axis.part(self.output, &spans::on_output_bus(record)),
            ];
            let areas = areas.into_iter().flatten();
            let areas = areas.map(|area| area.between(area.left, area.right.max(area.left + 2.0)));
            canvas.hover(times(record, run), areas.collect());
        }
    }

    /// Transfers too thin for their numbers get them alongside, a burst at a time.
    fn draw_bus(
        &self,
        canvas: &mut Canvas,
        lane: Area,
        packets: &[Record],
        cycles: fn(&Record) -> Range<u64>,
    ) {
        let transfer =
            |record: &Record| Some((self.axis.part(lane, &cycles(record))?, record.packet));
        let mut transfers: Vec<(Area, u64)> = packets.iter().filter_map(transfer).collect();
        transfers.sort_by(|a, b| a.0.left.total_cmp(&b.0.left));
        let mut numbered = Vec::new();
        for &(area, packet) in &transfers {
            let gap = if area.width() > 4.0 {
                1.0
            } else if area.width() > 2.0 {
                0.5
            } else {
                0.0
            };
            let drawn = area.between(area.left, area.right - gap);
            numbered.push(canvas.labelled_block(drawn, palette::BUS, &packet.to_string()));
        }

        let style = font::SMALL.sized((lane.height() - 2.0).min(11.0));
        let bursts: Vec<&[(Area, u64)]> =
            transfers.chunk_by(|a, b| b.0.left - a.0.right < 14.0).collect();
        let (mut taken, mut numbered) = (lane.left, numbered.into_iter());
        for (place, burst) in bursts.iter().enumerate() {
            let (left, right) = (burst[0].0.left, burst[burst.len() - 1].0.right);
            let next = bursts.get(place + 1).map_or(lane.right, |next| next[0].0.left);
            let label = listed(burst.iter().map(|transfer| transfer.1));
            let (needed, y) = (style.width(&label) + 3.0, lane.centre().1 + 1.0);
            let unnumbered =
                numbered.by_ref().take(burst.len()).filter(|&inside| inside).count() == 0;
            let room_before = left - taken;
            taken = right;
            // A label nearer to another burst than to its own would mislead.
            if unnumbered && next - right >= needed + 6.0 {
                canvas.text(&label, (right + 3.0, y), style);
                taken += needed;
            } else if unnumbered && place + 1 == bursts.len() && room_before >= needed + 12.0 {
                canvas.text(&label, (left - 3.0, y), style.right());
            }
        }
    }

    /// Draws each bin as a stack, whose heights are the shares of its cycles.
    pub(super) fn draw_bins(&self, canvas: &mut Canvas, bins: &Bins, cores: usize) {
        let mut stack = |lane: Area, units: usize, cycles: &dyn Fn(usize) -> f64, colour| {
            let tops = bins.spans().enumerate().map(|(bin, span)| {
                let share = cycles(bin) / ((span.end - span.start) as f64 * units as f64);
                (self.axis.x(span.start), lane.bottom - share.min(1.0) * lane.height())
            });
            canvas.columns(lane.bottom, tops.collect(), lane.right, colour);
        };
        stack(self.input, 1, &|bin| bins.input_bus_cycles[bin] as f64, palette::BUS);
        stack(self.output, 1, &|bin| bins.output_bus_cycles[bin] as f64, palette::BUS);
        for (place, (lane, &area)) in bins.lanes.iter().zip(&self.cores).enumerate() {
            let members = bins.cores_per_lane.min(cores - place * bins.cores_per_lane);
            // The tallest first: each state is drawn up from the base, and the next covers its foot.
            for (level, &state) in State::ALL.iter().enumerate().rev() {
                if lane.cycles(state).iter().any(|&cycles| cycles > 0) {
                    let sum = |bin: usize| {
                        State::ALL[..=level].iter().map(|&s| lane.cycles(s)[bin] as f64).sum()
                    };
                    stack(area, members, &sum, palette::of_state(state));
                }
            }
        }
    }
}

/// Packet numbers, with runs shortened: `0–3, 6`.
fn listed(numbers: impl Iterator<Item = u64>) -> String {
    let numbers: Vec<u64> = numbers.collect();
    let runs = numbers.chunk_by(|a, b| a.checked_add(1) == Some(*b)).map(|run| match run {
        [first, .., last] => format!("{first}–{last}"),
        _ => run[0].to_string(),
    });
    runs.collect::<Vec<_>>().join(", ")
}

fn times(record: &Record, run: &Summary) -> Vec<String> {
    let blocks = counted(record.blocks.into(), "block");
    let mut lines = vec![format!("Packet {}: core {}, {blocks}", record.packet, record.core)];
    let tenant = record.tenant.and_then(|id| run.tenants.get(usize::from(id)));
    lines.extend(tenant.map(|tenant| format!("tenant {}", tenant.name)));
    let times = [
        ("arrival", record.arrival, true),
        ("accept", record.accept, true),
        ("setup", record.setup, record.setup < record.start),
        ("start", record.start, true),
        ("finish", record.finish, true),
        ("retired", record.retired, true),
        ("delivered", record.delivered, record.delivered > record.retired),
    ];
    let times = times.into_iter().filter(|time| time.2);
    lines.extend(times.map(|(name, cycle, _)| format!("{name} {}", grouped(cycle))));
    let blocked = record.unblocked() - record.finish;
    lines.extend((blocked > 0).then(|| format!("blocked for {}", counted(blocked, "cycle"))));
    lines.push(format!("latency {}", counted(record.delivered - record.arrival, "cycle")));
    lines
}
