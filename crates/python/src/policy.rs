//! An arbiter or a placement that is written in Python.

use std::cell::RefCell;
use std::num::{NonZeroU32, NonZeroU64};
use std::rc::Rc;
use std::sync::{Arc, OnceLock};

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyType};
use pyo3::{IntoPyObjectExt, PyClass};
use wbsim::sim::{self, Arbiter, Candidates, Placement, TenantId};

/// The packet that is first in one tenant's queue.
#[pyclass(frozen, get_all, module = "wbsim")]
pub(crate) struct Head {
    tenant: Option<String>,
    request: u64,
    arrival: u64,
    key: Option<u64>,
    turn: u64,
    bits: u64,
    packets_left: u64,
    priority: u32,
    weight: f64,
}

/// A packet that needs a core.
#[pyclass(frozen, get_all, module = "wbsim")]
pub(crate) struct Packet {
    cycle: u64,
    tenant: Option<String>,
    request: u64,
    arrival: u64,
    key: Option<u64>,
    blocks: Option<u32>,
}

/// A core that could take the packet.
#[pyclass(frozen, get_all, module = "wbsim")]
pub(crate) struct Core {
    number: usize,
    unfinished: u32,
    holds_key: bool,
    last_used: Option<u64>,
}

/// The names of a run's tenants, which grow as a log is read.
#[derive(Clone, Default)]
pub(crate) struct TenantNames(Rc<RefCell<Vec<String>>>);

impl TenantNames {
    pub(crate) fn update(&self, names: &[String]) {
        let mut known = self.0.borrow_mut();
        let count = known.len();
        known.extend_from_slice(&names[count..]);
    }

    pub(crate) fn get(&self, tenant: Option<TenantId>) -> Option<String> {
        self.0.borrow().get(usize::from(tenant?)).cloned()
    }
}

/// The policy of one run.
pub(crate) struct Callback {
    /// A function, or a class until the first call makes an instance of it.
    policy: Py<PyAny>,
    tenants: TenantNames,
    exception: Arc<OnceLock<PyErr>>,
}

impl Callback {
    pub(crate) fn new(
        policy: &Py<PyAny>,
        tenants: TenantNames,
        exception: Arc<OnceLock<PyErr>>,
    ) -> Self {
        Self { policy: Python::attach(|py| policy.clone_ref(py)), tenants, exception }
    }

    /// The place among `options` of the one that the policy returns. After an exception it is
    /// `None`, for which the caller gives the chip an answer that stops the run.
    fn choose<T>(
        &mut self,
        role: &str,
        subject: impl for<'py> IntoPyObject<'py>,
        options: Vec<T>,
    ) -> Option<usize>
    where
        T: PyClass + Into<PyClassInitializer<T>>,
    {
        if self.exception.get().is_some() {
            return None;
        }
        let chosen = Python::attach(|py| {
            if self.policy.bind(py).is_instance_of::<PyType>() {
                self.policy = self.policy.call0(py)?;
            }
            let options = options.into_iter().map(|option| Bound::new(py, option));
            let options = options.collect::<PyResult<Vec<_>>>()?;
            let arguments = (subject.into_py_any(py)?, PyList::new(py, &options)?);
            let answer = self.policy.bind(py).call1(arguments)?;
            options.iter().position(|option| option.as_any().is(&answer)).ok_or_else(|| {
                PyTypeError::new_err(format!(
                    "the {role} returned {answer:?}, expected an item of the list that it was given"
                ))
            })
        });
        chosen.map_err(|exception| self.exception.get_or_init(|| exception)).ok()
    }
}

impl Arbiter for Callback {
    fn pick(&mut self, cycle: u64, heads: &[sim::Head]) -> usize {
        let head = |head: &sim::Head| Head {
            tenant: self.tenants.get(head.packet.tenant),
            request: head.packet.request,
            arrival: head.packet.arrival,
            key: head.packet.key.map(NonZeroU64::get),
            turn: head.turn,
            bits: head.bits,
            packets_left: head.packets_left,
            priority: head.priority,
            weight: head.weight,
        };
        let heads = heads.iter().map(head).collect();
        self.choose("arbiter", cycle, heads).unwrap_or(usize::MAX)
    }
}

impl Placement for Callback {
    fn place(&mut self, packet: &sim::Packet, candidates: &Candidates<'_>) -> usize {
        let core = |view: &sim::CoreView| Core {
            number: view.core,
            unfinished: view.unfinished,
            holds_key: packet.key.is_some_and(|key| candidates.holds_key(view, key)),
            last_used: view.last_used,
        };
        let cores = candidates.iter().map(core).collect();
        let packet = Packet {
            cycle: candidates.cycle(),
            tenant: self.tenants.get(packet.tenant),
            request: packet.request,
            arrival: packet.arrival,
            key: packet.key.map(NonZeroU64::get),
            blocks: packet.blocks.map(NonZeroU32::get),
        };
        let place = self.choose("placement", packet, cores);
        place.and_then(|place| candidates.iter().nth(place)).map_or(usize::MAX, |view| view.core)
    }
}
