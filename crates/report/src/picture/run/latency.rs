//! The distribution of latency, a row a tenant.

use std::cmp::Reverse;

use wbsim_sim::Spread;

use super::{Run, lanes, name_cycles};
use crate::numbers::{grouped, rounded};
use crate::picture::axis::Scale;
use crate::picture::canvas::{Area, Canvas, Key, RIGHT};
use crate::picture::palette::{self, Colour};
use crate::picture::{Error, Result, font};
use crate::timeline::latency::Latencies;

/// Of more tenants, those with the highest p99 are shown.
const ROWS: usize = 24;
const COLUMNS: usize = 90;
/// The figures of a row: their names, markers and colours.
const MARKS: [(&str, usize, Colour); 3] =
    [("p50", 0, palette::INK), ("p99", 2, palette::VERMILION), ("max", 3, palette::MUTED)];

struct Row {
    name: String,
    marks: [u64; 3],
    histogram: Option<Latencies>,
}

impl Run<'_> {
    /// Each tenant's latencies, with their median, 99th percentile and maximum.
    pub fn latency(&self) -> Result {
        let (title, mut rows) =
            if self.is_windowed() { self.rows_in_window()? } else { self.rows_of_run() };
        let mut notes = Vec::new();
        if rows.len() > ROWS {
            notes.push(format!("The {ROWS} of {} tenants with the highest p99.", rows.len()));
            rows.sort_by_key(|row| Reverse(row.marks[1]));
            rows.truncate(ROWS);
        }
        notes.extend(
            self.is_windowed()
                .then(|| "Percentiles of a window are at most 3.2% too high.".to_owned()),
        );
        if self.summary.overloaded {
            notes.push(
                "Packets came faster than the chip could take them, so latency grows \
                with the length of the run."
                    .to_owned(),
            );
        }
        notes.push(format!("1,000 cycles are {} µs.", rounded(1e3 / self.clock_mhz, 3)));

        let mut canvas = Canvas::new(&title, &self.subtitle());
        let shaded = rows.iter().any(|row| row.histogram.is_some());
        let shade =
            shaded.then_some((Key::Block(palette::SKY), "packets (each row to its own height)"));
        canvas.legend(
            shade
                .into_iter()
                .chain(MARKS.map(|(name, shape, colour)| (Key::Marker(shape, colour), name))),
        );

        let ends = rows.iter().flat_map(|row| {
            [
                row.histogram.as_ref().map_or(row.marks[0], |histogram| histogram.min_cycles),
                row.marks[2],
            ]
        });
        let ends: Vec<f64> = ends.map(|cycles| cycles as f64).collect();
        // The wait in a backlog grows evenly, which a log scale would hide.
        let steady = !self.summary.overloaded;
        let log = Scale::log(ends.iter().copied(), 12.0).filter(|_| steady);
        let scale = log.unwrap_or_else(|| Scale::from_zero(ends));
        let column =
            font::BODY.widest(rows.iter().map(|row| grouped(row.marks[2]))).max(30.0) + 18.0;
        let across =
            (lanes::beside(rows.iter().map(|row| &row.name)).0, RIGHT - 3.0 * column - 14.0);
        let column_end = |place: usize| RIGHT - (2 - place) as f64 * column;
        let height = (330.0 / rows.len() as f64).clamp(36.0, 170.0).round();
        let y = canvas.take(across, 16.0).centre().1;
        for (place, (name, ..)) in MARKS.iter().enumerate() {
            canvas.text(name, (column_end(place), y), font::HEADING.right());
        }
        let plot = canvas.take(across, height * rows.len() as f64);
        scale.draw_below(&mut canvas, "Latency from arrival (cycles)", plot);

        for (place, row) in rows.iter().enumerate() {
            let top = plot.top + place as f64 * height;
            let area = Area::new(across, (top + 4.0, top + height - 14.0));
            canvas.name_row(&row.name, area);
            if let Some(histogram) = &row.histogram {
                draw_histogram(&mut canvas, histogram, &scale, area);
            }
            canvas.rule((area.left, area.bottom), (area.right, area.bottom), palette::RULE);
            for (place, (&cycles, (_, shape, colour))) in
                row.marks.iter().zip(MARKS).enumerate().rev()
            {
                canvas.marker((scale.x(cycles as f64, area), area.bottom + 6.0), shape, colour);
                canvas.text(
                    &grouped(cycles),
                    (column_end(place), area.centre().1),
                    font::BODY.right(),
                );
            }
        }
        canvas.footnote(&notes.join(" "));
        Ok(canvas.finish())
    }

    fn subject(&self) -> &'static str {
        if self.summary.tenants.is_empty() { "Latency" } else { "Latency by tenant" }
    }

    /// The report's own figures, with histograms if the timeline covers the run.
    fn rows_of_run(&self) -> (String, Vec<Row>) {
        let whole = self.timeline.filter(|timeline| self.is_whole(&timeline.span()));
        let histograms = whole.and_then(|timeline| timeline.latencies_in(&timeline.span()));
        let histograms = histograms.unwrap_or_default();
        let row = |name: &str, spread: Spread, tenant: Option<usize>| Row {
            name: name.to_owned(),
            marks: [spread.p50, spread.p99, spread.max],
            histogram: histograms.iter().find(|row| row.tenant.map(usize::from) == tenant).cloned(),
        };
        let tenants = self.summary.tenants.iter().enumerate();
        let mut rows: Vec<Row> = tenants
            .filter_map(|(id, tenant)| Some(row(&tenant.name, tenant.latency_cycles?, Some(id))))
            .collect();
        if rows.is_empty() {
            rows.push(row("all packets", self.summary.latency_cycles, None));
        } else {
            rows.extend(
                histograms
                    .iter()
                    .filter(|row| row.tenant.is_none())
                    .map(|row| self.row_of(row.clone())),
            );
        }
        (self.subject().to_owned(), rows)
    }

    fn rows_in_window(&self) -> Result<(String, Vec<Row>)> {
        let (timeline, cycles) = self.shown()?;
        let histograms = timeline.latencies_in(&cycles).ok_or_else(|| {
            let saved = name_cycles(&timeline.span());
            Error(format!(
                "the report holds latencies only for all of {saved}; give the window to `run`"
            ))
        })?;
        if histograms.is_empty() {
            return Err(Error(format!(
                "no packet after the warm-up leaves in {}",
                name_cycles(&cycles)
            )));
        }
        let rows = histograms.into_iter().map(|histogram| self.row_of(histogram));
        Ok((self.title(self.subject(), &cycles), rows.collect()))
    }

    fn row_of(&self, histogram: Latencies) -> Row {
        let tenants = &self.summary.tenants;
        let tenant = histogram.tenant.and_then(|id| tenants.get(usize::from(id)));
        let nameless = if tenants.is_empty() { "all packets" } else { "no tenant" };
        Row {
            name: tenant.map_or(nameless, |tenant| &tenant.name).to_owned(),
            marks: [histogram.percentile(50), histogram.percentile(99), histogram.max_cycles],
            histogram: Some(histogram),
        }
    }
}

/// Shares each bucket's packets out over the columns that it covers.
fn draw_histogram(canvas: &mut Canvas, histogram: &Latencies, scale: &Scale, area: Area) {
    let mut columns = [0.0; COLUMNS];
    let place =
        |cycles: u64| (scale.share(cycles as f64) * COLUMNS as f64).min(COLUMNS as f64 - 1e-6);
    for (bucket, packets) in histogram.buckets() {
        let (from, to) = (place(bucket.start), place(bucket.end));
        // One packet, or one latency, is at a point.
        if packets == 1 || bucket.end - bucket.start == 1 || to - from < 1e-6 {
            columns[from as usize] += packets as f64;
            continue;
        }
        for (column, count) in
            columns.iter_mut().enumerate().take(to as usize + 1).skip(from as usize)
        {
            let covered = to.min(column as f64 + 1.0) - from.max(column as f64);
            *count += packets as f64 * covered / (to - from);
        }
    }
    let most = columns.iter().copied().fold(1e-9, f64::max);
    let tops = columns.iter().enumerate().map(|(column, &count)| {
        // The tail matters most, so a column that holds anything stays visible.
        let height = if count > 0.0 { (count / most * area.height()).max(1.5) } else { 0.0 };
        (area.left + area.width() * column as f64 / COLUMNS as f64, area.bottom - height)
    });
    canvas.columns(area.bottom, tops.collect(), area.right, palette::SKY);
}
