//! Stands in for the vector back ends on processors that have none.

use crate::Backend;
use crate::layers::Job;

#[derive(Default)]
pub(crate) struct MatrixForms;

pub(crate) fn is_available(_: Backend) -> bool {
    false
}

pub(crate) fn run(backend: Backend, _: &Job<'_>, _: &mut [u8]) {
    unreachable!("{} was checked to be available", backend.name())
}
