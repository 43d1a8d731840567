//! Perfetto's JSON events, and how cycles become its whole nanoseconds.

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::ops::Range;

use serde_json::json;

use crate::clock::Clock;
use crate::timeline::spans::common;

/// How late a slice may end, because shorter ones before it were stretched to a nanosecond.
const MOST_LAG_NS: u64 = 2;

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
    pub(super) left_out: u64,
}

impl<W: Write> Events<W> {
    pub(super) fn new(mut out: W, clock_mhz: f64, window: Range<u64>) -> io::Result<Self> {
        let name = format!("wbsim at {clock_mhz} MHz, chip");
        let process = json!({"ph": "M", "pid": 1, "name": "process_name", "args": {"name": name}});
        write!(out, "{{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n{process}")?;
        Ok(Self { out, window, clock: Clock::new(clock_mhz, 1000), tracks: 0, left_out: 0 })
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
