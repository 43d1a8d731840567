//! The three engines against known answers, their plain functions and their cycle formulas.

mod aes;
mod arx;
mod assembler;
mod polymul;
mod support;
