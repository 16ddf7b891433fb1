//! Finds the regions and their round trips in a table.

use std::collections::HashMap;
use std::time::Duration;

use super::folded;
use crate::read::number::{Decimal, DecimalMark, Evidence, find_mark, is_number};
use crate::read::separator::{Row, Separator};
use crate::read::sheet::{Sheet, check_width};
use crate::read::{ReadError, quoted};

const MAX_REGIONS: usize = 1_000;
const MAX_ROUND_TRIP: Duration = Duration::from_secs(60);
/// The names of a unit, and the power of ten that gives nanoseconds.
const UNITS: [(&[&str], u32); 4] = [
    (&["ms", "msec", "millisecond", "milliseconds"], MILLISECONDS),
    (&["s", "sec", "secs", "second", "seconds"], 9),
    (&["us", "µs", "μs", "usec", "microsecond", "microseconds"], 3),
    (&["ns", "nanosecond", "nanoseconds"], 0),
];
const MILLISECONDS: u32 = 6;

/// The regions in the order of the rows, and half of each round trip, by source and destination.
pub fn read(sheet: &Sheet) -> Result<(Vec<String>, Vec<Vec<Duration>>), ReadError> {
    let grid = Grid::find(sheet)?;
    let columns = grid.columns_by_row()?;
    let (unit, mark) = (grid.unit()?, grid.decimal_mark(sheet.separator)?);
    let mut one_way = Vec::new();
    for row in grid.rows {
        let half = |(to, column): (&Row, &usize)| {
            let cell = row.cell(*column);
            round_trip(cell, mark, unit).map(|time| time / 2).map_err(|cause| {
                let [cell, from, to] = [cell, grid.name(row), grid.name(to)].map(quoted);
                ReadError::at(row.line, format!("the time {cell} from {from} to {to} {cause}"))
            })
        };
        one_way.push(grid.rows.iter().zip(&columns).map(half).collect::<Result<Vec<_>, _>>()?);
    }
    Ok((grid.rows.iter().map(|row| grid.name(row).to_owned()).collect(), one_way))
}

/// The parts of a sheet that make a matrix.
struct Grid<'a> {
    titles: &'a [Row],
    /// As wide as the rows.
    header: Row,
    rows: &'a [Row],
    /// The column with the names of the sources.
    names: usize,
}

impl<'a> Grid<'a> {
    fn find(sheet: &'a Sheet) -> Result<Self, ReadError> {
        let has_time = |row: &Row| row.cells.iter().any(|cell| is_time(cell));
        // The header is the row that names most of the sources below it.
        let rows = &sheet.rows;
        let ends = |row: &Row| [0, row.width().saturating_sub(1)].map(|end| folded(row.cell(end)));
        let names_source = |index: &usize| {
            let mut below = rows[index + 1..].iter().filter(|row| has_time(row)).take(2);
            let header: Vec<_> = rows[*index].cells.iter().map(|cell| folded(cell)).collect();
            rows[*index].cells.len() + 1 >= sheet.width
                && !has_time(&rows[*index])
                && below.any(|row| ends(row).iter().any(|end| header.contains(end)))
        };
        let Some(index) = (0..rows.len().min(100)).find(names_source) else {
            return Err(ReadError::new(
                "found no latency matrix: its header names the destinations, and each row has a \
                 source of the same name and then its round trips",
            ));
        };
        let (titles, mut header, rows) = (&rows[..index], rows[index].clone(), &rows[index + 1..]);
        if rows.len() > MAX_REGIONS {
            return Err(ReadError::new(format!("a matrix has at most {MAX_REGIONS} regions")));
        }
        let widest = rows.iter().map(Row::width).max().unwrap_or(0);
        let has_corner = !rows.iter().any(|row| folded(row.cell(0)) == folded(header.cell(0)));
        if header.width() + 1 == widest && !has_corner {
            header.cells.insert(0, String::new());
        }
        rows.iter().try_for_each(|row| check_width(row, header.cells.len(), sheet))?;
        let names =
            if rows.iter().all(|row| is_time(row.cell(0))) { widest.saturating_sub(1) } else { 0 };
        Ok(Self { titles, header, rows, names })
    }

    fn name(&self, row: &'a Row) -> &'a str {
        row.cell(self.names)
    }

    /// For each row, the column of the same name. Other columns may hold remarks, but no times.
    fn columns_by_row(&self) -> Result<Vec<usize>, ReadError> {
        let refuse = |row: &Row, name: &str, cause: &str| {
            Err(ReadError::at(row.line, format!("the region {} {cause}", quoted(name))))
        };
        let mut columns = HashMap::new();
        for (column, name) in self.header.cells.iter().enumerate() {
            let is_remarks = !self
                .rows
                .iter()
                .any(|row| is_time(row.cell(column)) || folded(self.name(row)) == folded(name));
            if column != self.names && !is_remarks && columns.insert(folded(name), column).is_some()
            {
                return refuse(&self.header, name, "has two columns");
            }
        }
        let mut order = Vec::new();
        for row in self.rows {
            match columns.get(&folded(self.name(row))) {
                None => return refuse(row, self.name(row), "has a row but no column"),
                Some(column) if order.contains(column) => {
                    return refuse(row, self.name(row), "has two rows");
                }
                Some(column) => order.push(*column),
            }
        }
        match columns.into_values().filter(|column| !order.contains(column)).min() {
            Some(extra) => refuse(&self.header, self.header.cell(extra), "has a column but no row"),
            None => Ok(order),
        }
    }

    /// The unit that the titles or the corner cell name.
    fn unit(&self) -> Result<u32, ReadError> {
        let titles = self.titles.iter().map(|row| (row.line, row.cells.join(" ")));
        let mut found = None;
        for (line, text) in titles.chain([(self.header.line, self.name(&self.header).into())]) {
            let text = text.to_lowercase();
            if text.replace(['-', '_'], " ").contains("one way") {
                let cause = "the matrix must hold round trips; double these one-way times";
                return Err(ReadError::at(line, cause));
            }
            let words: Vec<_> = text.split([' ', '_', ',', ':', '/']).collect();
            for (position, word) in words.iter().enumerate() {
                // "US regions" names no unit, but "(us)", "in us" and "rtt_us" do.
                let bare = word.trim_matches(['(', ')', '[', ']', '.']);
                let follows_cue = words[..position]
                    .last()
                    .is_some_and(|before| ["in", "rtt", "latency", "unit", ""].contains(before));
                let is_clear = !["s", "us"].contains(&bare) || bare != *word || follows_cue;
                if let Some(unit) = unit_named(bare).filter(|_| is_clear || words.len() == 1)
                    && found.replace(unit).is_some_and(|other| other != unit)
                {
                    return Err(ReadError::at(line, "the table names two units; keep one"));
                }
            }
        }
        Ok(found.unwrap_or(MILLISECONDS))
    }

    fn decimal_mark(&self, separator: Separator) -> Result<DecimalMark, ReadError> {
        let cells = self.rows.iter().flat_map(|row| {
            let times = row.cells.iter().enumerate().filter(|(column, _)| *column != self.names);
            times.map(|(_, cell)| (row.line, split_unit(cell).0))
        });
        match find_mark(cells)? {
            Evidence::Settled(mark) => Ok(mark),
            // Where commas part the cells, or every time has three decimals, 4.456 is not 4456.
            Evidence::Open { text, uniform, .. }
                if !text.contains(',') && (uniform || separator == Separator::Byte(b',')) =>
            {
                Ok(DecimalMark::Point)
            }
            Evidence::Open { line, text, .. } => {
                let text = quoted(text);
                let fix = "write it without a thousands mark, or with a fourth decimal";
                Err(ReadError::at(line, format!("the time {text} is ambiguous; {fix}")))
            }
        }
    }
}

fn unit_named(word: &str) -> Option<u32> {
    UNITS.iter().find(|(names, _)| names.contains(&word)).map(|(_, power)| *power)
}

/// A cell's number, and the unit after it.
fn split_unit(cell: &str) -> (&str, Option<u32>) {
    let number = cell.trim_end_matches(char::is_alphabetic);
    match unit_named(&cell[number.len()..].to_lowercase()) {
        Some(unit) if !number.is_empty() => (number.trim_end(), Some(unit)),
        _ => (cell, None),
    }
}

fn is_time(cell: &str) -> bool {
    is_number(split_unit(cell).0)
}

fn round_trip(cell: &str, mark: DecimalMark, unit: u32) -> Result<Duration, String> {
    let (number, own_unit) = split_unit(cell);
    let value = Decimal::parse(number, mark).map_err(|error| error.to_string())?;
    let nanos = value.scaled(own_unit.unwrap_or(unit)).and_then(|nanos| nanos.try_into().ok());
    let time = nanos.map(Duration::from_nanos).filter(|time| *time <= MAX_ROUND_TRIP);
    time.ok_or_else(|| format!("is over the limit of {MAX_ROUND_TRIP:?}; check the unit"))
}
