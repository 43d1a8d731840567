//! Every point by two metrics, and the front of those that no other beats in both.

use wbsim_study::metrics;
use wbsim_study::optimize::{Direction, Objective, Search, pareto_front};
use wbsim_study::sweep::Point;

use super::scatter::{Pair, Scatter};
use super::{Chart, Choice, cost, labels};
use crate::picture::{Error, Result};

impl Chart<'_> {
    /// The metric against a second one, by default the cost, with the Pareto front. As in a search,
    /// a point whose clock is too fast stays off the front, as does an overloaded one where latency counts.
    pub fn pareto(&self) -> Result {
        self.refuse_marks()?;
        if let Some(path) = &self.choice.series {
            return Err(Error(format!("--series {path}: a Pareto chart has no series")));
        }
        let along =
            self.named_metric("--x", self.choice.x.as_deref().unwrap_or(cost(self.results)))?;
        let (metrics, results) = ([along, self.metric()?], self.results);
        let aim = |metric: &str| {
            let direction =
                if labels::is_gain(metric) { Direction::Maximize } else { Direction::Minimize };
            Objective::new(&results.metrics, metric, direction)
                .map_err(|error| Error(error.to_string()))
        };
        let aims = [aim(metrics[0])?, aim(metrics[1])?];
        let (feasible, rejected): (Vec<Pair>, _) =
            self.pairs(metrics)?.into_iter().partition(|pair| {
                let point = self.rows[pair[0].row];
                let overloaded =
                    pair.iter().any(|sample| sample.overloaded) && results.is_overloaded(point);
                !overloaded && !self.is_too_fast(point)
            });
        let points: Vec<&Point> = feasible.iter().map(|pair| self.rows[pair[0].row]).collect();
        let front = self.numbered(&feasible, &pareto_front(results, &points, &aims));
        let scatter = Scatter {
            metrics,
            feasible,
            rejected,
            front,
            joined: true,
            best: None,
            constraints: &[],
        };
        Ok(scatter.draw(self, ""))
    }

    /// The points of a search by its objective and what that is traded against, with the
    /// constraints, the front and the best point.
    pub fn search(&self, search: &Search) -> Result {
        let [objective, counterpart, ..] = &search.trade_off[..] else {
            let metric = Some(search.objective.metric.clone());
            return Chart::new(self.results, &Choice { metric, ..self.choice.clone() })?.natural();
        };
        let mut metrics = [objective.metric.as_str(), counterpart.metric.as_str()];
        // What is paid for goes along the bottom.
        if !metrics::is_estimate(metrics[0]) || labels::is_gain(metrics[0]) {
            metrics.reverse();
        }
        let is_feasible = |pair: &Pair| search.admits(self.results, self.rows[pair[0].row]);
        let (feasible, rejected): (Vec<Pair>, _) =
            self.pairs(metrics)?.into_iter().partition(is_feasible);
        let scatter = Scatter {
            metrics,
            front: self.numbered(&feasible, &search.pareto_front),
            joined: search.trade_off.len() == 2,
            best: self.numbered(&feasible, search.best().as_slice()).pop(),
            feasible,
            rejected,
            constraints: &search.constraints,
        };
        Ok(scatter.draw(self, &task(search)))
    }

    /// Both metrics, in each row that has both.
    fn pairs(&self, metrics: [&str; 2]) -> Result<Vec<Pair>> {
        let mut along = self.samples(metrics[0])?.into_iter().peekable();
        let pairs = self.samples(metrics[1])?.into_iter().filter_map(|up| {
            while along.next_if(|sample| sample.row < up.row).is_some() {}
            Some([along.next_if(|sample| sample.row == up.row)?, up])
        });
        Ok(pairs.collect())
    }

    /// The pairs of the points that have these numbers.
    fn numbered(&self, pairs: &[Pair], numbers: &[u64]) -> Vec<Pair> {
        let place =
            |number| pairs.binary_search_by_key(number, |pair| self.rows[pair[0].row].point);
        numbers.iter().filter_map(|number| Some(pairs[place(number).ok()?])).collect()
    }
}

fn task(search: &Search) -> String {
    let best = if search.objective.direction == Direction::Minimize { "Least" } else { "Greatest" };
    let constraints: Vec<String> = search.constraints.iter().map(ToString::to_string).collect();
    let with = if constraints.is_empty() { "" } else { " with " };
    let found = if search.best().is_some() { "" } else { ": no point is feasible" };
    format!("{best} {}{with}{}{found}.", search.objective.metric, constraints.join(", "))
}
