//! Pi-Cipher against its reference code, and against damaged input.

mod authenticity;
mod known_answers;
