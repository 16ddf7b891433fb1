//! What a run of Rondo needs beside its scenario.

use prefin_crypto::vss::Shape;
use prefin_kernel::quorum::fault_bound;
use prefin_kernel::rondo::MIN_COMMITTEE_SIZE;
use prefin_kernel::{Committee, Party, Round, Stake};
use prefin_protocol::rondo::{Change, GenesisError, Mode};

use crate::{Adversary, Scenario, SimError};

/// The scheme that shares the secrets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sharing {
    /// The paper's own.
    Breeze,
    /// BatchHAVEN's commitments and rows, without its echoes.
    Haven,
}

/// The first committee, the batch, and who comes and goes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parameters {
    /// The size of the first committee.
    pub members: usize,
    /// B, the beacons in an epoch.
    pub batch: usize,
    /// As each of these rounds begins, a new node starts, catches up, and asks to join.
    pub joins: Vec<Round>,
    /// As each of these rounds begins, the longest-serving member asks to leave.
    pub leaves: Vec<Round>,
    /// When members deal.
    pub mode: Mode,
    /// How they deal.
    pub sharing: Sharing,
}

impl Sharing {
    /// Its name in flags and reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Breeze => "breeze",
            Self::Haven => "haven",
        }
    }
}

impl Parameters {
    /// The limit on nodes² × rounds and on nodes² × batch, which bounds memory: every node keeps
    /// every beacon's proof, and a row of every dealer. BatchHAVEN's rows count nodes times over.
    pub const MAX_SHARES: u64 = 10_000_000;

    /// Breeze in the default mode, with a committee that stays as it is.
    pub fn new(members: usize, batch: usize) -> Self {
        let (mode, sharing) = (Mode::Sequential, Sharing::Breeze);
        Self { members, batch, joins: Vec::new(), leaves: Vec::new(), mode, sharing }
    }

    /// Every node, for [`Scenario::new`].
    pub fn nodes(&self) -> Result<Committee, SimError> {
        Shape::new(self.members, self.batch).map_err(GenesisError::from)?;
        let nodes = self.members + self.joins.len();
        let stakes = (nodes <= Scenario::MAX_VALIDATORS).then(|| vec![Stake(1); nodes]);
        stakes.and_then(|all| Committee::new(all).ok()).ok_or(SimError::TooManyValidators(nodes))
    }

    /// Refuses a run that is inconsistent or past a limit.
    pub fn check(&self, scenario: &Scenario) -> Result<(), SimError> {
        if scenario.committee != self.nodes()? {
            return Err(SimError::OtherNodes);
        }
        scenario.check()?;
        let (nodes, rounds) = (scenario.committee.size(), scenario.rounds);
        let max = Self::MAX_SHARES / (nodes * nodes) as u64;
        let max_batch = if self.sharing == Sharing::Haven { max / nodes as u64 } else { max };
        let mut changes = self.joins.iter().chain(&self.leaves);
        if rounds > max {
            Err(SimError::TooLarge { nodes, what: "the rounds are", max })
        } else if self.batch as u64 > max_batch {
            Err(SimError::TooLarge { nodes, what: "the batch is", max: max_batch })
        } else if let Some(&round) = changes.find(|round| !(1..=rounds).contains(round)) {
            Err(SimError::ChangeOutsideRun(round, rounds))
        } else if self.leaves.len() + MIN_COMMITTEE_SIZE as usize > nodes {
            Err(SimError::TooFewMembers)
        } else {
            Ok(())
        }
    }

    /// Takes `offline` seeded members offline, and gives the scenario's adversary as many others as
    /// the smallest possible committee tolerates.
    pub fn pick_faulty(&self, scenario: &mut Scenario, offline: usize) -> Result<(), SimError> {
        let smallest = self.members.saturating_sub(self.leaves.len()) as u128;
        let tolerated = fault_bound(Stake(smallest.max(MIN_COMMITTEE_SIZE.into()))).0 as usize;
        let members: Vec<Party> = scenario.committee.parties().take(self.members).collect();
        let (leavers, stayers) = members.split_at(self.leaves.len().min(members.len()));
        if offline > tolerated.min(stayers.len()) {
            return Err(SimError::TooManyOffline(tolerated.min(stayers.len())));
        }
        scenario.offline = scenario.pick_among(stayers.to_vec(), Stake(offline as u128));
        let candidates = match scenario.adversary {
            Some(Adversary::VotingLeaver) if leavers.is_empty() => {
                return Err(SimError::NobodyLeaves);
            }
            Some(Adversary::VotingLeaver) => leavers,
            Some(adversary) if adversary.corrupts() => &members,
            _ => return Ok(()),
        };
        let budget = Stake((tolerated - offline) as u128);
        scenario.corrupt = scenario.pick_among(candidates.to_vec(), budget);
        if scenario.corrupt.is_empty() { Err(SimError::NobodyCorrupt) } else { Ok(()) }
    }

    /// Who asks for what, and in which round.
    pub(super) fn changes(&self) -> Vec<(Round, Party, Change)> {
        let in_turn = |rounds: &[Round], first: usize, change| {
            let mut rounds = rounds.to_vec();
            rounds.sort_unstable();
            rounds.into_iter().zip(first as u32..).map(move |(r, node)| (r, Party(node), change))
        };
        let joins = in_turn(&self.joins, self.members, Change::Join);
        joins.chain(in_turn(&self.leaves, 0, Change::Leave)).collect()
    }
}
