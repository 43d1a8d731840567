//! Every point by two metrics, and the front of those that no other beats in both.

use std::collections::HashSet;

use wbsim_study::metrics;
use wbsim_study::optimize::{Direction, Objective, Search, pareto_front};

use super::{Chart, Choice, Sample, labels};
use crate::picture::axis::Scale;
use crate::picture::canvas::{Area, Canvas, Key, Point, Shape};
use crate::picture::palette::{self, Colour};
use crate::picture::{Error, Result, font};

/// Dots and hovers at most. Of dots that would cover each other, only one is drawn.
const DOTS: usize = 10_000;
const HOVERS: usize = 1500;
const REJECTED: Colour = Colour(0xcb, 0xd1, 0xd8);
const BEATEN: Colour = Colour(0x7b, 0x86, 0x94);

impl Chart<'_> {
    /// The metric against a second one, by default the area, with the Pareto front.
    pub fn pareto(&self) -> Result {
        if let Some(path) = &self.choice.series {
            return Err(Error(format!("--series {path}: a Pareto chart has no series")));
        }
        let metrics = [
            self.named_metric("--x", self.choice.x.as_deref().unwrap_or("area_mm2"))?,
            self.metric()?,
        ];
        let aim = |metric: &str| {
            let direction =
                if labels::is_gain(metric) { Direction::Maximize } else { Direction::Minimize };
            Objective::new(self.results, metric, direction)
                .map_err(|error| Error(error.to_string()))
        };
        let drawable = self.pairs(metrics)?;
        let points: Vec<_> = drawable.iter().map(|pair| self.rows[pair[0].row]).collect();
        let front = pareto_front(self.results, &points, &[aim(metrics[0])?, aim(metrics[1])?]);
        self.scatter(metrics, &front, None)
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
        self.scatter(metrics, &search.pareto_front, Some(search))
    }

    /// Both metrics, in each row that has both.
    fn pairs(&self, metrics: [&str; 2]) -> Result<Vec<[Sample; 2]>> {
        let mut along = self.samples(metrics[0])?.into_iter().peekable();
        let pairs = self.samples(metrics[1])?.into_iter().filter_map(|up| {
            while along.next_if(|sample| sample.row < up.row).is_some() {}
            Some([along.next_if(|sample| sample.row == up.row)?, up])
        });
        Ok(pairs.collect())
    }

    /// Asks the search's own rules about one row at a time.
    fn feasibility(&self, search: Option<&Search>) -> impl FnMut(usize) -> bool {
        let mut alone = self.results.clone();
        move |row| {
            search.is_none_or(|search| {
                alone.points = vec![self.rows[row].clone()];
                let judged =
                    Search::new(&alone, search.objective.clone(), search.constraints.clone());
                judged.is_ok_and(|judged| judged.feasible_points == 1)
            })
        }
    }

    /// `front` holds the numbers of points, a search's best first.
    fn scatter(&self, metrics: [&str; 2], front: &[u64], search: Option<&Search>) -> Result {
        let points = self.pairs(metrics)?;
        let mut is_feasible = self.feasibility(search);
        let (allowed, rejected): (Vec<_>, Vec<_>) =
            points.iter().partition(|point| is_feasible(point[0].row));
        let numbered = |number: &u64| {
            let place = points.binary_search_by_key(number, |point| self.rows[point[0].row].point);
            place.ok().map(|place| &points[place])
        };
        let best = search.and(front.first()).and_then(numbered);
        let front: Vec<[Sample; 2]> = front.iter().filter_map(numbered).copied().collect();
        // A front of more than two metrics is no line.
        let joined = search.is_none_or(|search| search.trade_off.len() == 2);
        let constraints = search.map_or(&[][..], |search| &search.constraints);

        let title = labels::title(metrics[1], "against", &[&labels::metric(metrics[0])]);
        let varied: Vec<usize> =
            (0..self.axes.len()).filter(|&axis| self.axes[axis].is_free()).collect();
        let paths: Vec<&str> = varied.iter().map(|&axis| self.axes[axis].path.as_str()).collect();
        let labelled = if front.is_empty() || paths.is_empty() {
            String::new()
        } else {
            format!("Labels: {}.", paths.join(" / "))
        };
        let mut canvas = Canvas::new(
            &title,
            &format!(
                "{} {} {labelled}",
                search.map(task).unwrap_or_default(),
                self.about_points(metrics[1])
            ),
        );
        let keys = [
            (Key::Marker(2, palette::VERMILION), "the best", best.is_some()),
            (Key::Marker(0, palette::BLUE), "Pareto front", !front.is_empty()),
            (
                Key::Marker(0, BEATEN),
                "no better than a point of the front",
                allowed.len() > front.len(),
            ),
            (Key::Marker(1, REJECTED), "not feasible", !rejected.is_empty()),
            (
                Key::Dashes(palette::INK),
                "constraint",
                constraints.iter().any(|c| metrics.contains(&&*c.objective.metric)),
            ),
        ];
        canvas.legend(keys.into_iter().filter(|key| key.2).map(|key| (key.0, key.1)));

        let bounds = |side: usize| {
            constraints.iter().filter(move |c| c.objective.metric == metrics[side]).map(|c| c.bound)
        };
        let [x, y] = [0, 1].map(|side| {
            let values = || points.iter().map(|point| point[side].value).chain(bounds(side));
            Scale::log(values(), 50.0)
                .filter(|_| !labels::is_gain(metrics[side]))
                .unwrap_or_else(|| Scale::linear(values(), false))
        });
        let plot = y.open_plot(&mut canvas, &labels::metric_title(metrics[1]), 440.0);
        x.draw_below(&mut canvas, &labels::metric_title(metrics[0]), plot);
        let at = |point: &[Sample; 2]| (x.x(point[0].value, plot), y.y(point[1].value, plot));
        bounds(0)
            .map(|bound| x.x(bound, plot))
            .for_each(|x| canvas.dashes((x, plot.top), (x, plot.bottom), palette::INK));
        bounds(1)
            .map(|bound| y.y(bound, plot))
            .for_each(|y| canvas.dashes((plot.left, y), (plot.right, y), palette::INK));

        let spacing = if points.len() > DOTS { 8.0 } else { 1.0 };
        let apart = |points: &[[Sample; 2]]| {
            let mut taken = HashSet::new();
            let is_first = |point: &&[Sample; 2]| {
                taken.insert([at(point).0, at(point).1].map(|n| (n / spacing) as u32))
            };
            points.iter().filter(is_first).copied().collect::<Vec<_>>()
        };
        let (rejected, allowed, front) = (apart(&rejected), apart(&allowed), apart(&front));
        rejected.iter().for_each(|point| canvas.block(Area::around(at(point), 3.0), REJECTED));
        allowed.iter().for_each(|point| {
            canvas.add(Shape::Dot { centre: at(point), radius: 3.0, colour: BEATEN })
        });
        let line: Vec<Point> = front.iter().map(at).collect();
        if joined && line.len() > 1 {
            canvas.line(line.clone(), 2.0, palette::BLUE);
        }
        line.iter().for_each(|&centre| canvas.marker(centre, 0, palette::BLUE));
        if let Some((x, y)) = best.map(at) {
            let points = vec![(x, y - 9.0), (x + 9.0, y), (x, y + 9.0), (x - 9.0, y)];
            canvas.add(Shape::Polygon { points, colour: palette::VERMILION, opacity: 1.0 });
        }

        let shown: Vec<&[Sample; 2]> =
            rejected.iter().chain(&allowed).chain(&front).chain(best).collect();
        let mut taken: Vec<Area> = shown.iter().map(|point| Area::around(at(point), 3.5)).collect();
        taken.extend(line.windows(2).filter(|_| joined).flat_map(|ends| trail(ends[0], ends[1])));
        for point in best
            .into_iter()
            .chain(front.iter().filter(|point| best.is_none_or(|best| best[0].row != point[0].row)))
            .take(200)
        {
            let values: Vec<&str> = varied
                .iter()
                .map(|&axis| self.axes[axis].labels[self.place(point[0].row, axis)].as_str())
                .collect();
            place_label(&mut canvas, &values.join(" / "), at(point), plot, &mut taken);
        }
        for point in &shown[shown.len().saturating_sub(HOVERS)..] {
            let about = self.about(&[(metrics[1], point[1]), (metrics[0], point[0])]);
            canvas.hover(about, vec![Area::around(at(point), 5.0)]);
        }
        Ok(canvas.finish())
    }
}

fn task(search: &Search) -> String {
    let best = if search.objective.direction == Direction::Minimize { "Least" } else { "Greatest" };
    let constraints: Vec<String> = search.constraints.iter().map(ToString::to_string).collect();
    let with = if constraints.is_empty() { "" } else { " with " };
    let found = if search.best().is_some() { "" } else { ": no point is feasible" };
    format!("{best} {}{with}{}{found}.", search.objective.metric, constraints.join(", "))
}

/// Small areas along a line, for labels to keep off.
fn trail(from: Point, to: Point) -> impl Iterator<Item = Area> {
    let steps = ((to.0 - from.0).hypot(to.1 - from.1) / 6.0).ceil();
    (0..steps as u32).map(move |step| {
        let share = f64::from(step) / steps;
        Area::around((from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share), 1.5)
    })
}

/// Puts a label at the first free side of its point, or nowhere.
fn place_label(canvas: &mut Canvas, label: &str, (x, y): Point, plot: Area, taken: &mut Vec<Area>) {
    let style = font::SMALL.sized(11.0).coloured(palette::INK);
    let label = style.fit(label, 220.0);
    let sides = [
        ((x - 7.0, y - 10.0), style.right()),
        ((x + 7.0, y - 10.0), style),
        ((x + 7.0, y + 11.0), style),
        ((x - 7.0, y + 11.0), style.right()),
    ];
    for (at, style) in sides {
        let area = Area::of_text(&label, at, style);
        let inside = area.left >= plot.left
            && area.right <= plot.right
            && area.top >= plot.top - 16.0
            && area.bottom <= plot.bottom;
        if inside && !taken.iter().any(|other| other.meets(area)) {
            canvas.text(&label, at, style);
            taken.push(area.between(area.left - 5.0, area.right + 5.0));
            return;
        }
    }
}
