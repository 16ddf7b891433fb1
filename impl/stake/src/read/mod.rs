//! From bytes to rows and numbers: what the readers of stakes, latencies and plans share.

pub mod json;
pub mod number;
pub mod separator;
pub mod sheet;
pub mod text;

use std::fmt;
use std::path::{Path, PathBuf};

/// Why a file was refused: where, the cause and, if there is one, the fix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError {
    file: Option<PathBuf>,
    line: Option<usize>,
    cause: String,
}

impl ReadError {
    pub(crate) fn new(cause: impl ToString) -> Self {
        Self { file: None, line: None, cause: cause.to_string() }
    }

    pub(crate) fn at(line: usize, cause: impl ToString) -> Self {
        Self { line: Some(line), ..Self::new(cause) }
    }

    pub(crate) fn in_file(self, path: &Path) -> Self {
        Self { file: Some(path.to_owned()), ..self }
    }

    /// The line at fault, counted from 1, if one line is.
    pub fn line(&self) -> Option<usize> {
        self.line
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{}: ", file.display())?;
        }
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        f.write_str(&self.cause)
    }
}

impl std::error::Error for ReadError {}

/// A user's text for a message: quoted, escaped, and cut short if it is long.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(70) {
        Some((cut, _)) => format!("{:?}…", &text[..cut]),
        None => format!("{text:?}"),
    }
}

/// The first few `items`, joined by commas, and a count of the rest.
pub fn listed(items: impl IntoIterator<Item = String>) -> String {
    let mut items = items.into_iter();
    let shown = items.by_ref().take(8).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => shown,
        rest => format!("{shown} and {rest} more"),
    }
}
