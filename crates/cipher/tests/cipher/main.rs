//! SPNbox, Yoroi and WARX, through the public interface.

mod known_answers;
mod support;
