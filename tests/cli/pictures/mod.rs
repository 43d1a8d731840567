//! Pictures, pages, waveforms and traces.

mod charts;
mod pages;
mod perfetto;
mod requests;
mod runs;
mod saved;
mod searches;
mod support;
mod terminal;
mod waveform;
