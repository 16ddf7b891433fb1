//! TLA+ values, states and behaviours, as TLC prints them.

mod behaviour;
mod parse;
mod value;

pub use behaviour::{Behaviour, Ending, State};
pub use parse::SyntaxError;
pub(crate) use value::is_name_char;
pub use value::{ShapeError, Value};
