//! A lane for each bus and each core, against time.

use std::ops::Range;

use wbsim_sim::{Record, Summary};

use crate::numbers::{counted, grouped, percent};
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
                    // Beside a thin batch, the thinnest line would overstate a short wait.
                    let batch = self.axis.x(record.finish) - self.axis.x(record.start);
                    if area.width() >= 0.4 || batch >= 10.0 {
                        others.push((area, state, record.packet));
                    }
                    continue;
                }
                // One idle cycle between batches is often too thin to see.
                let parted = area.width() > 4.0 && record.start > self.axis.cycles.start;
                let area = area.between(area.left + if parted { 1.0 } else { 0.0 }, area.right);
                canvas.labelled_block(area, palette::of_state(state), &record.packet.to_string());
            }
        }
        // Last, so that no batch covers a short one.
        for (area, state, packet) in others {
            canvas.labelled_block(
                area,
                palette::of_state(state),
                &format!("{packet} {}", state.name()),
            );
        }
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
        let mut blank = Vec::new();
        for &(area, packet) in &transfers {
            // A gap sets neighbours apart, where there is room for one.
            let gap = (area.width() / 2.0).floor().min(2.0) / 2.0;
            let drawn = area.between(area.left, area.right - gap);
            blank.push(!canvas.labelled_block(drawn, palette::BUS, &packet.to_string()));
        }
        let transfers: Vec<((Area, u64), bool)> = transfers.into_iter().zip(blank).collect();
        let numbered = transfers.iter().any(|(_, blank)| !blank);

        let style = font::SMALL.sized((lane.height() - 2.0).min(11.0));
        let bursts: Vec<_> =
            transfers.chunk_by(|(a, x), (b, y)| x == y && b.0.left - a.0.right < 8.0).collect();
        let (mut labels, mut taken) = (Vec::new(), lane.left);
        for (place, burst) in bursts.iter().enumerate() {
            let (((first, _), blank), ((last, _), _)) = (burst[0], burst[burst.len() - 1]);
            let (left, right) = (first.left, last.right);
            let next = bursts.get(place + 1).map_or(lane.right, |next| next[0].0.0.left);
            let label = listed(burst.iter().map(|((_, packet), _)| *packet));
            let (needed, room_before) = (style.width(&label) + 3.0, left - taken);
            taken = right;
            if !blank {
                continue;
            }
            // A label nearer to another burst than to its own would mislead.
            if next - right >= needed + 6.0 {
                labels.push((label, right + 3.0, style));
                taken += needed;
            } else if place + 1 == bursts.len() && room_before >= needed + 12.0 {
                labels.push((label, left - 3.0, style.right()));
            } else if numbered && right - left >= needed + 8.0 {
                let (middle, half) = ((left + right) / 2.0, needed / 2.0 + 4.0);
                canvas.labelled_block(
                    lane.between(middle - half, middle + half),
                    palette::BUS,
                    &label,
                );
            }
        }
        // On a crowded bus, the few that fit would only be clutter.
        if numbered || 3 * labels.len() >= 2 * bursts.len() {
            for (label, x, style) in labels {
                canvas.text(&label, (x, lane.centre().1 + 1.0), style);
            }
        }
    }

    /// Draws each bin as a stack, whose heights are the shares of its cycles; and, `with_totals`,
    /// each lane's busy share to the right of it.
    pub(super) fn draw_bins(
        &self,
        canvas: &mut Canvas,
        bins: &Bins,
        cores: usize,
        with_totals: bool,
    ) {
        let bus = |area, cycles| (area, 1, vec![(cycles, palette::BUS)]);
        let mut lanes = vec![
            bus(self.input, &bins.input_bus_cycles[..]),
            bus(self.output, &bins.output_bus_cycles),
        ];
        for (place, (lane, &area)) in bins.lanes.iter().zip(&self.cores).enumerate() {
            let members = bins.cores_per_lane.min(cores - place * bins.cores_per_lane);
            let layers = State::ALL.map(|state| (lane.cycles(state), palette::of_state(state)));
            lanes.push((area, members, layers.to_vec()));
        }

        for (area, members, layers) in lanes {
            let share = |cycles: f64, span: Range<u64>| {
                cycles / ((span.end - span.start) as f64 * members as f64)
            };
            // The tallest first: each layer is drawn up from the base, and the next covers its
            // foot.
            for (level, &(own, colour)) in layers.iter().enumerate().rev() {
                let tops = bins.spans().enumerate().map(|(bin, span)| {
                    let cycles: f64 =
                        layers[..=level].iter().map(|layer| layer.0[bin] as f64).sum();
                    let least = if cycles > 0.0 { 0.5 } else { 0.0 };
                    let x = self.axis.x(span.start);
                    (
                        x,
                        area.bottom
                            - (share(cycles, span) * area.height()).clamp(least, area.height()),
                    )
                });
                if own.iter().any(|&cycles| cycles > 0) {
                    canvas.columns(area.bottom, tops.collect(), area.right, colour);
                }
            }
            if with_totals {
                let busy =
                    share(layers[0].0.iter().map(|&cycles| cycles as f64).sum(), bins.span());
                let style = font::SMALL.sized(area.height().min(12.0)).right();
                canvas.text(&percent(busy.min(1.0)), (RIGHT, area.centre().1), style);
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
