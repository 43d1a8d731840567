//! Making matrices that are maximum distance separable (MDS), and telling quickly whether one is.

use crate::{Error, Field, Matrix};

/// Up to this size, all minors can be tried in milliseconds.
const SMALL: usize = 8;
/// The largest minors that are tried in a larger matrix.
const SMALL_MINOR: usize = 3;

impl Matrix {
    /// A random MDS matrix of `size` rows: the Cauchy matrix `r[i] * c[j] / (x[i] + y[j])`.
    ///
    /// It takes `x`, `y`, `r` and `c` in this order from the low bits of the values of `random`,
    /// which must be uniform. It skips a value that is already among `x` and `y`, and a zero for
    /// `r` or `c`. So the field needs at least `2 * size` elements.
    pub fn random_mds(
        field: Field,
        size: usize,
        mut random: impl FnMut() -> u32,
    ) -> Result<Self, Error> {
        if !(1..=Self::MAX_SIZE).contains(&size) || 2 * size as u64 > 1 << field.bits() {
            let expected = "1 to 16 in a row, and at most half as many as the field has elements";
            return Err(Error::Shape { found: size, expected });
        }
        let mut elements = std::iter::repeat_with(|| random() & field.mask());
        let mut points = Vec::new();
        while points.len() < 2 * size {
            points.extend(elements.next().filter(|point| !points.contains(point)));
        }
        let scales: Vec<u32> = elements.filter(|&scale| scale != 0).take(2 * size).collect();
        let entry = |place: usize| {
            let (i, j) = (place / size, size + place % size);
            let quotient = field.inverse(points[i] ^ points[j]).expect("the points differ");
            field.mul(field.mul(scales[i], scales[j]), quotient)
        };
        Self::new(field, &(0..size * size).map(entry).collect::<Vec<u32>>())
    }

    /// What [`is_mds`](Self::is_mds) would say, where that can be told at once.
    ///
    /// It is `None` only for a matrix of more than 8 rows that is no Cauchy matrix and has no
    /// vanishing minor of up to 3 rows.
    pub fn is_mds_if_known(&self) -> Option<bool> {
        let vanishes = |order: usize| self.vanishing_minors(order).next().is_some();
        if self.is_cauchy() {
            Some(true)
        } else if self.size() <= SMALL {
            Some(self.is_mds())
        } else {
            (1..=SMALL_MINOR).any(vanishes).then_some(false)
        }
    }

    /// Roth and Lempel's test: the reciprocals of the entries form a matrix of rank 2 in which no
    /// 2x2 minor vanishes. Every such matrix is MDS.
    fn is_cauchy(&self) -> bool {
        let field = self.field();
        let reciprocals: Option<Vec<u32>> =
            self.entries().iter().map(|&entry| field.inverse(entry)).collect();
        let Some(Ok(reciprocals)) = reciprocals.map(|entries| Self::new(field, &entries)) else {
            return false;
        };
        // Where the top left 2x2 minor is not zero, the rank is 2 exactly if every 3x3 minor that
        // contains it is zero.
        let mut borders = (2..self.size()).flat_map(|i| (2..self.size()).map(move |j| (i, j)));
        borders.all(|(i, j)| reciprocals.is_singular(&[0, 1, i], &[0, 1, j]))
            && reciprocals.vanishing_minors(2).next().is_none()
    }
}
