//! Vote signatures, real and ideal.

use prefin_crypto::{Signer, Verifier, ed25519, ideal};
use prefin_kernel::Party;

use crate::support::rng;

fn binds_signer_and_message((verifier, signers): (impl Verifier, Vec<impl Signer>)) {
    let signature = signers[1].sign(b"vote");
    assert_eq!(signature, signers[1].sign(b"vote"));
    assert!(verifier.verify(Party(1), b"vote", &signature));
    assert!(!verifier.verify(Party(1), b"veto", &signature));
    assert!([0, 2, u32::MAX].iter().all(|&other| !verifier.verify(
        Party(other),
        b"vote",
        &signature
    )));
    for i in 0..64 {
        let mut damaged = signature;
        damaged.0[i] ^= 1;
        assert!(!verifier.verify(Party(1), b"vote", &damaged));
    }
}

#[test]
fn ed25519_binds_signer_and_message() {
    binds_signer_and_message(ed25519::generate(2, &mut rng(1)));
}

#[test]
fn ideal_signatures_bind_signer_and_message() {
    binds_signer_and_message(ideal::signers(2));
}

#[test]
fn an_ideal_signer_from_outside_the_committee_is_refused() {
    let signature = ideal::signers(3).1[2].sign(b"vote");
    assert!(!ideal::signers(2).0.verify(Party(2), b"vote", &signature));
}
