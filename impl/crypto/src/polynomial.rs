//! Shamir's scheme: polynomials over the scalar field, evaluated at 1, 2, 3, …

use std::iter;
use std::num::NonZeroU32;

use blstrs::Scalar;
use ff::{BatchInvert, Field};
use rand_core::CryptoRng;
use zeroize::Zeroizing;

/// Where a share is evaluated. It cannot be 0, where the share would be the secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Index(NonZeroU32);

impl Index {
    /// The index of the share at `position`, counted from 0.
    pub(crate) fn at(position: u32) -> Self {
        Self(NonZeroU32::MIN.saturating_add(position))
    }

    fn get(self) -> u64 {
        self.0.get().into()
    }
}

/// A dealer's polynomial, constant term first. It is wiped when dropped.
pub(crate) struct Polynomial(Zeroizing<Vec<Scalar>>);

impl Polynomial {
    /// A random polynomial of exactly this degree whose value at 0 is `secret`.
    pub(crate) fn sharing(secret: &Scalar, degree: u32, rng: &mut impl CryptoRng) -> Self {
        let random = (0..degree).map(|_| random_nonzero(rng));
        Self(Zeroizing::new(iter::once(*secret).chain(random).collect()))
    }

    pub(crate) fn evaluate(&self, index: Index) -> Scalar {
        let x = Scalar::from(index.get());
        self.0.iter().rev().fold(Scalar::ZERO, |high, coefficient| high * x + coefficient)
    }
}

pub(crate) fn random_nonzero(rng: &mut impl CryptoRng) -> Scalar {
    loop {
        let scalar = Scalar::random(&mut *rng);
        if !bool::from(scalar.is_zero()) {
            return scalar;
        }
    }
}

/// The λᵢ with f(0) = Σ λᵢ·f(xᵢ) for every f of degree below the number of `indices`.
/// `None` if there is no index, or one is repeated.
pub(crate) fn lagrange_at_zero(indices: &[Index]) -> Option<Vec<Scalar>> {
    // λᵢ = Π xⱼ / (xᵢ · Π_{j≠i} (xⱼ − xᵢ)). The sign is negative once for each xⱼ below xᵢ.
    let denominator = |(i, x): (usize, &Index)| {
        let others = indices.iter().enumerate().filter(|&(j, _)| j != i);
        let distances = others.map(|(_, other)| other.get().abs_diff(x.get()));
        let magnitude = product(distances.chain([x.get()]));
        let below = indices.iter().filter(|other| *other < x).count();
        if below % 2 == 0 { magnitude } else { -magnitude }
    };
    let mut lambdas: Vec<Scalar> = indices.iter().enumerate().map(denominator).collect();
    if lambdas.is_empty() || lambdas.contains(&Scalar::ZERO) {
        return None;
    }
    lambdas.iter_mut().batch_invert();
    let numerator = product(indices.iter().map(|x| x.get()));
    lambdas.iter_mut().for_each(|lambda| *lambda *= numerator);
    Some(lambdas)
}

/// Multiplies in a machine word for as long as that fits, which saves most field operations.
fn product(factors: impl Iterator<Item = u64>) -> Scalar {
    let (mut scalar, mut word) = (Scalar::ONE, 1u64);
    for factor in factors {
        word = word.checked_mul(factor).unwrap_or_else(|| {
            scalar *= Scalar::from(word);
            factor
        });
    }
    scalar * Scalar::from(word)
}

/// The cᵢ = (−1)ⁱ·C(n, i) for i = 0 to n. For f of degree at most n, Σ cᵢ·f(i) is ±n! times its
/// coefficient of xⁿ: zero exactly if the degree is below n.
pub(crate) fn finite_difference(n: u32) -> Vec<Scalar> {
    let n = u64::from(n);
    let mut inverses: Vec<Scalar> = (1..=n).map(Scalar::from).collect();
    inverses.iter_mut().batch_invert();
    let rest = inverses.iter().zip((1..=n).rev()).scan(Scalar::ONE, |c, (inverse, factor)| {
        *c *= -Scalar::from(factor) * inverse;
        Some(*c)
    });
    iter::once(Scalar::ONE).chain(rest).collect()
}

/// A parity check for "f(0), …, f(n) lie on a polynomial of at most this `degree`": if they do,
/// Σ cᵢ·f(i) = 0, and if they do not, that holds for fewer than n values of `challenge`.
///
/// It is the finite difference of f(x)·(x − challenge)^(n − 1 − degree). As the challenge varies,
/// those powers span the dual of the Reed-Solomon code. With n ≤ `degree` there is nothing to check.
pub(crate) fn degree_check(n: u32, degree: u32, challenge: Scalar) -> Vec<Scalar> {
    let Some(exponent) = n.checked_sub(degree).and_then(|spare| spare.checked_sub(1)) else {
        return Vec::new();
    };
    let power = |x: u64| (Scalar::from(x) - challenge).pow_vartime([u64::from(exponent)]);
    finite_difference(n).into_iter().zip(0..).map(|(c, x)| c * power(x)).collect()
}

#[cfg(test)]
mod tests {
    use proptest::collection::btree_set;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use rand_chacha::ChaCha20Rng;
    use rand_core::SeedableRng;

    use super::*;
    use crate::hash::challenge;

    fn random_sharing(degree: u32, seed: u64) -> (Scalar, Polynomial) {
        let rng = &mut ChaCha20Rng::seed_from_u64(seed);
        let secret = random_nonzero(rng);
        (secret, Polynomial::sharing(&secret, degree, rng))
    }

    fn dot(coefficients: &[Scalar], values: &[Scalar]) -> Scalar {
        coefficients.iter().zip(values).map(|(c, value)| c * value).sum()
    }

    fn interpolate(polynomial: &Polynomial, indices: &[Index]) -> Scalar {
        let values: Vec<Scalar> = indices.iter().map(|&x| polynomial.evaluate(x)).collect();
        dot(&lagrange_at_zero(indices).unwrap(), &values)
    }

    /// f(0), …, f(n).
    fn codeword(degree: u32, n: u32, seed: u64) -> Vec<Scalar> {
        let (secret, polynomial) = random_sharing(degree, seed);
        iter::once(secret).chain((0..n).map(|i| polynomial.evaluate(Index::at(i)))).collect()
    }

    #[test]
    fn no_position_has_index_zero() {
        assert_eq!([0, 1, u32::MAX].map(|i| Index::at(i).get()), [1, 2, u32::MAX.into()]);
    }

    #[test]
    fn interpolation_refuses_no_index_and_a_repeated_one() {
        assert_eq!(lagrange_at_zero(&[]), None);
        assert_eq!(lagrange_at_zero(&[4, 7, 4].map(Index::at)), None);
    }

    #[test]
    fn lagrange_coefficients_of_1_2_3_are_3_minus_3_1() {
        let three = Scalar::from(3);
        assert_eq!(
            lagrange_at_zero(&[0, 1, 2].map(Index::at)),
            Some(vec![three, -three, Scalar::ONE])
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            ..ProptestConfig::with_cases(64)
        })]

        #[test]
        fn threshold_many_shares_give_the_secret_and_one_fewer_do_not(
            positions in btree_set(prop_oneof![0..50u32, 0..u32::MAX], 2..30)
                .prop_map(Vec::from_iter)
                .prop_shuffle(),
            seed: u64,
        ) {
            let indices: Vec<Index> = positions.into_iter().map(Index::at).collect();
            let (secret, polynomial) = random_sharing(indices.len() as u32 - 1, seed);
            prop_assert_eq!(interpolate(&polynomial, &indices), secret);
            prop_assert_ne!(interpolate(&polynomial, &indices[1..]), secret);
        }

        #[test]
        fn the_degree_check_passes_exactly_the_polynomials_of_that_degree(
            (n, degree, actual) in (1..20u32).prop_flat_map(|n| (Just(n), 0..n, 0..=n)),
            seed: u64,
        ) {
            let check = degree_check(n, degree, challenge(b"test", &[&seed.to_be_bytes()]));
            let passes = dot(&check, &codeword(actual, n, seed)) == Scalar::ZERO;
            prop_assert_eq!(passes, actual <= degree);
        }

        #[test]
        fn the_finite_difference_vanishes_exactly_below_its_order(
            n in 0..12u32,
            degree in 0..12u32,
            seed: u64,
        ) {
            let vanishes = dot(&finite_difference(n), &codeword(degree, n, seed)) == Scalar::ZERO;
            prop_assert_eq!(vanishes, degree < n);
        }
    }
}
