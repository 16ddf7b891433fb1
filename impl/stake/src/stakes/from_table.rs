//! Finds the validators in a table, or in a list of one number a line.

use super::columns::{self, Labels};
use super::{Entry, ReadOptions};
use crate::read::number::is_number;
use crate::read::separator::{Row, Separator};
use crate::read::sheet::{Sheet, check_width};
use crate::read::{ReadError, quoted};

pub fn entries(
    text: &str,
    options: &ReadOptions,
    notes: &mut Vec<String>,
) -> Result<Vec<Entry>, ReadError> {
    let wanted = options.column.as_deref();
    let sheet = sheet(text, options)?;
    let named = named_header(&sheet, wanted);
    let start = named.map_or_else(|| first_data_row(&sheet), |header| Ok(header + 1))?;
    let (above, data) = sheet.rows.split_at(start);
    let header = above.last().filter(|row| named.is_some() || row.cells.len() >= sheet.width);
    let headings = header.map_or_else(|| vec![String::new(); sheet.width], |row| row.cells.clone());
    let stake = match columns::find_stake(&headings, wanted)? {
        Some(column) => column,
        None => numeric_column(&headings, data)?,
    };
    let titles = &above[..above.len() - usize::from(named.is_some())];
    if let (None, Some(first)) = (named, data.first()) {
        check_titles(titles, stake, sheet.width, first.line)?;
    }
    if let Some(last) = titles.iter().rfind(|row| row.width() > 0) {
        let text = quoted(last.cells.join(" ").trim());
        notes.push(format!("the text up to line {} ({text}) is taken for a heading", last.line));
    }
    if sheet.separator == Separator::None {
        note_gap(text, data, notes);
    }
    let mut labels = Labels::find(&headings, stake);
    if labels.names.is_empty() && labels.keys.is_empty() && stake > 0 && named.is_none() {
        labels.names.push(0);
    }
    let entry = |row: &Row| {
        check_width(row, headings.len(), &sheet)?;
        check_struck_out(row, stake)?;
        let validator = labels.validator(|column| row.cell(column).to_owned());
        let is_total = row.cells.iter().any(|cell| is_total(cell));
        Ok(Entry { line: row.line, stake: row.cell(stake).to_owned(), validator, is_total })
    };
    data.iter().map(entry).collect()
}

/// The rows of `text`. Commas and spaces may part columns, or the digits of one number.
fn sheet(text: &str, options: &ReadOptions) -> Result<Sheet, ReadError> {
    let table = Sheet::parse(text)?;
    let by_commas = table.separator == Separator::Byte(b',');
    let by_spaces = matches!(table.separator, Separator::Gap | Separator::Space);
    if !(by_commas || by_spaces) || table.width == 1 {
        return Ok(table);
    }
    let list = Sheet::split(text, Separator::None)?;
    let is_one_number = |row: &Row| is_number(row.cell(0));
    let start = list.rows.iter().position(is_one_number).unwrap_or(list.rows.len());
    let (above, data) = list.rows.split_at(start);
    if data.iter().filter(|row| is_one_number(row)).count() * 2 <= data.len() {
        return Ok(table);
    }

    // Most lines can be read either way, so the heading decides, and then the digits.
    let heading = above.last().map_or("", |row| row.cell(0));
    if columns::is_stake(heading) && !heading.contains(',') {
        return Ok(list);
    }
    let is_full = |row: &Row| row.cells.len() == table.width;
    let header = named_header(&table, None).map(|header| &table.rows[header]);
    if options.column.is_some() || header.is_some_and(is_full) {
        return Ok(table);
    }
    // No column of numbers has a cell such as 050.
    let is_group = |cell: &String| cell.starts_with('0') && cell.split('.').next() != Some("0");
    let mut rows = table.rows.iter().filter(|row| row.line >= data[0].line);
    let has_groups = rows.any(|row| !is_full(row) || row.cells.iter().any(is_group));
    let mut headings = table.rows.iter().take_while(|row| !has_number(row));
    let has_columns = by_commas && headings.any(is_full);
    if has_columns && !has_groups {
        return Ok(table);
    }
    if options.decimal_mark.is_some() || (has_groups && !has_columns) {
        return Ok(list);
    }
    let cause = format!(
        "{} could be one number or {} columns; for one number pass --decimal-mark point \
         (1,234.5) or --decimal-mark comma (1.234,5), and for columns pass --column",
        quoted(data[0].cell(0)),
        table.width
    );
    Err(ReadError::at(data[0].line, cause))
}

/// The row that names the column of stakes. Of several above the data, the last.
fn named_header(sheet: &Sheet, wanted: Option<&str>) -> Option<usize> {
    let is_wanted = |cell: &str| wanted.is_some_and(|wanted| columns::is_called(cell, wanted));
    let stake_column = |row: &Row| {
        let is_title = row.width() == 1 && sheet.rows.last().is_some_and(|last| last.width() > 1);
        let column = row.cells.iter().position(|cell| columns::is_stake(cell) || is_wanted(cell));
        column.filter(|_| !is_title && !has_number(row))
    };
    let rows = &sheet.rows;
    let (first, column) = rows.iter().enumerate().find_map(|(i, r)| Some((i, stake_column(r)?)))?;
    // A header below data is that of a second page, and must not hide the first.
    let is_data = |row: &&Row| row.cells.len() == sheet.width && is_number(row.cell(column));
    let data_above: Vec<_> = rows[..first].iter().filter(is_data).collect();
    if data_above.len() > 2 || data_above.iter().any(|row| row.line + 1 == rows[first].line) {
        return None;
    }
    let above_data = (first..rows.len()).take_while(|index| !has_number(&rows[*index]));
    above_data.filter(|index| stake_column(&rows[*index]).is_some()).last()
}

fn has_number(row: &Row) -> bool {
    row.cells.iter().any(|cell| is_number(cell))
}

fn first_data_row(sheet: &Sheet) -> Result<usize, ReadError> {
    let is_data = |row: &Row| row.cells.len() >= sheet.width && has_number(row);
    sheet.rows.iter().position(is_data).ok_or_else(|| match sheet.rows.last() {
        Some(row) => {
            let text = quoted(&row.cells.join(" "));
            ReadError::at(row.line, format!("{text} is not a number, and no line holds a stake"))
        }
        None => ReadError::new("the file lists no validators"),
    })
}

/// The only column that holds any numbers, other than those of the rows.
fn numeric_column(headings: &[String], data: &[Row]) -> Result<usize, ReadError> {
    let is_numeric = |column: &usize| {
        data.iter().any(|row| is_number(row.cell(*column)))
            && !columns::is_counter(&headings[*column])
    };
    match (0..headings.len()).filter(is_numeric).collect::<Vec<_>>().as_slice() {
        [column] => Ok(*column),
        [] if headings.len() == 1 => Ok(0),
        [] => Err(columns::ambiguous(headings, 0..headings.len())),
        several => Err(columns::ambiguous(headings, several.iter().copied())),
    }
}

/// Refuses to take a validator with a damaged stake for a title. `next` is the line of the data.
fn check_titles(titles: &[Row], stake: usize, width: usize, next: usize) -> Result<(), ReadError> {
    const NO_VALUE: [&str; 9] = ["nan", "n/a", "na", "null", "none", "inf", "infinity", "?", "-"];
    for (position, row) in titles.iter().enumerate() {
        let cell = row.cell(stake);
        let lower = cell.to_lowercase();
        let is_damaged = NO_VALUE.contains(&lower.as_str())
            || (cell.starts_with('#') && !cell.contains(char::is_lowercase))
            || (cell.contains(char::is_numeric)
                && cell.split_whitespace().count() <= 2
                && !lower.contains("stake"));
        // Spreadsheets pad a title with empty cells, but then a blank row or a header follows.
        let is_gap_below_title = row.width() == 0 && position > 0;
        let is_missing = cell.is_empty()
            && row.cells.len() == width
            && row.line + 1 == next
            && !is_gap_below_title;
        if is_damaged || is_missing {
            let what = if is_missing {
                "is empty".into()
            } else {
                format!("{} is not a number", quoted(cell))
            };
            let cause = format!("the stake {what}; if this line is a title, delete it");
            return Err(ReadError::at(row.line, cause));
        }
    }
    Ok(())
}

/// Refuses a row behind a `#`, unless that starts a name such as "#1 Staking".
fn check_struck_out(row: &Row, stake: usize) -> Result<(), ReadError> {
    match row.cell(0).strip_prefix('#') {
        Some(rest) if stake > 0 && !rest.starts_with(|c: char| c.is_ascii_digit()) => {
            let cause = "this could be a remark or a validator; delete the line or its #";
            Err(ReadError::at(row.line, cause))
        }
        _ => Ok(()),
    }
}

/// In a list, a blank line between two numbers may be a stake that was left out.
fn note_gap(text: &str, data: &[Row], notes: &mut Vec<String>) {
    let (Some(first), Some(last)) = (data.first(), data.last()) else { return };
    let mut lines = (1..).zip(text.lines()).take(last.line).skip(first.line);
    if let Some((line, _)) = lines.find(|(_, text)| text.trim().is_empty()) {
        notes.push(format!("blank lines, such as line {line}, are not counted as validators"));
    }
}

fn is_total(cell: &str) -> bool {
    const TOTALS: [&str; 6] = ["total", "totals", "grand total", "subtotal", "sum", "total stake"];
    let label = cell.trim_matches([':', '*', ' ']);
    TOTALS.iter().any(|total| label.eq_ignore_ascii_case(total))
}
