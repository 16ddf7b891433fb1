//! The scalar field of ristretto255, and polynomials over it.

use std::hash::{Hash, Hasher};
use std::iter::Sum;
use std::ops::Add;
use std::{fmt, io};

use borsh::{BorshDeserialize, BorshSerialize};
use curve25519_dalek::Scalar;
use prefin_kernel::Party;
use zeroize::{DefaultIsZeroes, Zeroize};

use super::Shape;
use crate::hash::digest;

/// A secret, a share or a coefficient. Only its canonical encoding decodes, so a secret has one
/// hash.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Element(pub(super) Scalar);

/// Coefficients, constant term first.
#[derive(Clone, Debug, PartialEq, Eq, Hash, BorshSerialize, BorshDeserialize)]
pub struct Polynomial(pub Vec<Element>);

impl Element {
    /// The 32 bytes of the number, little-endian.
    pub fn to_bytes(self) -> [u8; 32] {
        self.0.to_bytes()
    }

    /// 512 bits are reduced, so it has no bias.
    pub(super) fn hash_of(dst: &[u8], parts: &[&[u8]]) -> Self {
        Self(Scalar::from_bytes_mod_order_wide(&digest(dst, parts)))
    }
}

/// Where `holder`'s shares are evaluated: never at 0, where they would be the secrets (R12).
pub(super) fn point(holder: Party) -> u64 {
    u64::from(holder.0) + 1
}

/// Horner's rule, in time that depends only on `x` and the degree. A holder's point is small, so
/// many steps fit in 512 bits before one reduction.
pub(super) fn evaluate(coefficients: &[Element], x: u64) -> Scalar {
    let bits_per_step = (u64::BITS - x.leading_zeros()).max(1) as usize;
    coefficients.rchunks(256 / bits_per_step).fold(Scalar::ZERO, |high, chunk| {
        let mut wide = limbs(&high);
        for coefficient in chunk.iter().rev() {
            let mut carry = 0;
            for (limb, addend) in wide.iter_mut().zip(limbs(&coefficient.0)) {
                let sum = u128::from(*limb) * u128::from(x) + u128::from(addend) + carry;
                (*limb, carry) = (sum as u64, sum >> 64);
            }
        }
        let mut bytes = [0; 64];
        for (word, limb) in bytes.as_chunks_mut().0.iter_mut().zip(wide) {
            *word = limb.to_le_bytes();
        }
        Scalar::from_bytes_mod_order_wide(&bytes)
    })
}

fn limbs(scalar: &Scalar) -> [u64; 8] {
    let words = scalar.as_bytes().as_chunks().0;
    std::array::from_fn(|i| words.get(i).copied().map_or(0, u64::from_le_bytes))
}

impl Polynomial {
    /// The polynomial through the shares of exactly t + 1 distinct holders, or else `None`.
    /// The weights depend on who these holders are, and not on the dealers (erratum R9).
    pub fn interpolate(shape: Shape, shares: &[(Party, Element)]) -> Option<Self> {
        let mut shares = shares.to_vec();
        shares.sort_by_key(|&(holder, _)| holder);
        let is_valid = shares.len() == shape.threshold()
            && shares.is_sorted_by(|a, b| a.0 < b.0)
            && shares.iter().all(|&(holder, _)| shape.contains(holder));
        if !is_valid {
            return None;
        }
        let (points, mut column): (Vec<u64>, Vec<Scalar>) =
            shares.iter().map(|&(holder, share)| (point(holder), share.0)).unzip();

        // Newton's divided differences. Every divisor is a small number, so one batch inverts all.
        let mut inverses: Vec<Scalar> = (1..*points.last()?).map(Scalar::from).collect();
        Scalar::invert_batch_alloc(&mut inverses);
        let mut newton = Vec::with_capacity(points.len());
        while let Some(&first) = column.first() {
            newton.push(first);
            let spans = points.iter().zip(points.iter().skip(newton.len()));
            let quotients = column.iter().zip(column.iter().skip(1)).zip(spans).map(
                |((low, high), (from, to))| {
                    Some((high - low) * inverses.get((to - from - 1) as usize)?)
                },
            );
            column = quotients.collect::<Option<_>>()?;
        }

        // From the inside out: f ← f·(x − point) + difference.
        let mut coefficients: Vec<Element> = Vec::with_capacity(points.len());
        for (difference, &point) in newton.into_iter().zip(&points).rev() {
            let (point, mut lower) = (Scalar::from(point), difference);
            for coefficient in &mut coefficients {
                (coefficient.0, lower) = (lower - point * coefficient.0, coefficient.0);
            }
            coefficients.push(Element(lower));
        }
        Some(Self(coefficients))
    }

    /// The value at 0.
    pub fn secret(&self) -> Element {
        self.0.first().copied().unwrap_or_default()
    }

    /// The value at `holder`'s point, which is its position plus 1.
    pub fn share(&self, holder: Party) -> Element {
        Element(evaluate(&self.0, point(holder)))
    }
}

impl<'a> Sum<&'a Polynomial> for Polynomial {
    fn sum<I: Iterator<Item = &'a Self>>(terms: I) -> Self {
        let mut sum = Vec::new();
        for term in terms {
            sum.resize(sum.len().max(term.0.len()), Element::default());
            sum.iter_mut().zip(&term.0).for_each(|(sum, &term)| *sum = *sum + term);
        }
        Self(sum)
    }
}

impl Zeroize for Polynomial {
    fn zeroize(&mut self) {
        self.0.zeroize();
    }
}

impl DefaultIsZeroes for Element {}

impl From<u64> for Element {
    fn from(number: u64) -> Self {
        Self(number.into())
    }
}

impl Add for Element {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sum for Element {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::default(), Add::add)
    }
}

impl Hash for Element {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.as_bytes().hash(state);
    }
}

impl fmt::Debug for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Element").finish_non_exhaustive()
    }
}

impl BorshSerialize for Element {
    fn serialize<W: io::Write>(&self, writer: &mut W) -> io::Result<()> {
        writer.write_all(self.0.as_bytes())
    }
}

impl BorshDeserialize for Element {
    fn deserialize_reader<R: io::Read>(reader: &mut R) -> io::Result<Self> {
        let scalar = Scalar::from_canonical_bytes(BorshDeserialize::deserialize_reader(reader)?);
        let unreduced = || io::Error::new(io::ErrorKind::InvalidData, "a scalar is not reduced");
        scalar.into_option().map(Self).ok_or_else(unreduced)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lazy_reduction_agrees_with_the_field_at_the_extremes() {
        let random = |i: u8| Element::hash_of(b"test", &[&[i]]);
        for coefficients in [vec![Element(-Scalar::ONE); 600], (0..=255).map(random).collect()] {
            for x in [0, 1, 2, 3, 63, 64, 255, 1_000, (1 << 32) - 1, 1 << 32, u64::MAX] {
                let horner = |high, low: &Element| high * Scalar::from(x) + low.0;
                let expected = coefficients.iter().rev().fold(Scalar::ZERO, horner);
                assert_eq!(evaluate(&coefficients, x), expected, "at {x}");
            }
        }
    }
}
