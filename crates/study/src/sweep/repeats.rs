//! One point's figures over several seeds.

use crate::metrics::Figure;

/// The mean of numbers; otherwise the commonest figure, the earliest among equals.
pub(super) fn combine(figures: &[Figure]) -> Figure {
    match figures[0] {
        first if figures.iter().all(|figure| *figure == first) => first,
        Figure::Flag(_) | Figure::Resource(_) => {
            let count = |figure: &&Figure| figures.iter().filter(|other| other == figure).count();
            figures.iter().rev().max_by_key(count).copied().unwrap_or(Figure::Missing)
        }
        _ => numbers(figures).map_or(Figure::Missing, |numbers| Figure::Real(mean(&numbers))),
    }
}

/// Half the width of the 95% confidence interval of the mean of two or more figures.
pub(super) fn half_interval(figures: &[Figure]) -> Figure {
    let Some(numbers) = numbers(figures) else { return Figure::Missing };
    // From the first, so that equal numbers give exactly 0.
    let offsets: Vec<f64> = numbers.iter().map(|number| number - numbers[0]).collect();
    let (count, mean) = (offsets.len() as f64, mean(&offsets));
    let variance =
        offsets.iter().map(|offset| (offset - mean).powi(2)).sum::<f64>() / (count - 1.0);
    Figure::Real(student_975(offsets.len() - 1) * (variance / count).sqrt())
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
