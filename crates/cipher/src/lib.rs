//! SPNbox, Yoroi, WARX and Pi-Cipher, bit for bit.

mod algorithm;
mod error;
mod keyed;
mod keys;
mod layers;
mod params;
pub mod pi;
mod portable;
mod sbox;

pub use algorithm::Algorithm;
pub use error::Error;
pub use keyed::Cipher;
pub use layers::{Direction, Layer, Step};
pub use params::{ElementOrder, Params, YoroiOrder};
pub use wbsim_gf as gf;
