//! `explain`: what causes a latency or a throughput.

use wbsim_report::text::explain as text;
use wbsim_study::search::explain::Explanation;

use crate::console::{self, Format, FormatArg, JobsArg};
use crate::failure::Result;
use crate::flags::ConfigArgs;
use crate::meter::Meter;

/// Run the same arrivals again with one thing changed at a time, and rank the changes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    wbsim explain siwb --set workload.generator=uniform --set workload.rate_gbps=9")]
pub(crate) struct Args {
    #[command(flatten)]
    config: ConfigArgs,
    /// The metric to explain [default: latency_p99_us, or throughput_gbps for a backlog]
    #[arg(long, value_name = "NAME")]
    metric: Option<String>,
    #[command(flatten)]
    format: FormatArg,
    #[command(flatten)]
    jobs: JobsArg,
}

impl Args {
    pub(crate) fn run(self) -> Result {
        let config = self.config.load()?;
        let explanation = console::with_threads(self.jobs.jobs, || {
            let meter = Meter::new("explaining", None);
            Ok(Explanation::measure(&config, self.metric.as_deref(), &meter)?)
        })?;
        explanation.warnings.iter().for_each(console::warn);
        if self.format.format != Format::Table {
            explanation.too_few.iter().for_each(console::warn);
        }
        match self.format.format {
            Format::Table => console::print(&text::to_text(&explanation)),
            Format::Json => console::print_json(&explanation),
            Format::Csv => console::print(&text::table(&explanation).to_csv()),
        }
    }
}
