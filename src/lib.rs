//! A cycle-accurate simulator of the UpWB and SiWB cryptographic accelerators.

#![forbid(unsafe_code)]

pub use wbsim_cipher as cipher;
pub use wbsim_gf as gf;
