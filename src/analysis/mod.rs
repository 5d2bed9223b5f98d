//! Questions about rules: exact and simulated odds, and the charts and diagrams that show them.

pub mod chart;
pub mod diagram;
pub mod odds;
pub mod simulate;
