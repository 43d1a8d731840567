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
        if bucket(value) >= self.counts.len() {
            self.grow();
        }
        self.counts[bucket(value)] += 1;
    }

    /// The same for many values. In a steady state they are all equal.
    pub(super) fn record_all(&mut self, values: &[u64]) {
        match values {
            [first, rest @ ..]
                if rest.iter().fold(0, |bits, value| bits | (value ^ first)) == 0 =>
            {
                self.record_in_one_bucket(values);
            }
            _ => values.iter().for_each(|&value| self.record(value)),
        }
    }

    /// The same for values that never fall, so that each bucket is visited once.
    pub(super) fn record_rising(&mut self, mut values: &[u64]) {
        while let Some(&first) = values.first() {
            let highest = highest_in(bucket(first));
            let (together, rest) =
                values.split_at(values.iter().take_while(|&&value| value <= highest).count());
            self.record_in_one_bucket(together);
            values = rest;
        }
    }

    /// The last value is the greatest.
    fn record_in_one_bucket(&mut self, values: &[u64]) {
        let Some((&last, others)) = values.split_last() else { return };
        self.record(last);
        self.counts[bucket(last)] += others.len() as u64;
        self.sum += others.iter().map(|&value| u128::from(value)).sum::<u128>();
    }

    #[cold]
    fn grow(&mut self) {
        self.counts.resize((bucket(self.max) + 1).next_multiple_of(1 << PRECISION_BITS), 0);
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
