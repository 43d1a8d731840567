//! Figures from elsewhere, such as a paper's, drawn beside the simulated ones.

use std::str::FromStr;

use wbsim_study::spelling::spelled;

use super::layout::{Layout, Series};
use super::{Chart, is_value};
use crate::numbers::rounded;
use crate::picture::axis::is_drawable;
use crate::picture::canvas::{Canvas, Key, Point};
use crate::picture::{Error, Result, palette};

/// As many sets as there are shapes.
const SETS: usize = 4;

/// A named set of figures to mark on a chart, written `NAME: AT=FIGURE; AT=FIGURE`.
#[derive(Clone, Debug)]
pub struct Marks {
    name: String,
    figures: Vec<(String, f64)>,
}

impl FromStr for Marks {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        let (name, figures) = text
            .rsplit_once(':')
            .ok_or("expected NAME: AT=FIGURE; AT=FIGURE, such as `measured: 400=5.4; 1100=11.4`")?;
        let figure = |pair: &str| {
            let (at, figure) = pair.rsplit_once('=')?;
            let figure = figure.trim().parse().ok().filter(|&n| is_drawable(n) && n >= 0.0)?;
            Some((at.trim().to_owned(), figure))
        };
        let figures = figures.trim().trim_end_matches(';').split(';').map(|pair| {
            figure(pair).ok_or(format!(
                "found `{}`, expected AT=FIGURE with a figure of 0 or more",
                pair.trim()
            ))
        });
        let figures = figures.collect::<std::result::Result<_, _>>()?;
        Ok(Self { name: name.trim().to_owned(), figures })
    }
}

/// One figure, with the places where it belongs.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    set: usize,
    /// Its place among the values along the chart.
    pub(super) along: usize,
    /// Its series, if it names one or the chart has only one.
    pub(super) series: Option<usize>,
    pub(super) figure: f64,
}

impl Mark {
    /// Draws its sign, with a rim so that it shows on a bar or a line.
    pub(super) fn draw(self, canvas: &mut Canvas, centre: Point) {
        canvas.ring(centre, palette::PAPER);
        canvas.marker(centre, shape(self.set), palette::INK);
    }

    pub(super) fn in_words(self) -> String {
        rounded(self.figure, 4)
    }
}

/// The dot comes last, since the first line of a chart has it.
fn shape(set: usize) -> usize {
    [2, 3, 1, 0][set]
}

impl Chart<'_> {
    /// `AT` is a value along the chart; after a comma it may name a series by its values.
    pub(super) fn marks(&self, layout: &Layout, series: &[Series]) -> Result<Vec<Mark>> {
        let (sets, axis) = (&self.choice.marks, &self.axes[layout.along]);
        if sets.len() > SETS {
            return Err(Error(format!(
                "{}: found {} sets, at most {SETS} fit",
                spelled("mark"),
                sets.len()
            )));
        }
        let unknown = |what: &str, typed: &str, known: Vec<&str>| {
            let known = known[..known.len().min(40)].join("; ");
            Error(format!(
                "{}: the chart has no {what} `{typed}`; it has: {known}",
                spelled("mark")
            ))
        };
        let mark = |set: usize, (at, figure): &(String, f64)| {
            let (value, named) = at.split_once(',').map_or((&**at, None), |(a, b)| (a, Some(b)));
            let along = axis.labels.iter().position(|label| is_value(label, value));
            let along = along.ok_or_else(|| {
                unknown(&axis.path, value, axis.labels.iter().map(String::as_str).collect())
            })?;
            let find = |typed: &str| {
                let is_named = |series: &Series| {
                    let (own, typed) = (series.values.split(','), typed.split(','));
                    own.clone().count() == typed.clone().count()
                        && own.zip(typed).all(|(own, typed)| is_value(own, typed))
                };
                series.iter().position(is_named).ok_or_else(|| {
                    unknown("series", typed, series.iter().map(|s| s.values.as_str()).collect())
                })
            };
            let series = named.map(find).transpose()?.or((series.len() == 1).then_some(0));
            Ok(Mark { set, along, series, figure: *figure })
        };
        let sets = sets.iter().enumerate();
        sets.flat_map(|(set, marks)| marks.figures.iter().map(move |figure| mark(set, figure)))
            .collect()
    }

    pub(super) fn mark_keys(&self) -> impl Iterator<Item = (Key, String)> {
        let sets = self.choice.marks.iter().enumerate();
        sets.map(|(set, marks)| (Key::Marker(shape(set), palette::INK), marks.name.clone()))
    }

    /// For the charts that have no place for marks.
    pub(super) fn refuse_marks(&self) -> Result<()> {
        match self.choice.marks[..] {
            [] => Ok(()),
            _ => Err(Error(format!(
                "{} applies only to {}, scaling or bars",
                spelled("mark"),
                spelled("kind=lines")
            ))),
        }
    }
}
