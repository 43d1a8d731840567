//! The chip of the wbsim simulator: scheduler, workloads and statistics.
