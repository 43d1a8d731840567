//! A matrix with its inverse, and the forms of them that the back ends make on first use.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

use wbsim_gf::Matrix;

use crate::vector::MatrixForms;

/// The linear layer as a sum of images, one for each nibble of the state.
pub(crate) struct LinearLayer(pub(crate) Vec<[u128; 16]>);

pub(crate) struct Mixing {
    pub(crate) forward: Matrix,
    pub(crate) inverse: Matrix,
    /// The portable back end's tables, by direction and then by element order.
    pub(crate) layers: [[OnceLock<LinearLayer>; 2]; 2],
    /// The vector back ends' forms, by direction.
    #[allow(dead_code, reason = "some processors have no vector back end")]
    pub(crate) forms: [MatrixForms; 2],
}

impl Mixing {
    pub(crate) fn new(forward: Matrix) -> Result<Self, wbsim_gf::Error> {
        Ok(Self {
            inverse: forward.inverse()?,
            forward,
            layers: Default::default(),
            forms: Default::default(),
        })
    }
}

impl PartialEq for Mixing {
    fn eq(&self, other: &Self) -> bool {
        self.forward == other.forward
    }
}

impl Eq for Mixing {}

impl Hash for Mixing {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.forward.hash(state);
    }
}

impl fmt::Debug for Mixing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.forward.fmt(f)
    }
}
