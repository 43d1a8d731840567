//! Work on threads of its own, which Ctrl-C or an exception in a policy can stop.

use std::io;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use pyo3::prelude::*;
use wbsim::sim::{Observer, Progress, Simulation};
use wbsim::study::{Runner, Trial};
use wbsim::{Error, Report};

use crate::errors::{RunError, raised};
use crate::policy::{Callback, TenantNames};

/// How long Ctrl-C may go unnoticed.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// One call from Python, with its policies.
#[pyclass(frozen, module = "wbsim._native")]
pub(crate) struct Job {
    arbiter: Option<Py<PyAny>>,
    placement: Option<Py<PyAny>>,
    threads: Option<u16>,
    /// The first exception, which ends the job.
    exception: Arc<OnceLock<PyErr>>,
}

#[pymethods]
impl Job {
    #[new]
    fn new(arbiter: Option<Py<PyAny>>, placement: Option<Py<PyAny>>, threads: Option<u16>) -> Self {
        Self { arbiter, placement, threads, exception: Arc::default() }
    }
}

impl Job {
    /// Does `work` without the interpreter's lock. Only the main thread hears of signals, so the
    /// calling thread does nothing but listen for them.
    pub(crate) fn carry_out<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce() -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from));
        let pool = pool.build();
        let pool = pool.map_err(|e| RunError::new_err(format!("cannot start threads: {e}")))?;
        let result = py.detach(|| {
            let (sender, receiver) = mpsc::channel();
            pool.in_place_scope(|scope| {
                scope.spawn(move |_| drop(sender.send(work())));
                loop {
                    match receiver.recv_timeout(SIGNAL_INTERVAL) {
                        Err(RecvTimeoutError::Timeout) => self.check_signals(),
                        ended => return ended,
                    }
                }
            })
        });
        match self.exception.get() {
            Some(exception) => Err(exception.clone_ref(py)),
            None => result.expect("the scope passes on a panic").map_err(raised),
        }
    }

    fn check_signals(&self) {
        if let Err(exception) = Python::attach(|py| py.check_signals()) {
            self.exception.get_or_init(|| exception);
        }
    }

    /// What one run needs of the job.
    pub(crate) fn watcher(&self) -> Watcher {
        Watcher { exception: self.exception.clone(), tenants: TenantNames::default() }
    }

    /// Gives `simulation` the job's policies, and lets the job stop it.
    pub(crate) fn attach<'a>(
        &self,
        mut simulation: Simulation<'a>,
        watcher: &'a mut Watcher,
    ) -> Simulation<'a> {
        let callback = |policy| {
            Box::new(Callback::new(policy, watcher.tenants.clone(), self.exception.clone()))
        };
        if let Some(arbiter) = &self.arbiter {
            simulation = simulation.arbiter(callback(arbiter));
        }
        if let Some(placement) = &self.placement {
            simulation = simulation.placement(callback(placement));
        }
        simulation.observer(watcher)
    }
}

impl Runner for Job {
    fn run(&self, trial: Trial<'_>) -> Result<Report, Error> {
        let mut watcher = self.watcher();
        watcher.check()?;
        let simulation = self.attach(trial.simulation(), &mut watcher);
        let report = trial.run(simulation);
        // A policy's exception must end the job, and not just fail one point.
        watcher.check().and(report)
    }
}

/// Stops a run once its job has an exception, and keeps its tenants' names for the policies.
pub(crate) struct Watcher {
    exception: Arc<OnceLock<PyErr>>,
    tenants: TenantNames,
}

impl Watcher {
    fn go_on(&self) -> io::Result<()> {
        self.exception.get().map_or(Ok(()), |_| Err(io::ErrorKind::Interrupted.into()))
    }

    fn check(&self) -> Result<(), Error> {
        self.go_on().map_err(|error| wbsim::sim::Error::Observer(error).into())
    }
}

impl Observer for Watcher {
    fn progress(&mut self, _: Progress) -> io::Result<()> {
        self.go_on()
    }

    fn has_seen_enough(&self) -> bool {
        true
    }

    fn tenants(&mut self, names: &[String]) {
        self.tenants.update(names);
    }
}
