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
    if named.is_none() {
        titles.iter().try_for_each(|row| check_title(row, stake, sheet.width))?;
    }
    if let Some(last) = titles.last() {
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
    if !matches!(table.separator, Separator::Byte(b',') | Separator::Gap | Separator::Space) {
        return Ok(table);
    }
    let list = Sheet::split(text, Separator::None)?;
    let numbers: Vec<&Row> = list.rows.iter().filter(|row| is_number(row.cell(0))).collect();
    let Some(first) = numbers.first() else { return Ok(table) };
    let (above, below): (Vec<&Row>, Vec<&Row>) =
        list.rows.iter().partition(|r| r.line < first.line);
    if numbers.len() * 2 <= below.len() {
        return Ok(table);
    }
    let heading = above.last().map(|row| row.cell(0));
    if heading.is_some_and(|heading| !heading.contains(',') && columns::is_stake(heading)) {
        return Ok(list);
    }
    let (above, below): (Vec<&Row>, Vec<&Row>) =
        table.rows.iter().partition(|r| r.line < first.line);
    let is_full = |row: &&Row| row.cells.len() == table.width;
    let has_columns = match table.separator {
        Separator::Byte(_) => above.last().is_some_and(is_full),
        // Any title splits into words, so only a known heading counts.
        _ => named_header(&table, None).is_some_and(|header| is_full(&&table.rows[header])),
    };
    // No column of numbers has cells such as 050.
    let is_group = |cell: &String| cell.starts_with('0') && cell.split('.').next() != Some("0");
    let has_groups = below.iter().any(|row| !is_full(row) || row.cells.iter().any(is_group));
    if options.column.is_some() || (has_columns && !has_groups) {
        Ok(table)
    } else if has_columns && named_header(&table, None).is_some() {
        Ok(table)
    } else if has_groups || options.decimal_mark.is_some() {
        Ok(list)
    } else {
        let cause = format!(
            "{} could be one number or {} columns; for one number pass --decimal-mark point \
             (1,234.5) or --decimal-mark comma (1.234,5), and for columns pass --column",
            quoted(first.cell(0)),
            table.width
        );
        Err(ReadError::at(first.line, cause))
    }
}

/// The row that names the column of stakes. Of several above the data, the last.
fn named_header(sheet: &Sheet, wanted: Option<&str>) -> Option<usize> {
    let has_number = |row: &Row| row.cells.iter().any(|cell| is_number(cell));
    let is_header = |row: &Row| {
        let is_wanted = |cell: &str| wanted.is_some_and(|wanted| columns::is_called(cell, wanted));
        let is_title = row.width() == 1 && sheet.width > 1;
        !is_title
            && row.cells.iter().any(|cell| columns::is_stake(cell) || is_wanted(cell))
            && !has_number(row)
    };
    let first = sheet.rows.iter().position(is_header)?;
    // A header below the data is that of a second page, and must not hide the first.
    let column = sheet.rows[first].cells.iter().position(|cell| columns::is_stake(cell));
    let is_data = |row: &Row| {
        row.cells.len() == sheet.width && column.is_some_and(|column| is_number(row.cell(column)))
    };
    if first > 0
        && is_data(&sheet.rows[first - 1])
        && sheet.rows[first - 1].line + 1 == sheet.rows[first].line
    {
        return None;
    }
    let mut block = sheet.rows.iter().enumerate().skip(first).take_while(|(_, r)| !has_number(r));
    block.by_ref().filter(|(_, row)| is_header(row)).map(|(index, _)| index).last()
}

fn first_data_row(sheet: &Sheet) -> Result<usize, ReadError> {
    let is_data =
        |row: &Row| row.cells.len() >= sheet.width && row.cells.iter().any(|cell| is_number(cell));
    sheet.rows.iter().position(is_data).ok_or_else(|| match sheet.rows.last() {
        Some(row) => {
            let text = quoted(&row.cells.join(" "));
            ReadError::at(row.line, format!("{text} is not a number, and no line holds a stake"))
        }
        None => ReadError::new("the file lists no validators"),
    })
}

/// The only column that holds mostly numbers.
fn numeric_column(headings: &[String], data: &[Row]) -> Result<usize, ReadError> {
    let is_numeric = |column: &usize| {
        let numbers = data.iter().filter(|row| is_number(row.cell(*column))).count();
        numbers * 2 >= data.len() && !columns::is_counter(&headings[*column])
    };
    match (0..headings.len()).filter(is_numeric).collect::<Vec<_>>().as_slice() {
        [column] => Ok(*column),
        [] if headings.len() == 1 => Ok(0),
        [] => Err(columns::ambiguous(headings, 0..headings.len())),
        several => Err(columns::ambiguous(headings, several.iter().copied())),
    }
}

/// Refuses to take a validator with a damaged stake for a title.
fn check_title(row: &Row, stake: usize, width: usize) -> Result<(), ReadError> {
    const NO_VALUE: [&str; 9] = ["nan", "n/a", "na", "null", "none", "inf", "infinity", "?", "tbd"];
    let cell = row.cell(stake);
    let is_value = cell.starts_with(|c: char| c.is_numeric() || "-−+.#$~".contains(c))
        || NO_VALUE.contains(&cell.to_lowercase().as_str());
    if is_value || (cell.is_empty() && row.cells.len() == width) {
        let cause = format!(
            "{} is not a stake; correct it, or delete the line if it is a title",
            quoted(cell)
        );
        return Err(ReadError::at(row.line, cause));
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
