//! One suite for every batched sharing, and then what is particular to each.

use std::sync::Arc;

use prefin_crypto::vss::{Batch, BatchHaven, Breeze, Checked, Commitment, Dealing, Element};
use prefin_crypto::vss::{IdealVss, OpenableRow, Polynomial, PolynomialCommitment, Row, Seed};
use prefin_crypto::vss::{Shape, Vss, VssError};
use prefin_kernel::Party;

const LABEL: &[u8] = b"chain, epoch and dealer";

type Scheme = fn(Shape) -> Box<dyn Vss>;

struct Dealt {
    vss: Box<dyn Vss>,
    batch: Batch,
    dealing: Dealing,
    checked: Checked,
}

fn shape(holders: usize, batch: usize) -> Shape {
    Shape::new(holders, batch).unwrap()
}

fn batch(shape: Shape, seed: u8) -> Batch {
    Batch::random(shape, LABEL, &Seed::new([seed; 32]))
}

impl Dealt {
    fn of(vss: Box<dyn Vss>, batch: Batch) -> Self {
        let dealing = vss.deal(LABEL, &batch).unwrap();
        let checked = vss.check(LABEL, &dealing.commitment).unwrap();
        Self { vss, batch, dealing, checked }
    }

    /// Seven holders and three secrets.
    fn new(scheme: Scheme, seed: u8) -> Self {
        Self::of(scheme(shape(7, 3)), batch(shape(7, 3), seed))
    }

    fn row(&self, holder: u32) -> Row {
        (*self.dealing.rows[holder as usize]).clone()
    }

    fn verify(&self, holder: u32, row: &Row) -> Result<(), VssError> {
        self.vss.verify_row(&self.checked, Party(holder), row)
    }

    fn interpolate(&self, index: usize, holders: impl IntoIterator<Item = u32>) -> Polynomial {
        let share = |holder| (Party(holder), self.row(holder).share(index).unwrap());
        let shares: Vec<_> = holders.into_iter().map(share).collect();
        Polynomial::interpolate(self.vss.shape(), &shares).unwrap()
    }

    fn commitment(&self, index: usize) -> PolynomialCommitment {
        self.checked.polynomial(index).unwrap()
    }

    fn check_edited(&self, edit: impl FnOnce(&mut Commitment)) -> Result<Checked, VssError> {
        let mut commitment = (*self.dealing.commitment).clone();
        edit(&mut commitment);
        self.vss.check(LABEL, &Arc::new(commitment))
    }
}

fn every_row_verifies_and_any_t_plus_1_give_each_secret(scheme: Scheme) {
    for (n, b) in [(4, 1), (5, 2), (7, 9), (10, 1), (13, 2)] {
        let dealt = Dealt::of(scheme(shape(n, b)), batch(shape(n, b), 1));
        assert_eq!(dealt.checked.root(), dealt.dealing.root);
        let (n, threshold) = (n as u32, shape(n, b).threshold() as u32);
        for holder in 0..n {
            assert_eq!(dealt.verify(holder, &dealt.row(holder)), Ok(()));
            let index = holder as usize % b;
            let polynomial = dealt.interpolate(index, (0..threshold).map(|i| (holder + i) % n));
            assert_eq!(Some(polynomial.secret()), dealt.batch.secret(index));
            assert!(dealt.vss.opens(&[dealt.commitment(index)], &polynomial));
            assert_ne!(dealt.row(holder).share(index), dealt.batch.secret(index), "R12");
        }
    }
}

fn commitments_add_up_as_their_polynomials_do(scheme: Scheme) {
    let dealers = [1, 2, 3].map(|seed| Dealt::new(scheme, seed));
    let sum = |holder| dealers.iter().map(|each| each.row(holder).share(1).unwrap()).sum();
    let sums = [6, 0, 3].map(|holder| (Party(holder), sum(holder)));
    let polynomial = Polynomial::interpolate(shape(7, 3), &sums).unwrap();
    let (vss, commitments) = (&dealers[0].vss, dealers.each_ref().map(|each| each.commitment(1)));
    assert!(vss.opens(&commitments, &polynomial));
    assert!(!vss.opens(&commitments[1..], &polynomial));
    assert_eq!(polynomial.secret(), dealers.iter().map(|each| each.batch.secret(1).unwrap()).sum());
}

fn only_the_committed_polynomial_opens(scheme: Scheme) {
    let dealt = Dealt::new(scheme, 1);
    let Polynomial(truth) = dealt.interpolate(0, 0..3);
    let opens = |coefficients| dealt.vss.opens(&[dealt.commitment(0)], &Polynomial(coefficients));
    for power in 0..3 {
        let mut coefficients = truth.clone();
        coefficients[power] = coefficients[power] + Element::from(1);
        assert!(!opens(coefficients));
    }
    // A longer one would raise the threshold, and a padded one would be a second proof.
    assert!(!opens([truth.as_slice(), &[Element::from(1)]].concat()));
    assert!(!opens([truth.as_slice(), &[Element::from(0)]].concat()));
    assert!(!opens(Vec::new()));
    assert!(!dealt.vss.opens(&[], &Polynomial(vec![Element::from(0); 3])));
    assert!(!dealt.vss.opens(&[PolynomialCommitment([0xff; 32])], &Polynomial(truth)));
}

fn a_commitment_that_is_too_long_empty_or_no_point_is_refused(scheme: Scheme) {
    let dealt = Dealt::new(scheme, 1);
    let (extra, column) = (dealt.commitment(0), dealt.dealing.commitment.recovery.clone());
    let length = |found| Some(VssError::Length { expected: 4, found });
    assert_eq!(dealt.check_edited(|c| c.recovery.polynomials.push(extra)).err(), length(5));
    assert_eq!(dealt.check_edited(|c| c.recovery.polynomials.clear()).err(), length(0));
    let no_point = dealt.check_edited(|c| c.recovery.polynomials[3].0 = [0xff; 32]);
    assert_eq!(no_point.err(), Some(VssError::Point));
    let more_columns = dealt.check_edited(|c| c.columns.push(column));
    assert!(matches!(more_columns, Err(VssError::Length { .. })));
}

fn a_dealing_of_another_shape_is_refused(scheme: Scheme) {
    let (ours, higher) = (scheme(shape(7, 3)), batch(shape(10, 3), 1));
    assert_eq!(ours.deal(LABEL, &higher).err(), Some(VssError::OtherShape));
    // Its polynomials have degree 3, and its commitment is no longer than ours.
    let higher = Dealt::of(scheme(shape(10, 3)), higher);
    let verify = |checked: &Checked| ours.verify_row(checked, Party(0), &higher.row(0));
    assert_eq!(verify(&higher.checked), Err(VssError::OtherShape));
    assert!(ours.check(LABEL, &higher.dealing.commitment).and_then(|c| verify(&c)).is_err());
}

fn a_row_is_bound_to_its_holder_label_and_commitment(scheme: Scheme) {
    let (dealt, other) = (Dealt::new(scheme, 1), Dealt::new(scheme, 2));
    for holder in [1, 7, u32::MAX] {
        assert_eq!(dealt.verify(holder, &dealt.row(0)), Err(VssError::Unbound));
    }
    assert_eq!(dealt.verify(0, &other.row(0)), Err(VssError::Unbound));
    let replayed = dealt.vss.check(b"another epoch", &dealt.dealing.commitment).unwrap();
    let swapped = dealt.check_edited(|c| c.recovery.polynomials.swap(0, 1)).unwrap();
    for checked in [replayed, swapped] {
        assert_ne!(checked.root(), dealt.dealing.root);
        assert_eq!(dealt.vss.verify_row(&checked, Party(0), &dealt.row(0)), Err(VssError::Proof));
    }
}

fn a_damaged_row_is_refused(scheme: Scheme) {
    let dealt = Dealt::of(scheme(shape(4, 1)), batch(shape(4, 1), 1));
    let bytes = borsh::to_vec(&dealt.row(1)).unwrap();
    for position in (0..bytes.len()).step_by(3) {
        let mut damaged = bytes.clone();
        damaged[position] ^= 1;
        let accepted = borsh::from_slice(&damaged).is_ok_and(|row| dealt.verify(1, &row).is_ok());
        assert!(!accepted, "byte {position}");
    }
    let edits: [fn(&mut Row); 5] = [
        |row| row.shares.clear(),
        |row| row.shares.push(Element::from(0)),
        |row| row.path.push([0; 32]),
        |row| row.proof.clear(),
        |row| row.proof.push(0),
    ];
    for edit in edits {
        let mut row = dealt.row(1);
        edit(&mut row);
        assert!(dealt.verify(1, &row).is_err());
    }
}

fn a_false_share_under_the_root_fails_its_row_and_convicts_the_dealer(scheme: Scheme) {
    let mut batch = batch(shape(7, 3), 1);
    assert!(batch.falsify(Party(4), 2));
    assert!(!batch.falsify(Party(7), 2) && !batch.falsify(Party(4), 3));
    let dealt = Dealt::of(scheme(shape(7, 3)), batch);
    for holder in 0..7 {
        let expected = if holder == 4 { Err(VssError::Proof) } else { Ok(()) };
        assert_eq!(dealt.verify(holder, &dealt.row(holder)), expected);
    }
    let leaf = OpenableRow::new(Party(4), dealt.dealing.rows[4].clone()).open(2).unwrap();
    assert!(dealt.checked.authenticates(Party(4), 2, &leaf));
    assert!(!dealt.vss.opens(&[dealt.commitment(2)], &dealt.interpolate(2, 3..6)));
}

fn a_leaf_and_an_entry_hold_at_their_own_place_alone(scheme: Scheme) {
    let dealt = Dealt::new(scheme, 1);
    let row = OpenableRow::new(Party(5), dealt.dealing.rows[5].clone());
    let (mut leaf, entry) = (row.open(1).unwrap(), dealt.checked.entry(1).unwrap());
    let is_in = |label, index| entry.is_in(&dealt.dealing.root, label, shape(7, 3), index);
    for index in 0..7 {
        assert_eq!(is_in(LABEL, index), index == 1);
        for holder in 0..9 {
            let is_own = (holder, index) == (5, 1);
            assert_eq!(dealt.checked.authenticates(Party(holder), index, &leaf), is_own);
        }
    }
    assert!(!is_in(b"another dealer", 1));
    leaf.share = leaf.share + Element::from(1);
    assert!(!dealt.checked.authenticates(Party(5), 1, &leaf));
    assert_eq!((row.open(3), dealt.checked.entry(3)), (None, None), "the mask is never opened");
}

macro_rules! for_each_scheme {
    ($($test:ident),*) => {$(
        mod $test {
            use super::*;

            #[test]
            fn breeze() {
                $test(|shape| Box::new(Breeze::new(shape)));
            }

            #[test]
            fn batch_haven() {
                $test(|shape| Box::new(BatchHaven::new(shape)));
            }

            #[test]
            fn ideal() {
                $test(|shape| Box::new(IdealVss::new(shape)));
            }
        }
    )*};
}

for_each_scheme!(
    every_row_verifies_and_any_t_plus_1_give_each_secret,
    commitments_add_up_as_their_polynomials_do,
    only_the_committed_polynomial_opens,
    a_commitment_that_is_too_long_empty_or_no_point_is_refused,
    a_dealing_of_another_shape_is_refused,
    a_row_is_bound_to_its_holder_label_and_commitment,
    a_damaged_row_is_refused,
    a_false_share_under_the_root_fails_its_row_and_convicts_the_dealer,
    a_leaf_and_an_entry_hold_at_their_own_place_alone
);

#[test]
fn a_shape_has_limits_and_a_threshold_of_t_plus_1() {
    assert_eq!([4, 5, 6, 7, 61].map(|n| shape(n, 1).threshold()), [2, 2, 2, 3, 21]);
    for n in [0, 3, Shape::MAX_HOLDERS + 1] {
        assert_eq!(Shape::new(n, 1), Err(VssError::Holders(n)));
    }
    for b in [0, Shape::MAX_BATCH + 1] {
        assert_eq!(Shape::new(4, b), Err(VssError::Batch(b)));
    }
}

#[test]
fn interpolation_takes_exactly_t_plus_1_distinct_holders() {
    // 5 + 2x + x², at 1, 2, 3, …
    let share = |&holder: &u32| (Party(holder), Element::from(u64::from(holder + 2).pow(2) + 4));
    let through = |holders: &[u32]| {
        Polynomial::interpolate(shape(7, 1), &Vec::from_iter(holders.iter().map(share)))
    };
    assert_eq!(through(&[6, 0, 2]), Some(Polynomial([5, 2, 1].map(Element::from).into())));
    for holders in [&[][..], &[0, 1], &[0, 1, 1], &[0, 1, 7], &[0, 1, 2, 3]] {
        assert_eq!(through(holders), None, "{holders:?}");
    }
}

#[test]
fn one_seed_gives_other_secrets_at_each_index_and_under_each_label() {
    let secret = |label, i| Batch::random(shape(4, 2), label, &Seed::new([1; 32])).secret(i);
    assert_ne!(secret(b"a", 0), secret(b"a", 1));
    assert_ne!(secret(b"a", 0), secret(b"b", 0));
    assert_eq!(secret(b"a", 2), None);
}

#[test]
fn an_unreduced_scalar_does_not_decode_and_no_secret_is_printed() {
    assert!(borsh::from_slice::<Element>(&[0xff; 32]).is_err());
    let dealt = Dealt::new(|shape| Box::new(Breeze::new(shape)), 1);
    let printed =
        format!("{:?} {:?} {:?}", Seed::new([1; 32]), dealt.row(0), dealt.batch.secret(0));
    assert_eq!(printed, "Seed { .. } Row { .. } Some(Element { .. })");
}

#[test]
fn batch_haven_completes_a_holder_that_the_dealer_passed_over() {
    let dealt = Dealt::new(|shape| Box::new(BatchHaven::new(shape)), 1);
    let (haven, root, holder) = (BatchHaven::new(shape(7, 3)), dealt.dealing.root, Party(6));
    let echo = |from, to: usize| haven.echoes(&dealt.checked, &dealt.row(from)).unwrap().remove(to);
    let (mut altered, mut unproved) = (echo(3, 6), echo(4, 6));
    altered.points.shares[0] = Element::from(0);
    unproved.points.proof = altered.points.proof.clone();
    let echoes = [echo(0, 6), echo(1, 6), echo(2, 6), altered, unproved, echo(5, 0)];
    let received: Vec<_> = (0..).map(Party).zip(&echoes).collect();

    let verdicts = haven.verify_echoes(LABEL, holder, &received);
    let passed: Vec<_> = verdicts.iter().map(Result::is_ok).collect();
    assert_eq!(passed, [true, true, true, false, false, false]);
    let mut verified: Vec<_> = verdicts.into_iter().flatten().collect();
    assert_eq!(haven.complete(&root, holder, &verified).unwrap(), dealt.row(6).shares[..3]);
    assert_eq!(haven.complete(&root, Party(5), &verified), None);
    verified[2] = verified[0].clone();
    assert_eq!(haven.complete(&root, holder, &verified), None);
}
