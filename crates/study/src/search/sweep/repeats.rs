//! One point's figures over several seeds.
//!
//! A number is the mean over the runs. A percentile of latency is that of all their requests
//! together, since the mean of short runs' percentiles lies below the percentile of a long run.

use super::pool::Pool;
use crate::metrics::{self, Figure};
use crate::search::runner::{Runner, Trial};
use crate::{Error, Report};

/// The runs take turns to fill at most so many pools, which bounds the memory.
const POOLS: u32 = 20;

pub(super) struct Repeats<'a> {
    names: &'a [String],
    count: u32,
    /// For each name, its figure in each run so far.
    by_metric: Vec<Vec<Figure>>,
    /// Empty where there is nothing to pool.
    pools: Vec<Pool>,
    last: Option<Report>,
}

impl<'a> Repeats<'a> {
    pub(super) fn new(names: &'a [String], count: u32) -> Self {
        let by_metric = vec![Vec::new(); names.len()];
        Self { names, count, by_metric, pools: Vec::new(), last: None }
    }

    /// Adds a run, and gives its warnings.
    pub(super) fn run(
        &mut self,
        trial: Trial<'_>,
        runner: &dyn Runner,
    ) -> Result<Vec<String>, Error> {
        // A backlog's latency only measures its length, and watching it would make it slow.
        let scenario = trial.scenario();
        let is_backlog = scenario.is_generated() && scenario.load_scale().is_none();
        let mut report = if self.count == 1 || is_backlog {
            runner.run(trial)?
        } else {
            self.pools.resize(self.count.min(POOLS) as usize, Pool::default());
            let turn = self.by_metric[0].len() % self.pools.len();
            runner.run(trial.watched_by(&mut self.pools[turn]))?
        };
        for (figures, name) in self.by_metric.iter_mut().zip(self.names) {
            figures.push(metrics::read(name, &report));
        }
        let warnings = std::mem::take(&mut report.warnings);
        self.last = Some(report);
        Ok(warnings)
    }

    /// A figure for each name; then, after several runs, an interval for each that is a number.
    pub(super) fn figures(mut self) -> Vec<Figure> {
        let mut figures: Vec<Figure> = self.by_metric.iter().map(|runs| combine(runs)).collect();
        if self.count == 1 {
            return figures;
        }
        let mut intervals: Vec<Figure> =
            self.by_metric.iter().map(|runs| half_interval(runs, 1.0)).collect();
        if let Some(mut report) = self.last.take().filter(|_| !self.pools.is_empty()) {
            let percentiles: Vec<usize> = (0..self.names.len())
                .filter(|&place| metrics::quantile(&self.names[place]).is_some())
                .collect();
            let mut all_but = |left_out: Option<usize>| -> Vec<Figure> {
                let mut pool = Pool::default();
                let kept = (0..self.pools.len()).filter(|&place| Some(place) != left_out);
                kept.for_each(|place| pool.add(&self.pools[place]));
                pool.write_into(&mut report);
                percentiles
                    .iter()
                    .map(|&place| metrics::read(&self.names[place], &report))
                    .collect()
            };
            let whole = all_but(None);
            let partial: Vec<Vec<Figure>> =
                (0..self.pools.len()).map(|place| all_but(Some(place))).collect();
            for (at, &place) in percentiles.iter().enumerate() {
                // The jackknife: how far the figure moves when each pool in turn is left out.
                let moved: Vec<Figure> = partial.iter().map(|figures| figures[at]).collect();
                figures[place] = whole[at];
                intervals[place] = half_interval(&moved, (moved.len() - 1) as f64);
            }
        }
        let numeric = intervals.into_iter().zip(self.names);
        figures.extend(numeric.filter(|(_, name)| metrics::is_numeric(name)).map(|(own, _)| own));
        figures
    }
}

/// The mean of numbers; otherwise the commonest figure, the earliest among equals.
fn combine(figures: &[Figure]) -> Figure {
    match figures[0] {
        first if figures.iter().all(|figure| *figure == first) => first,
        Figure::Flag(_) | Figure::Resource(_) => {
            let count = |figure: &&Figure| figures.iter().filter(|other| other == figure).count();
            figures.iter().rev().max_by_key(count).copied().unwrap_or(Figure::Missing)
        }
        _ => numbers(figures).map_or(Figure::Missing, |numbers| Figure::Real(mean(&numbers))),
    }
}

/// Half the width of the 95% confidence interval of the mean of two or more figures, times `scale`.
fn half_interval(figures: &[Figure], scale: f64) -> Figure {
    let Some(numbers) = numbers(figures) else { return Figure::Missing };
    // From the first, so that equal numbers give exactly 0.
    let offsets: Vec<f64> = numbers.iter().map(|number| number - numbers[0]).collect();
    let (count, mean) = (offsets.len() as f64, mean(&offsets));
    let variance =
        offsets.iter().map(|offset| (offset - mean).powi(2)).sum::<f64>() / (count - 1.0);
    Figure::Real(scale * student_975(offsets.len() - 1) * (variance / count).sqrt())
}

fn numbers(figures: &[Figure]) -> Option<Vec<f64>> {
    figures.iter().map(|figure| figure.number()).collect()
}

fn mean(numbers: &[f64]) -> f64 {
    numbers.iter().sum::<f64>() / numbers.len() as f64
}

/// The 97.5% point of Student's t: tabled where the Cornish-Fisher series is not yet good to 0.01%.
fn student_975(degrees: usize) -> f64 {
    const SMALL: [f64; 9] =
        [12.7062, 4.3027, 3.1824, 2.7764, 2.5706, 2.4469, 2.3646, 2.3060, 2.2622];
    SMALL.get(degrees - 1).copied().unwrap_or_else(|| {
        let n = degrees as f64;
        1.959_964 + (2.372_271 + (2.822_499 + 2.555_850 / n) / n) / n
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_series_gives_the_tabled_values() {
        for (degrees, tabled) in [(10, 2.228), (20, 2.086), (30, 2.042), (120, 1.980)] {
            assert!((student_975(degrees) - tabled).abs() < 5e-4, "{degrees}");
        }
    }
}
