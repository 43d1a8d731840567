//! Binary fields, and matrices over them.
