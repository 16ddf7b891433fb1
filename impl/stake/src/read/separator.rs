//! Finds what separates the cells of a table, and splits by it.

use std::collections::BTreeMap;

use super::ReadError;

/// What stands between two cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separator {
    /// One character, with CSV's quoting.
    Byte(u8),
    /// Two spaces or more, as in an aligned table whose cells may hold spaces.
    Gap,
    /// Any run of spaces and tabs.
    Space,
    /// Nothing: a line is one cell.
    None,
}

/// The cells of one record, trimmed, and the line on which it starts.
#[derive(Clone, Debug)]
pub struct Row {
    pub line: usize,
    pub cells: Vec<String>,
}

impl Row {
    /// The cell in `column`, which is empty if the row ends before it.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    /// The number of cells up to the last that is not empty.
    pub fn width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }
}

const MAX_COLUMNS: usize = 2_000;
const MAX_CELLS: usize = 20_000_000;
const SAMPLE_LINES: usize = 200;

impl Separator {
    /// The separator that gives the most lines one number of cells. Of equals, the one that is
    /// least likely to be part of a cell.
    pub fn detect(text: &str) -> Self {
        let lines = text.lines().filter(|line| !line.trim().is_empty() && !line.starts_with("# "));
        let sample = lines.take(SAMPLE_LINES).collect::<Vec<_>>().join("\n");
        let mut best = (0, Self::None);
        let bytes = [b'\t', b';', b'|', b','].map(Self::Byte);
        for separator in bytes.into_iter().chain([Self::Gap, Self::Space]) {
            // A table that is too wide is refused when it is split in earnest.
            let Ok(rows) = separator.split(&sample) else { return separator };
            let (width, count) = usual(rows.iter().map(|row| row.cells.len()));
            // Titles and names hold spaces too, so spaces are only the last resort.
            let is_rival = best.1 == Self::None || matches!(separator, Self::Byte(_));
            if width > 1 && count > best.0 && is_rival {
                best = (count, separator);
            }
        }
        best.1
    }

    /// Every line of `text` that is not blank, as cells.
    pub fn split(self, text: &str) -> Result<Vec<Row>, ReadError> {
        let mut rows = Rows::default();
        if let Self::Byte(delimiter) = self {
            split_csv(text, delimiter, &mut rows)?;
            return Ok(rows.rows);
        }
        for (line, text) in (1..).zip(text.lines().map(str::trim)) {
            let is_filled = |cell: &&str| !cell.trim().is_empty();
            match self {
                _ if text.is_empty() => {}
                Self::Gap => rows.push(line, text.split("  ").filter(is_filled).map(unquoted))?,
                Self::Space => rows.push(line, text.split_ascii_whitespace().map(unquoted))?,
                _ => rows.push(line, [unquoted(text)].into_iter())?,
            }
        }
        Ok(rows.rows)
    }
}

/// Rows, within the size limits.
#[derive(Default)]
struct Rows {
    rows: Vec<Row>,
    cells: usize,
}

impl Rows {
    fn push<'a>(
        &mut self,
        line: usize,
        cells: impl Iterator<Item = &'a str>,
    ) -> Result<(), ReadError> {
        let is_padding = |c: char| c.is_whitespace() || matches!(c, '\0' | '\u{200b}');
        let cells = cells.take(MAX_COLUMNS + 1).map(|cell| cell.trim_matches(is_padding).into());
        let row = Row { line, cells: cells.collect() };
        self.cells += row.cells.len();
        if row.cells.len() > MAX_COLUMNS || self.cells > MAX_CELLS {
            let cause = format!("a table has at most {MAX_COLUMNS} columns and {MAX_CELLS} cells");
            return Err(ReadError::at(line, cause));
        }
        self.rows.push(row);
        Ok(())
    }
}

fn split_csv(text: &str, delimiter: u8, rows: &mut Rows) -> Result<(), ReadError> {
    // CSV sees a quote only right after the separator, and people put a space between them.
    let separator = char::from(delimiter);
    let text = text.replace(&format!("{separator} \""), &format!("{separator}\""));
    let mut csv = csv::ReaderBuilder::new();
    let csv = csv.has_headers(false).flexible(true).delimiter(delimiter);
    for record in csv.from_reader(text.as_bytes()).records() {
        let record = record.map_err(ReadError::new)?;
        let (line, byte) = record.position().map_or((1, 0), |at| (at.line(), at.byte()));
        // The position is where the last record ended, before any blank lines.
        let blank_lines = text.as_bytes().iter().skip(byte as usize).take_while(|b| **b == b'\n');
        if record.len() > 1 || !record.as_slice().trim().is_empty() {
            rows.push(line as usize + blank_lines.count(), record.iter())?;
        }
    }
    Ok(())
}

fn unquoted(cell: &str) -> &str {
    cell.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell)
}

/// The commonest of `widths` and its count. Of equals, the one that comes last, since titles
/// come first.
pub fn usual(widths: impl Iterator<Item = usize>) -> (usize, usize) {
    let mut seen = BTreeMap::new();
    for (position, width) in widths.enumerate() {
        let (count, last) = seen.entry(width).or_insert((0, 0));
        (*count, *last) = (*count + 1, position);
    }
    seen.into_iter().max_by_key(|(_, rank)| *rank).map_or((0, 0), |(width, rank)| (width, rank.0))
}
