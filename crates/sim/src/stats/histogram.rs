//! Percentiles in bounded memory.
//!
//! The layout is HdrHistogram's, cut down to what the hot loop can afford twice for every packet.

use super::Spread;

/// Buckets for each doubling: their width is under 0.1% of their values.
const PRECISION_BITS: u32 = 10;

#[derive(Clone, Default)]
pub(super) struct Histogram {
    counts: Vec<u64>,
    sum: u128,
    max: u64,
}

#[inline]
fn bucket(value: u64) -> usize {
    let shift = (value | 1 << PRECISION_BITS).ilog2() - PRECISION_BITS;
    ((shift as usize) << PRECISION_BITS) + (value >> shift) as usize
}

fn highest_in(bucket: usize) -> u64 {
    let shift = (bucket >> PRECISION_BITS).saturating_sub(1);
    let leading_bits = (bucket - (shift << PRECISION_BITS)) as u64;
    leading_bits << shift | ((1 << shift) - 1)
}

impl Histogram {
    #[inline]
    pub(super) fn record(&mut self, value: u64) {
        self.sum += u128::from(value);
        self.max = self.max.max(value);
        match self.counts.get_mut(bucket(value)) {
            Some(count) => *count += 1,
            None => self.grow(bucket(value)),
        }
    }

    #[cold]
    fn grow(&mut self, bucket: usize) {
        self.counts.resize((bucket + 1).next_multiple_of(1 << PRECISION_BITS), 0);
        self.counts[bucket] = 1;
    }

    /// `None` if nothing was recorded.
    pub(super) fn spread(&self) -> Option<Spread> {
        let total: u64 = self.counts.iter().sum();
        if total == 0 {
            return None;
        }
        let (mut bucket, mut seen) = (0, self.counts[0]);
        let [p50, p90, p99, p999] = [500, 900, 990, 999].map(|per_mille: u128| {
            let rank = (u128::from(total) * per_mille).div_ceil(1000) as u64;
            while seen < rank {
                bucket += 1;
                seen += self.counts[bucket];
            }
            highest_in(bucket).min(self.max)
        });
        Some(Spread { mean: self.sum as f64 / total as f64, p50, p90, p99, p999, max: self.max })
    }
}
