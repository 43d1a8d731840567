//! Pictures, pages and waveforms, as a user asks for them.
