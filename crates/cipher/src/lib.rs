//! SPNbox, Yoroi, WARX and Pi-Cipher, bit for bit.

pub mod pi;
