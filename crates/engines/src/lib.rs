//! The AES, ARX and polynomial multiplier engines of the wbsim simulator.
