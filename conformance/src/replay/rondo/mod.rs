//! Replays `ReplayRondo` on Rondo-BFT's replicas, and `ReplayBreeze` on Breeze's members.

mod blocks;
mod cast;
mod holders;
mod replicas;

use prefin_kernel::Party;
use prefin_spec::Machine;

use super::step::read_party;
use super::{Crypto, Divergence, Stop, compare, first_divergence, setup};
use crate::Error;
use crate::tla::{Behaviour, ShapeError, State, Value};
use cast::Cast;

/// The honest nodes' machines. A [`Party`] is here a node's number among all nodes.
trait Nodes {
    /// Gives the machines the inputs that `step` stands for. `after` is the state that it leads to.
    fn take(&mut self, step: &Step<'_>, after: &State) -> Result<(), Stop>;

    /// What `node` has done, under the names and in the shapes of the specification's variables.
    fn observe(&self, node: Party) -> Result<Vec<(&'static str, Value)>, Stop>;
}

/// The variable `step` of `RondoSteps.tla`.
struct Step<'a> {
    /// Its place in the behaviour. Where the code has several ways in, this picks one.
    index: usize,
    action: &'a str,
    case: &'a str,
    node: Party,
    /// A view or a height.
    number: u64,
    phase: &'a str,
    block: &'a Value,
    roster: &'a Value,
    dealings: Vec<Dealing>,
}

/// One dealer's batch for one epoch.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Dealing {
    dealer: Party,
    epoch: u64,
}

pub(super) fn follow(
    machine: Machine,
    crypto: Crypto,
    behaviour: &Behaviour,
) -> Result<Option<Divergence>, Error> {
    let cast = Cast::read(setup(behaviour)?, crypto)?;
    let mut nodes: Box<dyn Nodes> = match machine {
        Machine::Breeze => Box::new(holders::Holders::new(&cast)?),
        _ => Box::new(replicas::Replicas::new(&cast)?),
    };
    first_divergence(behaviour, |index, state| {
        if index > 0 {
            nodes.take(&Step::read(index, state)?, state)?;
        }
        cast.honest().try_for_each(|node| compare(nodes.observe(node)?, node, state))
    })
}

impl<'a> Step<'a> {
    fn read(index: usize, state: &'a State) -> Result<Self, ShapeError> {
        let step = state.get("step")?;
        let dealings = step.field("dealings")?.sequence()?;
        Ok(Self {
            index,
            action: step.field("action")?.text()?,
            case: step.field("case")?.text()?,
            node: read_party(step.field("party")?)?,
            number: step.field("number")?.int()?,
            phase: step.field("phase")?.text()?,
            block: step.field("block")?,
            roster: step.field("roster")?,
            dealings: dealings.into_iter().map(Dealing::read).collect::<Result<_, _>>()?,
        })
    }

    fn unknown_action(&self) -> Stop {
        ShapeError::new("an action of this machine", self.action).into()
    }
}

impl Dealing {
    fn read(value: &Value) -> Result<Self, ShapeError> {
        Ok(Self {
            dealer: read_party(value.field("dealer")?)?,
            epoch: value.field("epoch")?.int()?,
        })
    }
}

fn set(items: impl IntoIterator<Item = Value>) -> Value {
    Value::Set(items.into_iter().collect())
}

fn diverged<T>(reason: impl Into<String>) -> Result<T, Stop> {
    Err(Stop::Diverged(reason.into()))
}
