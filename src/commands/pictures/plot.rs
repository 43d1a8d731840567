//! `plot`: pictures and pages from saved results.

use std::path::PathBuf;

use wbsim_report::picture::{self, Chart, Choice, Marks, Picture};
use wbsim_report::saved::Saved;
use wbsim_report::{Window, html};
use wbsim_study::{input, limits};

use super::{HtmlArg, PlotFile};
use crate::failure::{Failure, Result};
use crate::flags::one_of;
use crate::output::{ForceArg, Outputs};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Timeline,
    Ring,
    Cycles,
    Throughput,
    Latency,
    Lines,
    Scaling,
    Bars,
    Heatmap,
    Pareto,
    Checks,
    Comparison,
}

impl Kind {
    const ALL: &[Self] = &[
        Self::Timeline,
        Self::Ring,
        Self::Cycles,
        Self::Throughput,
        Self::Latency,
        Self::Lines,
        Self::Scaling,
        Self::Bars,
        Self::Heatmap,
        Self::Pareto,
        Self::Checks,
        Self::Comparison,
    ];

    fn name(self) -> &'static str {
        match self {
            Self::Timeline => "timeline",
            Self::Ring => "ring",
            Self::Cycles => "cycles",
            Self::Throughput => "throughput",
            Self::Latency => "latency",
            Self::Lines => "lines",
            Self::Scaling => "scaling",
            Self::Bars => "bars",
            Self::Heatmap => "heatmap",
            Self::Pareto => "pareto",
            Self::Checks => "checks",
            Self::Comparison => "comparison",
        }
    }

    /// What the results are of, and the kinds that can be drawn of them.
    fn of(saved: &Saved) -> (&'static str, &'static [Self]) {
        match saved {
            Saved::Run(_) => (
                "a run",
                &[Self::Timeline, Self::Ring, Self::Cycles, Self::Throughput, Self::Latency],
            ),
            Saved::Patterns(_) => ("patterns", &[Self::Timeline]),
            Saved::Sweep(..) => {
                ("a sweep", &[Self::Lines, Self::Scaling, Self::Bars, Self::Heatmap, Self::Pareto])
            }
            Saved::Checks(_) => ("checks", &[Self::Checks]),
            Saved::Comparison(_) => ("a comparison", &[Self::Comparison]),
        }
    }
}

/// Draw saved results without simulating again
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    wbsim sweep siwb --vary cores.0.count=1..16 --vary scheduler.bus_bits=8,16 --output cores.json\n  \
    wbsim plot cores.json --metric utilization --output utilization.svg")]
pub(crate) struct Args {
    /// What run, patterns, validate, sweep, optimize or compare printed as JSON, or a sweep's CSV;
    /// `-` is standard input
    file: PathBuf,
    /// The picture, as .svg or .png
    #[arg(long, alias = "plot", value_name = "FILE", required_unless_present = "html")]
    output: Option<PathBuf>,
    /// Of a run: timeline, ring, cycles, throughput, latency. Of a sweep: lines, scaling, bars,
    /// heatmap, pareto [default: the one that suits]
    #[arg(long, requires = "output", value_parser = one_of(Kind::ALL, Kind::name))]
    kind: Option<Kind>,
    #[command(flatten)]
    html: HtmlArg,
    #[command(flatten)]
    force: ForceArg,
    /// The cycles to show, both ends included; of a ring, from the batch's start
    #[arg(long, value_name = "FROM..TO", help_heading = "Of a run")]
    window: Option<Window>,
    /// The core whose ring is drawn [default: 0]
    #[arg(long, value_name = "N", help_heading = "Of a run")]
    core: Option<usize>,
    /// The metric to draw [default: throughput_gbps]
    #[arg(long, alias = "y", requires = "output", help_heading = "Of a sweep")]
    metric: Option<String>,
    /// The varied path along the chart; for pareto, the second metric [default there: area_mm2,
    /// or else block_rams]
    #[arg(long, value_name = "PATH", requires = "output", help_heading = "Of a sweep")]
    x: Option<String>,
    /// The varied path that gets a line, a bar or a heat map's row for each value
    #[arg(long, value_name = "PATH", requires = "output", help_heading = "Of a sweep")]
    series: Option<String>,
    /// Keep only the points with this value
    #[arg(long = "where", value_name = "PATH=VALUE", requires = "output", value_parser = setting)]
    #[arg(help_heading = "Of a sweep")]
    held: Vec<(String, String)>,
    /// Mark figures from elsewhere on lines or bars, such as 'measured: 400=5.4; 1100=11.4'. AT is
    /// a value along the chart, and for one of several bars also that bar's: 'warx-16,encrypt'
    #[arg(long = "mark", value_name = "NAME: AT=FIGURE; ...", requires = "output")]
    #[arg(help_heading = "Of a sweep")]
    marks: Vec<Marks>,
}

fn setting(text: &str) -> std::result::Result<(String, String), &'static str> {
    text.split_once('=')
        .map(|(path, value)| (path.to_owned(), value.to_owned()))
        .ok_or("expected PATH=VALUE")
}

impl Args {
    pub(crate) fn run(self) -> Result {
        let mut outputs = Outputs::new(&self.force, [&self.file]);
        let (plot, page) = (
            PlotFile::create(self.output.as_deref(), &mut outputs)?,
            self.html.create(&mut outputs)?,
        );
        let name = input::shown(&self.file);
        let saved = Saved::from_text(&name, &input::read_text(&self.file, limits::RESULTS_BYTES)?)?;
        let in_file = |problem: String| Failure::input(format!("{name}: {problem}"));
        self.check_flags(&saved).map_err(in_file)?;

        let window = self.window.unwrap_or(Window::WHOLE);
        let picture =
            plot.is_wanted().then(|| self.draw(&saved, window)).transpose().map_err(in_file)?;
        page.write(|| match &saved {
            Saved::Run(recorded) => html::run(recorded, window),
            Saved::Patterns(patterns) => html::patterns(patterns, window),
            Saved::Sweep(results, search) => html::sweep(results, search.as_ref()),
            Saved::Comparison(comparison) => html::comparison(comparison, &[None, None]),
            Saved::Checks(checks) => html::checks(checks),
        })?;
        picture.map_or(Ok(()), |picture| plot.write(|| Ok(picture)))
    }

    fn check_flags(&self, saved: &Saved) -> std::result::Result<(), String> {
        let (subject, kinds) = Kind::of(saved);
        if let Some(kind) = self.kind.filter(|kind| !kinds.contains(kind)) {
            let kinds: Vec<&str> = kinds.iter().map(|kind| kind.name()).collect();
            return Err(format!(
                "--kind {} cannot be drawn of {subject}; expected {}",
                kind.name(),
                kinds.join(", ")
            ));
        }
        let is_sweep = matches!(saved, Saved::Sweep(..));
        let flags = [
            (
                "--window",
                self.window.is_some(),
                kinds.contains(&Kind::Timeline),
                "a run or patterns",
            ),
            ("--core", self.core.is_some(), self.kind == Some(Kind::Ring), "--kind ring"),
            ("--metric", self.metric.is_some(), is_sweep, "a sweep"),
            ("--x", self.x.is_some(), is_sweep, "a sweep"),
            ("--series", self.series.is_some(), is_sweep, "a sweep"),
            ("--where", !self.held.is_empty(), is_sweep, "a sweep"),
            ("--mark", !self.marks.is_empty(), is_sweep, "a sweep"),
        ];
        if let Some((flag, .., needs)) =
            flags.iter().find(|&&(_, given, applies, _)| given && !applies)
        {
            return Err(format!("{flag} applies only to {needs}"));
        }
        // A page leaves out what it cannot draw, so a window that shows nothing is refused here.
        let timeline = match (saved, self.window.filter(|_| self.html.is_given())) {
            (Saved::Run(recorded), Some(window)) => recorded.run(window).timeline(),
            (Saved::Patterns(patterns), Some(window)) => picture::patterns(patterns, window),
            _ => return Ok(()),
        };
        timeline.map(drop).map_err(|error| error.to_string())
    }

    fn draw(&self, saved: &Saved, window: Window) -> std::result::Result<Picture, String> {
        let drawn = match saved {
            Saved::Run(recorded) => match (self.kind, recorded.run(window)) {
                (Some(Kind::Ring), _) => {
                    picture::ring(&recorded.report, self.core.unwrap_or(0), window)
                }
                (Some(Kind::Throughput), run) => run.throughput(),
                (Some(Kind::Latency), run) => run.latency(),
                (Some(Kind::Cycles), run) => run.cycles(),
                (None, run) if recorded.timeline.is_none() => run.cycles(),
                (_, run) => run.timeline(),
            },
            Saved::Patterns(patterns) => picture::patterns(patterns, window),
            Saved::Checks(checks) => picture::checks(checks),
            Saved::Comparison(comparison) => Ok(picture::comparison(comparison)),
            Saved::Sweep(results, search) => {
                let choice = Choice {
                    metric: self.metric.clone(),
                    x: self.x.clone(),
                    series: self.series.clone(),
                    held: self.held.clone(),
                    marks: self.marks.clone(),
                };
                let chosen = self.metric.is_some()
                    || self.x.is_some()
                    || self.series.is_some()
                    || !self.held.is_empty()
                    || !self.marks.is_empty();
                Chart::new(results, &choice).and_then(|chart| match (self.kind, search) {
                    (None | Some(Kind::Pareto), Some(search)) if !chosen => chart.search(search),
                    (Some(Kind::Lines), _) => chart.lines(),
                    (Some(Kind::Scaling), _) => chart.scaling(),
                    (Some(Kind::Bars), _) => chart.bars(),
                    (Some(Kind::Heatmap), _) => chart.heatmap(),
                    (Some(Kind::Pareto), _) => chart.pareto(),
                    _ => chart.natural(),
                })
            }
        };
        drawn.map_err(|error| error.to_string())
    }
}
