//! Times each way in and out of a generated type against its peers, side by side in one run.

mod faults;
mod peers;
mod table;
mod timing;
mod workload;

pub use peers::Peers;
pub use table::Table;
pub use workload::Workload;
