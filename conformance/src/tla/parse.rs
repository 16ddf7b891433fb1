//! Reads the values and states that TLC prints.

use std::collections::BTreeMap;
use std::str::FromStr;

use super::value::{ESCAPES, is_name_char};
use super::{State, Value};

/// The deepest nesting that is read, which keeps the recursion within the stack.
const MAX_DEPTH: usize = 100;
/// The most members of an interval `a..b`. It is TLC's own limit on a set.
const MAX_INTERVAL: i64 = 1_000_000;

/// Text that is not a value or a state as TLC prints them.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected {expected} at {found:?}")]
pub struct SyntaxError {
    expected: String,
    found: String,
}

type Parsed<T> = Result<T, SyntaxError>;

impl FromStr for Value {
    type Err = SyntaxError;

    fn from_str(text: &str) -> Parsed<Self> {
        let mut parser = Parser { rest: text };
        let value = parser.value(0)?;
        if parser.is_done() { Ok(value) } else { Err(parser.expected("the end")) }
    }
}

/// `/\ x = 1 /\ y = 2`, or `x = 1` for a lone variable.
impl FromStr for State {
    type Err = SyntaxError;

    fn from_str(text: &str) -> Parsed<Self> {
        let mut parser = Parser { rest: text };
        parser.eat("/\\");
        let mut variables = BTreeMap::new();
        loop {
            let name = parser.name()?;
            parser.expect("=")?;
            variables.insert(name.to_owned(), parser.value(0)?);
            if parser.is_done() {
                return Ok(State { action: None, variables });
            }
            parser.expect("/\\")?;
        }
    }
}

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn value(&mut self, depth: usize) -> Parsed<Value> {
        if depth > MAX_DEPTH {
            return Err(self.expected("less nesting"));
        }
        let inner = |parser: &mut Self| parser.value(depth + 1);
        if self.eat("{") {
            Ok(Value::Set(self.list(",", "}", inner)?.into_iter().collect()))
        } else if self.eat("<<") {
            Ok(Value::tuple(self.list(",", ">>", inner)?))
        } else if self.eat("[") {
            let fields = self.list(",", "]", |parser| {
                let name = Value::Str(parser.name()?.to_owned());
                parser.expect("|->")?;
                Ok((name, inner(parser)?))
            })?;
            Ok(Value::Function(fields.into_iter().collect()))
        } else if self.eat("(") {
            let pairs = self.list("@@", ")", |parser| {
                let key = inner(parser)?;
                parser.expect(":>")?;
                Ok((key, inner(parser)?))
            })?;
            Ok(Value::Function(pairs.into_iter().collect()))
        } else if self.eat("\"") {
            self.string()
        } else if self.rest.starts_with(|c: char| c == '-' || c.is_ascii_digit()) {
            self.integer_or_interval()
        } else {
            Ok(match self.name().map_err(|_| self.expected("a value"))? {
                "TRUE" => Value::Bool(true),
                "FALSE" => Value::Bool(false),
                name => Value::Model(name.to_owned()),
            })
        }
    }

    fn list<T>(
        &mut self,
        separator: &str,
        close: &str,
        item: impl Fn(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() {
                self.expect(separator)?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn string(&mut self) -> Parsed<Value> {
        let mut text = String::new();
        let mut chars = self.rest.chars();
        loop {
            match chars.next().ok_or_else(|| self.expected("a closed string"))? {
                '"' => break,
                '\\' => {
                    let next = chars.next();
                    let escape = ESCAPES.iter().find(|(letter, _)| Some(*letter) == next);
                    text.push(escape.ok_or_else(|| self.expected("only TLA+ escapes"))?.1);
                }
                other => text.push(other),
            }
        }
        self.rest = chars.as_str();
        Ok(Value::Str(text))
    }

    fn integer_or_interval(&mut self) -> Parsed<Value> {
        let low = self.integer()?;
        if !self.eat("..") {
            return Ok(Value::Int(low));
        }
        let high = self.integer()?;
        if high.saturating_sub(low) >= MAX_INTERVAL {
            return Err(self.expected("a shorter interval"));
        }
        Ok(Value::Set((low..=high).map(Value::Int).collect()))
    }

    fn integer(&mut self) -> Parsed<i64> {
        let (digits, rest) = self.split(|c| c == '-' || c.is_ascii_digit());
        let number = digits.parse().map_err(|_| self.expected("an integer"))?;
        self.rest = rest;
        Ok(number)
    }

    fn name(&mut self) -> Parsed<&'a str> {
        let (name, rest) = self.split(is_name_char);
        if name.is_empty() {
            return Err(self.expected("a name"));
        }
        self.rest = rest;
        Ok(name)
    }

    /// The next run of characters that `belongs` accepts, and what follows it.
    fn split(&self, belongs: impl Fn(char) -> bool) -> (&'a str, &'a str) {
        let rest = self.rest.trim_start();
        rest.split_at(rest.find(|c| !belongs(c)).unwrap_or(rest.len()))
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    fn is_done(&self) -> bool {
        self.rest.trim_start().is_empty()
    }

    fn expected(&self, what: &str) -> SyntaxError {
        let found = self.rest.trim_start().chars().take(40).collect();
        SyntaxError { expected: what.to_owned(), found }
    }
}
