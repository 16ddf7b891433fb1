//! Text to the rows of a table, without what only decorates it.

use prefin_kernel::Committee;

use super::ReadError;
use super::separator::{Row, Separator, usual};

/// The rows of a table, titles and header included.
pub struct Sheet {
    pub separator: Separator,
    pub rows: Vec<Row>,
    /// The usual number of cells in a row.
    pub width: usize,
}

/// Room for titles above the largest committee.
const MAX_LINES: usize = Committee::MAX_SIZE + 1_000;

impl Sheet {
    /// Splits `text` by the separator that its `sep=` line names, or else the one that fits.
    pub fn parse(text: &str) -> Result<Self, ReadError> {
        if text.lines().filter(|line| !line.is_empty()).nth(MAX_LINES).is_some() {
            let limit = Committee::MAX_SIZE;
            return Err(ReadError::new(format!("the table is over the limit of {limit} rows")));
        }
        match text.as_bytes() {
            [b's', b'e', b'p', b'=', byte, b'\n', ..] => {
                Self::split(&text[5..], Separator::Byte(*byte))
            }
            _ => Self::split(text, Separator::detect(text)),
        }
    }

    pub fn split(text: &str, separator: Separator) -> Result<Self, ReadError> {
        let mut rows = separator.split(text)?;
        let is_remark = |row: &Row| row.cell(0) == "#" || row.cell(0).starts_with("# ");
        let has_content = |row: &&Row| row.width() > 0 && !is_remark(row);
        let (width, _) = usual(rows.iter().filter(has_content).map(|row| row.cells.len()));
        // In a single column, a row with nothing in it is an empty value.
        rows.retain(|row| (row.width() > 0 || width == 1) && !is_ruler(row));
        // A remark as wide as the table may be its header, or a row that someone struck out.
        rows.retain(|row| !is_remark(row) || (width > 1 && row.cells.len() == width));
        if let Separator::Byte(separator) = separator {
            rows.iter().try_for_each(|row| check_quotes(row, separator, width))?;
        }
        if separator == Separator::Byte(b'|') && rows.iter().all(|row| row.cell(0).is_empty()) {
            rows.iter_mut().for_each(|row| drop(row.cells.remove(0)));
            return Ok(Self { separator, rows, width: width.saturating_sub(1) });
        }
        Ok(Self { separator, rows, width })
    }
}

/// Whether `row` is a line drawn across a table, as in Markdown.
fn is_ruler(row: &Row) -> bool {
    let strokes = || row.cells.iter().flat_map(|cell| cell.chars());
    row.cells.len() > 1 && strokes().count() >= 3 && strokes().all(|c| "-=:+".contains(c))
}

/// A quote that is left open makes one cell of the rows after it, and they would be lost.
fn check_quotes(row: &Row, separator: u8, width: usize) -> Result<(), ReadError> {
    let is_row = |line: &str| line.split(char::from(separator)).count() >= width;
    if row.cells.iter().any(|cell| cell.lines().skip(1).any(is_row)) {
        return Err(ReadError::at(row.line, "a quote (\") is not closed on this line"));
    }
    Ok(())
}

/// Refuses a row that a stray separator has shifted. `width` is the header's.
pub fn check_width(row: &Row, width: usize, sheet: &Sheet) -> Result<(), ReadError> {
    let cells = row.cells.len();
    let is_long = row.width() > width || cells > width.max(sheet.width);
    // Spaces cannot show which cell is the missing one.
    let is_short = cells < width && !matches!(sheet.separator, Separator::Byte(_));
    if is_long || is_short {
        let cause = format!(
            "expected {width} cells but found {cells}; fill every cell, and put one that holds \
             the separator in quotes"
        );
        return Err(ReadError::at(row.line, cause));
    }
    Ok(())
}
