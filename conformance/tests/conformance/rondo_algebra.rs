//! The errata of Rondo that lie in its algebra, where no model with ideal cryptography can see them.

use prefin_crypto::vss::{Batch, Breeze, Dealing, Element, Polynomial, Seed, Shape, Vss};
use prefin_kernel::Party;

const LABEL: &[u8] = b"errata";

/// One secret for four holders, so t = 1.
fn dealt() -> (Breeze, Element, Dealing) {
    let vss = Breeze::new(Shape::new(4, 1).unwrap());
    let batch = Batch::random(vss.shape(), LABEL, &Seed::new([7; 32]));
    let dealing = vss.deal(LABEL, &batch).unwrap();
    (vss, batch.secret(0).unwrap(), dealing)
}

fn share(dealing: &Dealing, holder: usize) -> Element {
    dealing.rows[holder].share(0).unwrap()
}

#[test]
fn r8_with_t_shares_the_commitment_tells_a_right_guess_from_a_wrong_one() {
    let (vss, secret, dealing) = dealt();
    let commitment = vss.check(LABEL, &dealing.commitment).unwrap().polynomial(0).unwrap();
    // Given t shares, to guess the secret is to guess one more share.
    let guess = |other| {
        let shares = [(Party(0), share(&dealing, 0)), (Party(1), other)];
        let polynomial = Polynomial::interpolate(vss.shape(), &shares).unwrap();
        (polynomial.secret() == secret, vss.opens(&[commitment], &polynomial))
    };
    assert_eq!(guess(share(&dealing, 1)), (true, true));
    assert_eq!(guess(share(&dealing, 1) + Element::from(1)), (false, false));
}

#[test]
fn r9_the_weights_are_those_of_the_holders_who_answer() {
    let (vss, secret, dealing) = dealt();
    let secret_under = |[first, second]: [u32; 2]| {
        let shares = [(Party(first), share(&dealing, 2)), (Party(second), share(&dealing, 3))];
        Polynomial::interpolate(vss.shape(), &shares).unwrap().secret()
    };
    let (holders, dealers) = ([2, 3], [0, 1]);
    assert!(secret_under(holders) == secret);
    assert!(secret_under(dealers) != secret);
}
