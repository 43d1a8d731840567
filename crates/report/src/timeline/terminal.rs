//! A timeline in characters.

use std::ops::Range;

use super::Timeline;
use super::spans::{self, State, common};
use crate::Window;

/// Columns for time; with the lanes' names, a line fits in 80.
const COLUMNS: u64 = 70;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    Idle,
    Bus,
    Core(State),
}

impl Mark {
    fn name(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Bus => "transfer",
            Self::Core(state) => state.name(),
        }
    }

    /// Its character, and its colour as the parameters of an escape sequence.
    fn look(self) -> (char, &'static str) {
        match self {
            Self::Idle => ('.', "2"),
            Self::Bus => ('#', "32"),
            Self::Core(State::Busy) => ('=', "34"),
            Self::Core(State::Setup) => ('s', "33"),
            Self::Core(State::Blocked) => ('x', "31"),
            Self::Core(State::Draining) => ('>', "36"),
        }
    }
}

struct Lane {
    name: String,
    cells: Vec<(Mark, char)>,
}

impl Lane {
    fn fill(&mut self, columns: Range<usize>, mark: Mark) {
        self.cells[columns].fill((mark, mark.look().0));
    }

    fn line(&self, indent: usize, colour: bool) -> String {
        let runs = self.cells.chunk_by(|a, b| a.0 == b.0);
        let runs = runs.map(|run| paint(run[0].0, run.iter().map(|cell| cell.1).collect(), colour));
        format!("{:<indent$}{}\n", self.name, runs.collect::<String>())
    }
}

fn paint(mark: Mark, text: String, colour: bool) -> String {
    if colour { format!("\x1b[{}m{text}\x1b[0m", mark.look().1) } else { text }
}

impl Timeline {
    /// A line for each bus and each of the chip's `cores`, a scale and a key, for a terminal.
    /// `None` unless every packet in the window is known.
    pub fn to_text(&self, cores: usize, window: Window, colour: bool) -> Option<String> {
        let span = window.clip(self.span())?;
        let packets = self.packets_in(&span)?;
        let length = span.end - span.start;
        // Either several cycles share a column, or a cycle has up to three.
        let (step, stretch) = (length.div_ceil(COLUMNS), (COLUMNS / length).clamp(1, 3));
        let column = |cycle: u64| ((cycle - span.start) * stretch / step) as usize;
        let width = (length * stretch).div_ceil(step) as usize;
        // A span gets the columns whose borders it crosses; one that crosses none still gets one.
        let columns = |cycles: &Range<u64>| {
            let cycles = common(cycles, &span);
            (!cycles.is_empty()).then(|| {
                let first = column(cycles.start);
                first..if cycles.end == span.end {
                    width
                } else {
                    column(cycles.end).max(first + 1)
                }
            })
        };

        let names = (0..cores).map(|core| format!("core {core}"));
        let names = ["in".to_owned()].into_iter().chain(names).chain(["out".to_owned()]);
        let mut lanes: Vec<Lane> =
            names.map(|name| Lane { name, cells: vec![(Mark::Idle, '.'); width] }).collect();
        for record in &packets {
            let buses =
                [(0, spans::on_input_bus(record)), (cores + 1, spans::on_output_bus(record))];
            let buses = buses.map(|(lane, cycles)| (lane, Mark::Bus, cycles));
            let lane = record.core as usize + 1;
            let core =
                spans::on_core(record).map(|(state, cycles)| (lane, Mark::Core(state), cycles));
            for (lane, mark, cycles) in buses.into_iter().chain(core) {
                let Some(mut columns) = columns(&cycles) else { continue };
                let lane = lanes.get_mut(lane)?;
                // A short wait must not be painted over by the next batch.
                let waited =
                    matches!(lane.cells[columns.start].0, Mark::Core(s) if s != State::Busy);
                let blocked = lane.cells[columns.start].0 == Mark::Core(State::Blocked);
                columns.start += usize::from(blocked || waited && columns.len() > 1);
                lane.fill(columns.clone(), mark);
                let number = record.packet.to_string();
                if matches!(mark, Mark::Bus | Mark::Core(State::Busy))
                    && number.len() < columns.len()
                {
                    let cells = lane.cells[columns].iter_mut();
                    cells.zip(number.chars()).for_each(|(cell, digit)| cell.1 = digit);
                }
            }
        }

        let indent = lanes.iter().map(|lane| lane.name.len()).max()? + 2;
        let (first, last) = (span.start.to_string(), span.end.to_string());
        let room = width.saturating_sub(first.len()).max(last.len() + 1);
        let mut text = format!("{:<indent$}{first}{last:>room$}\n", "cycle");
        text.extend(lanes.iter().map(|lane| lane.line(indent, colour)));
        let marks = State::ALL.map(Mark::Core).into_iter().chain([Mark::Idle, Mark::Bus]);
        let used = marks.filter(|&mark| lanes.iter().any(|l| l.cells.iter().any(|c| c.0 == mark)));
        let key: Vec<String> = used
            .map(|mark| format!("{} {}", paint(mark, mark.look().0.into(), colour), mark.name()))
            .collect();
        Some(format!("{text}{:indent$}{}  (digits: packet)\n", "", key.join("  ")))
    }
}
