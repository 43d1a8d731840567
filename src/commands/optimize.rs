//! `optimize`: the best design under constraints.

use wbsim_report::html;
use wbsim_report::picture::{Chart, Choice};
use wbsim_report::text::{search as text, sweep::write_csv};
use wbsim_study::optimize::{Constraint, Direction, Objective, Outcome, Search};
use wbsim_study::sweep::Shard;

use super::pictures::PlotAndPage;
use super::sweep::{Shown, Space};
use crate::console::{self, Format};
use crate::failure::{Failure, Result};
use crate::output::ForceArg;

/// Find the best design under constraints, and the Pareto front
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("goal").required(true))]
#[command(after_help = "The exit status is 1 if nothing meets the constraints.\n\nExample:\n  \
    wbsim optimize siwb --vary cores.0.count=1..16 --minimize area_mm2 \\\n    --subject-to 'throughput_gbps>=12'")]
pub(crate) struct Args {
    #[command(flatten)]
    space: Space,
    /// The metric to make least
    #[arg(long, value_name = "METRIC", group = "goal")]
    minimize: Option<String>,
    /// The metric to make greatest
    #[arg(long, value_name = "METRIC", group = "goal")]
    maximize: Option<String>,
    /// A bound that must hold, such as 'latency_p99_us<5'
    #[arg(long, value_name = "CONSTRAINT")]
    subject_to: Vec<String>,
    /// With `--minimize area_mm2`: run the smallest designs first, and stop at the first that passes
    #[arg(long, conflicts_with = "output")]
    stop_at_first: bool,
    #[command(flatten)]
    shown: Shown,
    #[command(flatten)]
    force: ForceArg,
    #[command(flatten)]
    pictures: PlotAndPage,
}

impl Args {
    pub(crate) fn run(self) -> Result {
        let sweep = self.space.sweep()?;
        let outline = sweep.outline();
        let objective = match &self.minimize {
            Some(metric) => Objective::new(&outline.metrics, metric, Direction::Minimize)?,
            None => Objective::new(
                &outline.metrics,
                self.maximize.as_deref().unwrap_or_default(),
                Direction::Maximize,
            )?,
        };
        let constraints =
            self.subject_to.iter().map(|text| Constraint::parse(&outline.metrics, text));
        let constraints = constraints.collect::<std::result::Result<Vec<_>, _>>()?;
        if self.stop_at_first && (self.minimize.is_none() || objective.metric != "area_mm2") {
            return Err(Failure::input(
                "--stop-at-first needs --minimize area_mm2: no other metric is known before a run",
            ));
        }
        let more =
            self.shown.metrics(outline)?.unwrap_or_else(|| vec!["throughput_gbps", "bottleneck"]);

        let mut outputs = self.space.outputs(&sweep, &self.force);
        let (plot, page) = self.pictures.create(&mut outputs)?;
        let results = match self.stop_at_first {
            true => self.space.run_smallest_first(&sweep, &constraints)?,
            false => self.space.run(&sweep, Shard::WHOLE, &mut outputs)?,
        };
        sweep.trace_warnings(&results).into_iter().for_each(console::warn);
        results.axis_warnings().into_iter().for_each(console::warn);
        let search = Search::new(&results, objective, constraints)?;
        if self.shown.format.format != Format::Table {
            text::warnings(&search, &results).into_iter().for_each(console::warn);
        }
        // A picture that fails must not cost the results.
        let drawn = page.write(|| html::sweep(&results, Some(&search)));
        let drawn =
            drawn.and(plot.write(|| Chart::new(&results, &Choice::default())?.search(&search)));
        match self.shown.format.format {
            Format::Table => console::print(&text::to_text(&search, &results, &more))?,
            Format::Json => console::print_json(&Outcome::new(&search, &results))?,
            Format::Csv => {
                let front = search.pareto_front.iter().filter_map(|&point| results.point(point));
                console::print_with(|stdout| write_csv(&results, front, stdout))?;
            }
        }
        drawn?;
        search.best().map(drop).ok_or_else(|| Failure::failed("nothing meets the constraints"))
    }
}
