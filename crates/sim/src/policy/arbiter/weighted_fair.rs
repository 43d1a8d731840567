//! Start-time fair queueing, counted in bits: the tenant that is furthest behind its share goes
//! next; of equals, the request that came first.
//!
//! Each tenant has a lead, which is its next start tag less the virtual time. Virtual time runs only
//! for the tenants that contend in a pick. So a tenant saves nothing up while it is idle or its
//! cores are full, and a pick that it had no part in cannot shift its share.

use super::{Arbiter, Head};
use crate::job::owner;

#[derive(Default)]
pub(super) struct WeightedFair {
    /// For each owner, the bits that it has had beyond its share, over its weight.
    leads: Vec<f64>,
}

impl Arbiter for WeightedFair {
    fn pick(&mut self, _: u64, heads: &[Head]) -> usize {
        let [_, .., last] = heads else { return 0 };
        let of = |head: &Head| owner(head.packet.tenant);
        if self.leads.len() <= of(last) {
            self.leads.resize(of(last) + 1, 0.0);
        }
        let order = |&a: &usize, &b: &usize| {
            let (a, b) = (&heads[a], &heads[b]);
            self.leads[of(a)].total_cmp(&self.leads[of(b)]).then(a.turn.cmp(&b.turn))
        };
        let place = (0..heads.len()).min_by(order).unwrap_or(0);

        let bits = heads[place].bits as f64;
        let virtual_time = bits / heads.iter().map(|head| head.weight).sum::<f64>();
        heads.iter().for_each(|head| self.leads[of(head)] -= virtual_time);
        self.leads[of(&heads[place])] += bits / heads[place].weight;
        place
    }
}
