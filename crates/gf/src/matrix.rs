//! Square matrices over a binary field.

use crate::{Error, Field};

/// A square matrix of 1 to 16 rows. States are row vectors: see [`apply`](Self::apply).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Matrix {
    field: Field,
    size: usize,
    entries: Vec<u32>,
}

impl Matrix {
    /// The most rows. It bounds the number of minors, and lets a set of rows fit a `u32`.
    pub(crate) const MAX_SIZE: usize = 16;

    /// The matrix with these entries, row by row.
    pub fn new(field: Field, entries: &[u32]) -> Result<Self, Error> {
        let size = entries.len().isqrt();
        if size * size != entries.len() || !(1..=Self::MAX_SIZE).contains(&size) {
            return Err(Error::Shape {
                found: entries.len(),
                expected: "n * n for n from 1 to 16",
            });
        }
        match entries.iter().find(|&&entry| !field.contains(entry)) {
            Some(&value) => Err(Error::Entry { bits: field.bits(), value }),
            None => Ok(Self { field, size, entries: entries.to_vec() }),
        }
    }

    /// `M[i][j] = row[i ^ j]`.
    pub fn hadamard(field: Field, row: &[u32]) -> Result<Self, Error> {
        if !row.len().is_power_of_two() || row.len() > Self::MAX_SIZE {
            return Err(Error::Shape { found: row.len(), expected: "1, 2, 4, 8 or 16" });
        }
        Self::new(field, &tabulate(row.len(), |i, j| row[i ^ j]))
    }

    /// `M[i][j] = row[(j - i) mod n]`.
    pub fn circulant(field: Field, row: &[u32]) -> Result<Self, Error> {
        let size = row.len();
        if !(1..=Self::MAX_SIZE).contains(&size) {
            return Err(Error::Shape { found: size, expected: "1 to 16" });
        }
        Self::new(field, &tabulate(size, |i, j| row[(j + size - i) % size]))
    }

    /// The field of the entries.
    pub fn field(&self) -> Field {
        self.field
    }

    /// The number of rows, and of columns.
    pub fn size(&self) -> usize {
        self.size
    }

    /// All entries, row by row.
    pub fn entries(&self) -> &[u32] {
        &self.entries
    }

    /// One row. Like a slice, it panics past the end.
    #[inline]
    pub fn row(&self, row: usize) -> &[u32] {
        &self.entries[row * self.size..][..self.size]
    }

    /// `M[row][column]`. Like a slice, it panics past the end.
    #[inline]
    pub fn get(&self, row: usize, column: usize) -> u32 {
        self.row(row)[column]
    }

    /// Replaces the row vector `X` by `X * M`: `Y[j]` is the sum of `X[i] * M[i][j]`.
    pub fn apply(&self, vector: &mut [u32]) -> Result<(), Error> {
        if vector.len() != self.size {
            return Err(Error::Mismatch);
        }
        let mut sums = [0; Self::MAX_SIZE];
        for (&element, row) in vector.iter().zip(self.entries.chunks_exact(self.size)) {
            for (sum, &entry) in sums.iter_mut().zip(row) {
                *sum ^= self.field.mul(element, entry);
            }
        }
        vector.copy_from_slice(&sums[..self.size]);
        Ok(())
    }

    /// The product `self * other`.
    pub fn mul(&self, other: &Self) -> Result<Self, Error> {
        if self.field != other.field {
            return Err(Error::Mismatch);
        }
        let mut product = self.clone();
        product.entries.chunks_exact_mut(self.size).try_for_each(|row| other.apply(row))?;
        Ok(product)
    }

    /// The inverse, by Gauss-Jordan elimination.
    pub fn inverse(&self) -> Result<Self, Error> {
        let Self { field, size, .. } = *self;
        let beside_identity = |i: usize| {
            self.row(i).iter().copied().chain((0..size).map(|j| u32::from(i == j))).collect()
        };
        let mut rows: Vec<Vec<u32>> = (0..size).map(beside_identity).collect();
        for column in 0..size {
            let (found, scale) = (column..size)
                .find_map(|i| Some((i, field.inverse(rows[i][column])?)))
                .ok_or(Error::Singular)?;
            rows.swap(column, found);
            let pivot: Vec<u32> = rows[column].iter().map(|&e| field.mul(e, scale)).collect();
            for row in &mut rows {
                let factor = row[column];
                row.iter_mut().zip(&pivot).for_each(|(e, &p)| *e ^= field.mul(p, factor));
            }
            rows[column] = pivot;
        }
        Ok(Self { field, size, entries: tabulate(size, |i, j| rows[i][size + j]) })
    }

    /// Whether no minor vanishes, so that the matrix is maximum distance separable.
    ///
    /// It stops at the first that does. An 8x8 matrix has 12,869 minors; a 16x16 one has 601
    /// million, so confirming that one is MDS takes many minutes.
    pub fn is_mds(&self) -> bool {
        (1..=self.size).all(|order| self.vanishing_minors(order).next().is_none())
    }

    /// The rows and columns of each singular `order` x `order` submatrix.
    pub fn vanishing_minors(&self, order: usize) -> impl Iterator<Item = (Vec<usize>, Vec<usize>)> {
        let members = |set: u32| (0..self.size).filter(|i| set >> i & 1 == 1).collect();
        let sets: Vec<Vec<usize>> = (1..1u32 << self.size)
            .filter(|set| set.count_ones() as usize == order)
            .map(members)
            .collect();
        (0..sets.len() * sets.len()).filter_map(move |pair| {
            let (rows, columns) = (&sets[pair / sets.len()], &sets[pair % sets.len()]);
            self.is_singular(rows, columns).then(|| (rows.clone(), columns.clone()))
        })
    }

    /// Eliminates by cross-multiplying, which needs no inverses.
    pub(crate) fn is_singular(&self, rows: &[usize], columns: &[usize]) -> bool {
        let order = rows.len();
        let mut minor = [[0; Self::MAX_SIZE]; Self::MAX_SIZE];
        for (target, &row) in minor.iter_mut().zip(rows) {
            target.iter_mut().zip(columns).for_each(|(e, &column)| *e = self.get(row, column));
        }
        for k in 0..order {
            let Some(found) = (k..order).find(|&i| minor[i][k] != 0) else { return true };
            minor.swap(k, found);
            let pivot = minor[k];
            for row in &mut minor[k + 1..order] {
                for j in k + 1..order {
                    row[j] = self.field.mul(row[j], pivot[k]) ^ self.field.mul(pivot[j], row[k]);
                }
            }
        }
        false
    }
}

fn tabulate(size: usize, entry: impl Fn(usize, usize) -> u32) -> Vec<u32> {
    (0..size * size).map(|n| entry(n / size, n % size)).collect()
}
