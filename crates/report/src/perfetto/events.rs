//! Perfetto's JSON events, and how cycles become its whole nanoseconds.

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::ops::Range;

use serde_json::json;

use crate::clock::Clock;
use crate::timeline::spans::common;

/// How late a slice may end, because shorter ones before it were stretched to a nanosecond.
const MOST_LAG_NS: u64 = 2;

/// A backlog has every request waiting at once, which no viewer could stack.
const MOST_ROWS: usize = 64;

/// A row of slices that follow one another.
pub(super) struct Track {
    id: usize,
    free_ns: u64,
}

impl Track {
    /// Perfetto nests a slice of no length under the next, so each gets at least a nanosecond, and
    /// the next begins after it. `None` if the track has fallen too far behind for that.
    fn fit(&mut self, time: Range<u64>) -> Option<Range<u64>> {
        let start = time.start.max(self.free_ns);
        let end = time.end.max(start + 1);
        (end <= time.end + MOST_LAG_NS).then(|| {
            self.free_ns = end;
            start..end
        })
    }
}

/// Slices that may overlap, and share one name. Perfetto stacks them in one track.
pub(super) struct Stack {
    /// As JSON strings: the name, and that of a slice which waited for a row.
    names: [String; 2],
    rows: Vec<Track>,
}

impl Stack {
    pub(super) fn new(name: &str) -> Self {
        let names = [name, &format!("{name} (began earlier)")].map(|name| json!(name).to_string());
        Self { names, rows: Vec::new() }
    }
}

/// What a slice says. `name` needs no escaping, and `arguments` are members of a JSON object.
pub(super) struct Label<'a> {
    pub(super) name: &'a dyn Display,
    pub(super) category: &'a str,
    pub(super) arguments: &'a dyn Display,
}

pub(super) struct Events<W> {
    out: W,
    window: Range<u64>,
    clock: Clock,
    tracks: usize,
    rows: usize,
    pub(super) left_out: u64,
}

impl<W: Write> Events<W> {
    pub(super) fn new(mut out: W, clock_mhz: f64, window: Range<u64>) -> io::Result<Self> {
        let name = format!("wbsim at {clock_mhz} MHz, chip");
        let process = json!({"ph": "M", "pid": 1, "name": "process_name", "args": {"name": name}});
        write!(out, "{{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n{process}")?;
        Ok(Self {
            out,
            window,
            clock: Clock::new(clock_mhz, 1000),
            tracks: 0,
            rows: 0,
            left_out: 0,
        })
    }

    pub(super) fn finish(mut self) -> io::Result<W> {
        self.out.write_all(b"\n]}\n")?;
        Ok(self.out)
    }

    pub(super) fn track(&mut self, name: &str) -> io::Result<Track> {
        self.tracks += 1;
        let id = self.tracks;
        let metadata = [
            // The viewer adds the id, so that this reads "core 0, track 3".
            ("thread_name", json!({"name": format!("{name}, track")})),
            ("thread_sort_index", json!({"sort_index": id})),
        ];
        for (name, args) in metadata {
            let event = json!({"ph": "M", "pid": 1, "tid": id, "name": name, "args": args});
            write!(self.out, ",\n{event}")?;
        }
        Ok(Track { id, free_ns: 0 })
    }

    /// Writes the part of `cycles` that is in the window.
    pub(super) fn slice(
        &mut self,
        track: &mut Track,
        cycles: &Range<u64>,
        label: &Label<'_>,
    ) -> io::Result<()> {
        let cycles = common(cycles, &self.window);
        if cycles.is_empty() {
            return Ok(());
        }
        let Some(time) = track.fit(self.nanoseconds(&cycles)?) else {
            self.left_out += 1;
            return Ok(());
        };
        write!(
            self.out,
            ",\n{{\"ph\":\"X\",\"pid\":1,\"tid\":{},\"name\":\"{}\",\"cat\":\"{}\",\"ts\":{},\"dur\":{},\
             \"args\":{{{},\"from_cycle\":{},\"cycles\":{}}}}}",
            track.id,
            label.name,
            label.category,
            Microseconds(time.start),
            Microseconds(time.end - time.start),
            label.arguments,
            cycles.start,
            cycles.end - cycles.start,
        )
    }

    /// Writes the part of `cycles` that is in the window, from the time that a row has room for it.
    pub(super) fn stacked(
        &mut self,
        stack: &mut Stack,
        cycles: &Range<u64>,
        arguments: &str,
    ) -> io::Result<()> {
        let cycles = common(cycles, &self.window);
        if cycles.is_empty() {
            return Ok(());
        }
        let time = self.nanoseconds(&cycles)?;
        let rows = &mut stack.rows;
        if rows.len() < MOST_ROWS && rows.iter().all(|row| row.free_ns > time.start) {
            self.rows += 1;
            rows.push(Track { id: self.rows, free_ns: 0 });
        }
        // The tightest fit, or else the row that is free soonest.
        let gap = |row: &&mut Track| (row.free_ns > time.start, row.free_ns.abs_diff(time.start));
        let end = time.end.max(time.start + 1);
        let Some(row) = rows.iter_mut().min_by_key(gap).filter(|row| row.free_ns < end) else {
            return Ok(());
        };
        let start = time.start.max(std::mem::replace(&mut row.free_ns, end));
        let shared = format!(
            r#""pid":1,"id2":{{"local":{}}},"name":{},"cat":"wait""#,
            row.id,
            stack.names[usize::from(start > time.start)]
        );
        write!(
            self.out,
            ",\n{{\"ph\":\"b\",{shared},\"ts\":{},\"args\":{{{arguments},\"from_cycle\":{},\"cycles\":{}}}}}\
             ,\n{{\"ph\":\"e\",{shared},\"ts\":{}}}",
            Microseconds(start),
            cycles.start,
            cycles.end - cycles.start,
            Microseconds(end),
        )
    }

    /// Perfetto would round the start and the length separately, which can make neighbours overlap.
    fn nanoseconds(&self, cycles: &Range<u64>) -> io::Result<Range<u64>> {
        Ok(self.clock.start_of(cycles.start)?..self.clock.start_of(cycles.end)?)
    }
}

/// Nanoseconds, shown in the format's unit.
struct Microseconds(u64);

impl Display for Microseconds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{:03}", self.0 / 1000, self.0 % 1000)
    }
}
