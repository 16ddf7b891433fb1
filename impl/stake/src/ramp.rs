//! The fractions of the stake that a sharing is asked to keep apart.

use std::fmt;
use std::str::FromStr;

use num_integer::Integer;
use prefin_kernel::Stake;

use crate::read::number::{Decimal, DecimalMark, format_scaled};
use crate::read::quoted;

/// Two fractions of the total stake, written `SEC,REC`: a coalition with less than SEC stays
/// below the threshold, and one with at least REC reaches it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ramp {
    secrecy: Fraction,
    reconstruction: Fraction,
}

/// Why a text is no [`Ramp`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RampError {
    /// There are not two parts.
    #[error("expected two fractions, such as 1/2,0.66")]
    NotAPair,
    /// This part is no fraction from 0 to 1.
    #[error("{} is not a fraction from 0 to 1, such as 1/2 or 0.66, of at most 18 digits", quoted(.0))]
    NotAFraction(String),
    /// The fractions do not keep 0 < SEC < REC.
    #[error("the secrecy fraction must be above 0 and below the reconstruction fraction")]
    OutOfOrder,
}

impl Ramp {
    /// The paper's slow path: `1/2,0.66`.
    pub const SLOW: Self = Self { secrecy: Fraction(1, 2), reconstruction: Fraction(33, 50) };
    /// The paper's fast path: `0.67,0.83`.
    pub const FAST: Self = Self { secrecy: Fraction(67, 100), reconstruction: Fraction(83, 100) };

    /// The least stake, out of `total`, that may reach the threshold.
    pub fn secret_below(self, total: Stake) -> Stake {
        self.secrecy.of(total)
    }

    /// The least stake, out of `total`, that must reach the threshold.
    pub fn reconstructs_from(self, total: Stake) -> Stake {
        self.reconstruction.of(total)
    }
}

impl FromStr for Ramp {
    type Err = RampError;

    fn from_str(text: &str) -> Result<Self, RampError> {
        let parts: Vec<_> = text.split(',').map(str::trim).collect();
        let [secrecy, reconstruction] = parts[..] else { return Err(RampError::NotAPair) };
        let parse = |part: &str| Fraction::parse(part).ok_or(RampError::NotAFraction(part.into()));
        let (secrecy, reconstruction) = (parse(secrecy)?, parse(reconstruction)?);
        let (Fraction(a, b), Fraction(c, d)) = (secrecy, reconstruction);
        if a == 0 || u128::from(a) * u128::from(d) >= u128::from(c) * u128::from(b) {
            return Err(RampError::OutOfOrder);
        }
        Ok(Self { secrecy, reconstruction })
    }
}

impl fmt::Display for Ramp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.secrecy, self.reconstruction)
    }
}

/// A numerator and a denominator in lowest terms, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fraction(u64, u64);

impl Fraction {
    /// Reads `1/2` or `0.66`. `None` unless it is from 0 to 1, with at most 18 digits.
    pub fn parse(text: &str) -> Option<Self> {
        let (above, below) = text.split_once('/').unwrap_or((text, "1"));
        let number = |text: &str| Decimal::parse(text.trim(), DecimalMark::Point).ok();
        let (above, below) = (number(above)?, number(below)?);
        let places = above.places().max(below.places());
        let whole = |number: Decimal| u64::try_from(number.scaled(places)?).ok();
        let (above, below) = (whole(above)?, whole(below)?);
        let divisor = above.gcd(&below);
        (below > 0 && above <= below).then(|| Self(above / divisor, below / divisor))
    }

    /// This part of `total`, rounded down.
    pub fn floor_of(self, total: Stake) -> Stake {
        Stake(total.0 - Self(self.1 - self.0, self.1).of(total).0)
    }

    /// This part of `total`, rounded up. No product here exceeds `total` or 2¹²⁸.
    pub fn of(self, total: Stake) -> Stake {
        let (above, below) = (u128::from(self.0), u128::from(self.1));
        Stake(total.0 / below * above + (total.0 % below * above).div_ceil(below))
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const PLACES: u32 = 18;
        let (scale, below) = (10u128.pow(PLACES), u128::from(self.1));
        if scale.is_multiple_of(below) {
            f.write_str(&format_scaled(scale / below * u128::from(self.0), PLACES))
        } else {
            write!(f, "{}/{}", self.0, self.1)
        }
    }
}
