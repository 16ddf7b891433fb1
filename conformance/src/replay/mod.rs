//! Replays TLC's behaviours on the real state machines.
//!
//! Each step of a behaviour becomes the input that it stands for. After each, every honest party's
//! state, as its machine shows it, must equal the specification's.

mod btc;
mod certificates;
mod instance;
mod jolteon;
mod ledger;
mod rondo;
mod step;

use std::collections::BTreeMap;
use std::fmt;

use prefin_crypto::ThresholdScheme;
use prefin_kernel::Party;
use prefin_spec::{Machine, Replay};

use crate::Error;
use crate::tla::{Behaviour, ShapeError, State, Value};
use crate::tlc::{Job, Sample, Tlc};
use instance::{Dealt, Instance};
use step::{Step, party_value};

/// How many of a replay's behaviours are followed a second time, with real cryptography.
const REAL_BEHAVIOURS: usize = 3;

/// The cryptography that the machines run on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Crypto {
    /// The symbolic scheme and signatures.
    Ideal,
    /// Threshold BLS and Ed25519; BLS multi-signatures on the tight path with unequal stakes.
    /// For Rondo, Breeze's commitments and Ed25519.
    Real,
}

/// The first step at which the code parts from a behaviour.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Divergence {
    /// The step, which is the index of the state that it leads to.
    pub step: usize,
    /// Its action.
    pub action: String,
    /// The difference, in words.
    pub reason: String,
}

/// What came of a replay.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The behaviours that TLC drew.
    pub behaviours: usize,
    /// How many of them were also followed with [`Crypto::Real`].
    pub real_behaviours: usize,
    /// The steps that the code followed, by action and then by case. A case that the module
    /// declares is here even if it has no step.
    pub steps: BTreeMap<String, BTreeMap<String, usize>>,
    /// The behaviours that the code did not follow, each up to the step where it parted.
    pub divergences: Vec<(Behaviour, Divergence)>,
}

/// A verdict on a replay.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// The code followed every step. Unless it is a mutant, every case of every action came up.
    Conforms,
    /// The code parted from some behaviour; for a mutant, only at the action that it names.
    Diverges,
    /// The code parted from a mutant at another action.
    WrongDivergence,
    /// The code followed every step, but some case never came up.
    UnreplayedAction,
}

/// The honest parties' machines, and the network between them.
trait System {
    /// Gives the machines the inputs that `step` stands for. `after` is the state that it leads to.
    fn take(&mut self, step: &Step<'_>, after: &State) -> Result<(), Stop>;

    /// What `party` has done, under the names and in the shapes of the specification's variables.
    fn observe(&self, party: Party, after: &State) -> Result<Vec<(&'static str, Value)>, Stop>;
}

/// Why a behaviour was not followed to its end.
enum Stop {
    Diverged(String),
    Misfit(ShapeError),
}

impl From<ShapeError> for Stop {
    fn from(error: ShapeError) -> Self {
        Self::Misfit(error)
    }
}

/// Has TLC draw `replay`'s behaviours from `seed`.
pub fn draw(tlc: &Tlc, replay: &Replay, seed: u32) -> Result<Vec<Behaviour>, Error> {
    let sample = Sample { behaviours: replay.behaviours, depth: replay.depth, seed };
    tlc.simulate(&Job::new(&replay.module, &replay.config), sample)
}

/// Draws `replay`'s behaviours from `seed`, and follows them all.
pub fn run(tlc: &Tlc, replay: &Replay, seed: u32) -> Result<Report, Error> {
    let mut report = Report::default();
    for mut behaviour in draw(tlc, replay, seed)? {
        let mut divergence = follow(replay.machine, Crypto::Ideal, &behaviour)?;
        if divergence.is_none() && report.real_behaviours < REAL_BEHAVIOURS {
            divergence = follow(replay.machine, Crypto::Real, &behaviour)?;
            report.real_behaviours += 1;
        }
        report.count(&behaviour, divergence.as_ref())?;
        if let Some(divergence) = divergence {
            behaviour.states.truncate(divergence.step + 1);
            report.divergences.push((behaviour, divergence));
        }
    }
    Ok(report)
}

/// Follows one behaviour of a replay on fresh machines.
pub fn follow(
    machine: Machine,
    crypto: Crypto,
    behaviour: &Behaviour,
) -> Result<Option<Divergence>, Error> {
    if matches!(machine, Machine::Rondo | Machine::Breeze) {
        return rondo::follow(machine, crypto, behaviour);
    }
    let instance = Instance::read(setup(behaviour)?)?;
    match crypto {
        Crypto::Ideal => follow_on(machine, instance.deal_ideal()?, behaviour),
        Crypto::Real if instance.needs_multisig() => {
            follow_on(machine, instance.deal_multisig()?, behaviour)
        }
        Crypto::Real => follow_on(machine, instance.deal_bls()?, behaviour),
    }
}

/// `behaviour` for display: the variable `step` gives way to the name of its action.
pub fn with_named_steps(mut behaviour: Behaviour) -> Behaviour {
    for state in &mut behaviour.states {
        let step = state.variables.remove("step");
        let action = step.as_ref().and_then(|step| step.field("action").ok()?.text().ok());
        state.action = action.map(str::to_owned);
    }
    behaviour
}

fn follow_on<S: ThresholdScheme<KeyShare: Clone>>(
    machine: Machine,
    dealt: Dealt<S>,
    behaviour: &Behaviour,
) -> Result<Option<Divergence>, Error> {
    let mut system: Box<dyn System> = match machine {
        Machine::Btc => Box::new(btc::Parties::new(&dealt)?),
        Machine::Jolteon => Box::new(jolteon::Validators::new(&dealt)?),
        other => return Err(ShapeError::new("a machine to replay on", format!("{other:?}")).into()),
    };
    first_divergence(behaviour, |index, state| {
        if index > 0 {
            system.take(&Step::read(index, state)?, state)?;
        }
        dealt.honest().try_for_each(|party| compare(system.observe(party, state)?, party, state))
    })
}

/// Has `reach` bring the machines to each state in turn.
fn first_divergence(
    behaviour: &Behaviour,
    mut reach: impl FnMut(usize, &State) -> Result<(), Stop>,
) -> Result<Option<Divergence>, Error> {
    for (index, state) in behaviour.states.iter().enumerate() {
        match reach(index, state) {
            Ok(()) => {}
            Err(Stop::Misfit(error)) => return Err(error.into()),
            Err(Stop::Diverged(reason)) => {
                let (action, _) = action_and_case(state)?;
                return Ok(Some(Divergence { step: index, action: action.into(), reason }));
            }
        }
    }
    Ok(None)
}

fn action_and_case(state: &State) -> Result<(&str, &str), ShapeError> {
    let step = state.get("step")?;
    Ok((step.field("action")?.text()?, step.field("case")?.text()?))
}

fn compare(observed: Vec<(&str, Value)>, party: Party, state: &State) -> Result<(), Stop> {
    let name = party_value(party);
    for (variable, code) in observed {
        let spec = state.get(variable)?.at(&name)?;
        if *spec != code {
            return Err(Stop::Diverged(format!(
                "{variable}[{name}] is {spec} in the specification, and {code} in the code"
            )));
        }
    }
    Ok(())
}

fn setup(behaviour: &Behaviour) -> Result<&Value, ShapeError> {
    let first = behaviour.states.first().ok_or_else(|| ShapeError::new("a state", "none"))?;
    first.get("setup")
}

impl Report {
    /// The verdict on `replay`, of which this is the report.
    pub fn outcome(&self, replay: &Replay) -> Outcome {
        let is_elsewhere = |(_, divergence): &(_, Divergence)| {
            replay.diverges_at.as_ref().is_some_and(|action| *action != divergence.action)
        };
        let is_complete = self.total_steps() > 0 && self.unreplayed().next().is_none();
        match self.divergences.as_slice() {
            [] if is_complete || replay.diverges_at.is_some() => Outcome::Conforms,
            [] => Outcome::UnreplayedAction,
            some if some.iter().any(is_elsewhere) => Outcome::WrongDivergence,
            _ => Outcome::Diverges,
        }
    }

    /// All the steps that the code followed.
    pub fn total_steps(&self) -> usize {
        self.steps.values().flat_map(BTreeMap::values).sum()
    }

    /// Each action and case that never came up.
    pub fn unreplayed(&self) -> impl Iterator<Item = (&str, &str)> {
        self.steps.iter().flat_map(|(action, cases)| {
            let unseen = cases.iter().filter(|(_, steps)| **steps == 0);
            unseen.map(move |(case, _)| (action.as_str(), case.as_str()))
        })
    }

    fn count(&mut self, behaviour: &Behaviour, parted: Option<&Divergence>) -> Result<(), Error> {
        self.behaviours += 1;
        for declared in setup(behaviour)?.field("cases")?.set()? {
            let (action, case) = (declared.at(&Value::Int(1))?, declared.at(&Value::Int(2))?);
            self.counter(action.text()?, case.text()?);
        }
        let followed = parted.map_or(usize::MAX, |divergence| divergence.step);
        for state in behaviour.states.iter().take(followed).skip(1) {
            let (action, case) = action_and_case(state)?;
            *self.counter(action, case) += 1;
        }
        Ok(())
    }

    fn counter(&mut self, action: &str, case: &str) -> &mut usize {
        self.steps.entry(action.into()).or_default().entry(case.into()).or_default()
    }
}

impl Outcome {
    /// What `replay` must come to.
    pub fn expected_of(replay: &Replay) -> Self {
        if replay.diverges_at.is_some() { Self::Diverges } else { Self::Conforms }
    }

    /// Its word in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Conforms => "conforms",
            Self::Diverges => "diverges",
            Self::WrongDivergence => "wrong-divergence",
            Self::UnreplayedAction => "unreplayed-action",
        }
    }
}

impl fmt::Display for Divergence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "at step {} ({}), {}", self.step, self.action, self.reason)
    }
}
