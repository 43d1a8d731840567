//! The tenants that pictures tell apart. The first few have a group each, and the rest share one.

use wbsim_sim::TenantId;

/// The last group is that of all further tenants, and of packets without a tenant.
pub(crate) const GROUPS: usize = 8;
pub(crate) const OTHERS: usize = GROUPS - 1;

#[inline]
pub(crate) fn group_of(tenant: Option<TenantId>) -> usize {
    tenant.map_or(OTHERS, |tenant| usize::from(tenant).min(OTHERS))
}
