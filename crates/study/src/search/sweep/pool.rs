//! The latencies of several runs, counted together.

use std::io;

use wbsim_sim::{Completion, Histogram, Observer};

use crate::Report;

#[derive(Clone, Default)]
pub(super) struct Pool {
    all: Histogram,
    /// By the tenant's number, which no seed changes.
    tenants: Vec<Histogram>,
}

impl Pool {
    pub(super) fn add(&mut self, other: &Self) {
        self.all.add(&other.all);
        self.tenants.resize(self.tenants.len().max(other.tenants.len()), Histogram::default());
        self.tenants.iter_mut().zip(&other.tenants).for_each(|(own, other)| own.add(other));
    }

    /// Puts these latencies in place of a report's own.
    pub(super) fn write_into(&self, report: &mut Report) {
        let summary = &mut report.summary;
        summary.latency_cycles = self.all.spread().unwrap_or_default();
        for (place, tenant) in summary.tenants.iter_mut().enumerate() {
            tenant.latency_cycles = self.tenants.get(place).and_then(Histogram::spread);
        }
    }
}

impl Observer for Pool {
    fn done(&mut self, request: &Completion) -> io::Result<()> {
        if request.measured {
            self.all.record(request.latency());
            if let Some(tenant) = request.tenant.map(usize::from) {
                if self.tenants.len() <= tenant {
                    self.tenants.resize(tenant + 1, Histogram::default());
                }
                self.tenants[tenant].record(request.latency());
            }
        }
        Ok(())
    }

    fn wants_packets(&self) -> bool {
        false
    }
}
