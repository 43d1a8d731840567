//! Pi-Cipher.
