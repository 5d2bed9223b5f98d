//! What JavaScript sees.

mod host;
