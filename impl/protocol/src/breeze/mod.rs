//! Breeze: the sharing of one epoch's secrets, and the reconstruction of its beacons.
//!
//! Every [`Member`] deals a batch. Holders sign for their rows, and n − t signatures are a
//! [`Certificate`]. The host's consensus chooses t + 1 certified dealers, and then commits the
//! epoch's rounds; each round's [`Beacon`] hashes the sum of one secret of each dealer.
//!
//! A certificate promises only t + 1 honest holders, and a faulty dealer picks which. So the
//! reconstruction takes the first of these that works (errata R5 and R6):
//!
//! 1. Holders of every chosen row broadcast the sum of their shares. Any t + 1 sums are
//!    interpolated, and checked against the sum of the commitments.
//! 2. After a mismatch or a timeout a member asks for help. Those that have finished send the
//!    summed polynomial, and the others the round's leaf of each row that they hold.
//! 3. If t + 1 leaves contradict their dealer's commitment, the member shows them to all. They
//!    prove the dealer faulty, so its holders send their whole rows, which can be verified.

mod beacon;
mod effect;
mod fallback;
mod member;
mod message;
mod reconstruction;
mod setup;
mod sharing;

pub use beacon::{Beacon, BeaconError, BeaconProof};
pub use effect::{Effect, Event, Fault, HostError, Input, Path, Task};
pub use member::{Config, Member};
pub use message::{Blame, Message};
pub(crate) use setup::common_subset;
pub use setup::{Certificate, Dealer, Setup};
