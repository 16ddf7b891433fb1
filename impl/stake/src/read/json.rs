//! JSON values that keep their spelling and their place: a number is never a float, and an
//! error has a line.

use std::collections::BTreeSet;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::{ReadError, quoted};

/// A text that holds JSON values.
pub struct Document<'a> {
    text: &'a str,
    line_ends: Vec<u32>,
}

/// A value within a [`Document`].
#[derive(Clone, Copy)]
pub struct Node<'a> {
    document: &'a Document<'a>,
    raw: &'a str,
}

/// An object's members, in the order of the file.
pub struct Object<'a>(pub Vec<(String, Node<'a>)>);

impl<'a> Document<'a> {
    /// `text` must be within the limit on a file's size.
    pub fn new(text: &'a str) -> Self {
        Self { text, line_ends: text.match_indices('\n').map(|(at, _)| at as u32).collect() }
    }

    /// The values at the top: one, or one a line.
    pub fn values(&'a self) -> Result<Vec<Node<'a>>, ReadError> {
        let values = serde_json::Deserializer::from_str(self.text).into_iter::<&RawValue>();
        let node = |raw: &'a RawValue| Node { document: self, raw: raw.get() };
        values.map(|value| value.map(node).map_err(invalid)).collect()
    }
}

/// A `serde_json` error, with its line where ours have it.
pub fn invalid(error: serde_json::Error) -> ReadError {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
    let kind = if error.is_data() { "" } else { "invalid JSON: " };
    ReadError::at(error.line(), format!("{kind}{cause} (column {})", error.column()))
}

impl<'a> Node<'a> {
    pub fn line(self) -> usize {
        let offset = self.raw.as_ptr().addr() - self.document.text.as_ptr().addr();
        self.document.line_ends.partition_point(|end| (*end as usize) < offset) + 1
    }

    /// A string's content, nothing for null, and any other value as it is spelled.
    pub fn text(self) -> String {
        match serde_json::from_str::<Option<String>>(self.raw) {
            Ok(string) => string.unwrap_or_default().trim().to_owned(),
            Err(_) => self.raw.to_owned(),
        }
    }

    pub fn items(self) -> Option<Vec<Self>> {
        let items: Vec<&RawValue> = serde_json::from_str(self.raw).ok()?;
        Some(items.into_iter().map(|item| Self { raw: item.get(), ..self }).collect())
    }

    /// The members, if this is an object. A repeated name is an error.
    pub fn object(self) -> Result<Option<Object<'a>>, ReadError> {
        let Ok(Members(members)) = serde_json::from_str(self.raw) else { return Ok(None) };
        let members =
            members.into_iter().map(|(name, raw)| (name, Self { raw: raw.get(), ..self }));
        let members: Vec<_> = members.collect();
        let mut names = BTreeSet::new();
        if let Some((name, value)) = members.iter().find(|(name, _)| !names.insert(name)) {
            let cause = format!("{} appears twice in one object", quoted(name));
            return Err(ReadError::at(value.line(), cause));
        }
        Ok(Some(Object(members)))
    }
}

impl<'a> Object<'a> {
    pub fn get(&self, name: &str) -> Option<Node<'a>> {
        self.0.iter().find(|(member, _)| member == name).map(|(_, value)| *value)
    }
}

/// Unlike a map, this keeps both members of one name.
#[derive(Default)]
struct Members<'a>(Vec<(String, &'a RawValue)>);

impl<'a> Deserialize<'a> for Members<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'a> Visitor<'a> for Members<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}
