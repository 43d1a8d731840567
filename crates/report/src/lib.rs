//! Tables, pictures and waveforms of the wbsim simulator.

#![forbid(unsafe_code)]

mod clock;
pub mod html;
mod numbers;
mod perfetto;
pub mod picture;
pub mod saved;
pub mod table;
pub mod text;
pub mod timeline;
mod waveform;
mod window;

pub use perfetto::Perfetto;
pub use waveform::Waveform;
pub use window::Window;
