//! States and behaviours, and how to show one briefly.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::value::{fields, join};
use super::{ShapeError, SyntaxError, Value};

/// The value of every variable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct State {
    /// The action that led here, where TLC names it.
    pub action: Option<String>,
    /// The variables, by name.
    pub variables: BTreeMap<String, Value>,
}

/// What follows the last state of a behaviour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ending {
    /// Anything: the prefix already shows all.
    #[default]
    Open,
    /// The last state, for ever.
    Stuttering,
    /// The state of this index and those after it, for ever.
    BackTo(usize),
}

/// A run of a specification. State 0 is initial, and step i leads to state i.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Behaviour {
    /// The states, in order.
    pub states: Vec<State>,
    /// How it goes on.
    pub ending: Ending,
}

impl State {
    /// The value of the variable `name`.
    pub fn get(&self, name: &str) -> Result<&Value, ShapeError> {
        let missing = || {
            ShapeError::new(format_args!("the variable {name}"), join(self.variables.keys(), ", "))
        };
        self.variables.get(name).ok_or_else(missing)
    }

    /// What differs from `before`, one entry for each smallest part that changed.
    pub fn changes_from(&self, before: &State) -> Vec<String> {
        let mut changes = Vec::new();
        for (name, value) in &self.variables {
            describe_change(name, before.variables.get(name), value, &mut changes);
        }
        changes
    }
}

fn describe_change(path: &str, before: Option<&Value>, after: &Value, changes: &mut Vec<String>) {
    match (before, after) {
        (Some(before), after) if before == after => {}
        (Some(Value::Set(before)), Value::Set(after)) => {
            for (sign, members) in [('+', after - before), ('-', before - after)] {
                if !BTreeSet::is_empty(&members) {
                    changes.push(format!("{path} {sign}= {}", Value::Set(members)));
                }
            }
        }
        (Some(Value::Function(before)), Value::Function(after))
            if before.keys().all(|key| after.contains_key(key)) =>
        {
            let is_record = fields(after).is_some();
            for (key, value) in after {
                let path = match key {
                    Value::Str(name) if is_record => format!("{path}.{name}"),
                    _ => format!("{path}[{key}]"),
                };
                describe_change(&path, before.get(key), value, changes);
            }
        }
        _ => changes.push(format!("{path} = {after}")),
    }
}

impl Behaviour {
    /// The number of steps: one less than the number of states.
    pub fn steps(&self) -> usize {
        self.states.len().saturating_sub(1)
    }

    /// Reads a file of `-simulate file=…`: a module that defines `STATE_1`, `STATE_2` and so on.
    pub(crate) fn from_module(text: &str) -> Result<Self, SyntaxError> {
        let mut bodies: Vec<String> = Vec::new();
        for line in text.lines().take_while(|line| !line.starts_with("====")) {
            if line.starts_with("STATE_") {
                bodies.push(String::new());
            } else if let Some(body) = bodies.last_mut().filter(|_| !line.starts_with("\\*")) {
                body.extend([line, "\n"]);
            }
        }
        let states = bodies.iter().map(|body| body.parse()).collect::<Result<_, _>>()?;
        Ok(Self { states, ending: Ending::Open })
    }
}

/// A line for each step, with its action and only what it changed.
impl fmt::Display for Behaviour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |state: &State| state.action.clone().unwrap_or_default();
        let width = self.states.iter().map(|state| name(state).len()).max().unwrap_or(0);
        if let [only] = self.states.as_slice() {
            let nothing = State { action: None, variables: BTreeMap::new() };
            writeln!(f, "  0  {}", only.changes_from(&nothing).join("; "))?;
        }
        for (step, (before, after)) in (1..).zip(self.states.iter().zip(self.states.iter().skip(1)))
        {
            let changes = after.changes_from(before).join("; ");
            writeln!(f, "{step:>3}  {:width$}  {changes}", name(after))?;
        }
        match self.ending {
            Ending::Open => Ok(()),
            Ending::Stuttering => writeln!(f, "     and then nothing, for ever"),
            Ending::BackTo(index) => writeln!(f, "     and back to the state after step {index}"),
        }
    }
}
