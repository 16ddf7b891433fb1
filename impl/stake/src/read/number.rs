//! Exact decimal numbers, in the spellings that people and spreadsheets use.

use super::{ReadError, quoted};

/// What stands between the whole part of a number and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
}

/// `digits` × 10^`exponent`, with no zero at the end of `digits`: 1.5 and 1.50 are one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decimal {
    digits: u128,
    exponent: i32,
}

/// Why a text is no [`Decimal`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NumberError {
    #[error("is empty")]
    Empty,
    #[error("is negative")]
    Negative,
    #[error("is not a number")]
    Unreadable,
    #[error("is beyond the limit of 38 digits and 38 decimal places")]
    OutOfRange,
}

const MAX_DIGITS: i64 = 38;
/// Marks that group thousands wherever they are used.
const GROUP_MARKS: [char; 7] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '_', '\'', '’'];

impl Decimal {
    pub fn parse(text: &str, mark: DecimalMark) -> Result<Self, NumberError> {
        if text.is_empty() {
            return Err(NumberError::Empty);
        }
        if let Some(magnitude) = text.strip_prefix(['-', '−']) {
            return match Self::parse_unsigned(magnitude, mark)? {
                zero @ Self { digits: 0, .. } => Ok(zero),
                _ => Err(NumberError::Negative),
            };
        }
        Self::parse_unsigned(text.strip_prefix('+').unwrap_or(text), mark)
    }

    fn parse_unsigned(text: &str, mark: DecimalMark) -> Result<Self, NumberError> {
        let (point, group) = if mark == DecimalMark::Point { ('.', ',') } else { (',', '.') };
        let (mantissa, power) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, fraction) = mantissa.split_once(point).unwrap_or((mantissa, ""));
        // A comma at either end is a stray separator.
        if mantissa.starts_with(',') || mantissa.ends_with(',') {
            return Err(NumberError::Unreadable);
        }
        let digits = ungrouped(whole, group).ok_or(NumberError::Unreadable)? + fraction;
        if !is_digits(&digits) || !is_digits(power.strip_prefix(['+', '-']).unwrap_or(power)) {
            return Err(NumberError::Unreadable);
        }
        let significant = digits.trim_matches('0');
        if significant.is_empty() {
            return Ok(Self { digits: 0, exponent: 0 });
        }
        let power: i32 = power.parse().map_err(|_| NumberError::OutOfRange)?;
        let zeros = digits.len() - digits.trim_end_matches('0').len();
        let exponent = i64::from(power) + zeros as i64 - fraction.len() as i64;
        if exponent < -MAX_DIGITS || significant.len() as i64 + exponent.max(0) > MAX_DIGITS {
            return Err(NumberError::OutOfRange);
        }
        let digits = significant.parse().map_err(|_| NumberError::OutOfRange)?;
        Ok(Self { digits, exponent: exponent as i32 })
    }

    /// The decimal places that it takes to write this number.
    pub fn places(self) -> u32 {
        self.exponent.min(0).unsigned_abs()
    }

    /// This number × 10^`places`, rounded down, if that fits.
    pub fn scaled(self, places: u32) -> Option<u128> {
        let exponent = self.exponent.checked_add_unsigned(places)?;
        let factor = 10u128.checked_pow(exponent.unsigned_abs())?;
        if exponent < 0 { Some(self.digits / factor) } else { self.digits.checked_mul(factor) }
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `whole` without its thousands marks, if they are all alike and in their places.
fn ungrouped(whole: &str, group: char) -> Option<String> {
    let Some(mark) = whole.chars().find(|c| *c == group || GROUP_MARKS.contains(c)) else {
        return Some(whole.to_owned());
    };
    let (first, rest) = whole.split_once(mark)?;
    let is_regular = (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && rest.split(mark).all(|group| group.len() == 3);
    is_regular.then(|| whole.replace(mark, ""))
}

/// Whether `text` is spelled as a number, though it may be negative or out of range.
pub fn is_number(text: &str) -> bool {
    is_number_with(text, DecimalMark::Point) || is_number_with(text, DecimalMark::Comma)
}

fn is_number_with(text: &str, mark: DecimalMark) -> bool {
    !matches!(Decimal::parse(text, mark), Err(NumberError::Empty | NumberError::Unreadable))
}

/// What a set of values shows of its decimal mark.
pub enum Evidence<'a> {
    /// Some value can be read only with this mark, or no value depends on the mark.
    Settled(DecimalMark),
    /// Nothing settles how to read `text`. If `uniform`, the two readings of every value differ
    /// by the same factor.
    Open { line: usize, text: &'a str, uniform: bool },
}

/// Weighs `values`, each with its line. They must all use one mark.
pub fn find_mark<'a>(
    values: impl IntoIterator<Item = (usize, &'a str)>,
) -> Result<Evidence<'a>, ReadError> {
    let (mut point, mut comma, mut open) = (None, None, None);
    let mut uniform = true;
    for (line, text) in values {
        let with_point = Decimal::parse(text, DecimalMark::Point);
        match (with_point, Decimal::parse(text, DecimalMark::Comma)) {
            (Ok(a), Ok(b)) if a == b => uniform &= a.digits == 0,
            (Ok(_), Ok(_)) => {
                let (_, first) = *open.get_or_insert((line, text));
                uniform &= first.contains(',') == text.contains(',');
            }
            (Ok(_), Err(_)) => point = point.or(Some((line, text))),
            (Err(_), Ok(_)) if text.contains(',') => comma = comma.or(Some((line, text))),
            // 1.234.567 may be a slip, which must not multiply its neighbours by 1000.
            (Err(_), Ok(_)) => (open, uniform) = (Some((line, text)), false),
            (Err(_), Err(_)) => {}
        }
    }
    match (point, comma, open) {
        (Some(point), Some(comma), _) => {
            let ((first_line, first), (line, text)) = (point.min(comma), point.max(comma));
            let (first, text) = (quoted(first), quoted(text));
            let cause = format!(
                "{text} and {first} on line {first_line} use points and commas differently; \
                 write all values one way"
            );
            Err(ReadError::at(line, cause))
        }
        (None, Some(_), _) => Ok(Evidence::Settled(DecimalMark::Comma)),
        (None, None, Some((line, text))) => Ok(Evidence::Open { line, text, uniform }),
        _ => Ok(Evidence::Settled(DecimalMark::Point)),
    }
}

/// `units` × 10^−`places`, in the fewest digits.
pub fn format_scaled(units: u128, places: u32) -> String {
    let digits = format!("{units:0>width$}", width = places as usize + 1);
    let (whole, fraction) = digits.split_at(digits.len() - places as usize);
    match fraction.trim_end_matches('0') {
        "" => whole.to_owned(),
        fraction => format!("{whole}.{fraction}"),
    }
}
