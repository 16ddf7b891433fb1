//! What an outsider can check.

use prefin_kernel::Party;
use prefin_protocol::breeze::{Beacon, BeaconError};
use sha2::{Digest, Sha256};

use super::network::{FIRST, LAST, Network, context, real, spoil};

fn finished() -> Network {
    let mut net = Network::new(real(4), &[]);
    net.share(&[1, 3]);
    net.release(LAST);
    net
}

#[test]
fn a_beacon_is_the_documented_hash_and_its_bytes_are_pinned() {
    let beacon = &finished().beacons[&(0, FIRST)];
    let (epoch, secret) = (1u64.to_be_bytes(), beacon.proof.polynomial.secret().to_bytes());
    let input =
        [b"prefin/breeze/beacon/v1\x04test".as_slice(), &epoch, &FIRST.to_be_bytes(), &secret];
    assert_eq!(beacon.value, Sha256::digest(input.concat()).as_slice());
    // This covers the generators, the trees and the encoding: stored beacons depend on them all.
    let whole = Sha256::digest(borsh::to_vec(beacon).unwrap());
    assert_eq!(
        hex::encode(whole),
        "97be3f33d86513c0fd04f682469c2c1b901ef525d6785b7e74f155701adc74cb"
    );
}

#[test]
fn r12_no_other_value_verifies_for_the_same_dealers() {
    let net = finished();
    let (beacon, next) = (&net.beacons[&(0, FIRST)], &net.beacons[&(0, FIRST + 1)]);
    let verdict = |edit: &dyn Fn(&mut Beacon)| {
        let mut beacon = beacon.clone();
        edit(&mut beacon);
        beacon.verify(&net.setup.context, &*net.setup.vss, &net.chosen).unwrap_err()
    };
    assert_eq!(verdict(&|b| b.value[0] ^= 1), BeaconError::Value);
    assert_eq!(verdict(&|b| spoil(&mut b.proof.polynomial.0[0])), BeaconError::Polynomial);
    assert_eq!(verdict(&|b| b.proof.polynomial.0.clear()), BeaconError::Polynomial);
    assert_eq!(verdict(&|b| b.proof = next.proof.clone()), BeaconError::Entry(Party(1)));
    assert_eq!(verdict(&|b| b.proof.entries.reverse()), BeaconError::Entry(Party(1)));
    assert_eq!(verdict(&|b| b.proof.entries.truncate(1)), BeaconError::Entries);
    for round in [0, FIRST - 1, LAST + 1] {
        assert_eq!(verdict(&|b| b.round = round), BeaconError::OtherEpoch);
    }
}

#[test]
fn a_beacon_verifies_for_its_own_chain_committee_and_dealers_alone() {
    let net = finished();
    let (beacon, [first, second]) = (&net.beacons[&(0, FIRST)], [net.chosen[0], net.chosen[1]]);
    let verdict = |chain, n, dealers: &[_]| beacon.verify(&context(chain, 1), &*real(n), dealers);
    assert_eq!(verdict("test", 4, &[second, first]), Ok(()));
    assert_eq!(verdict("other", 4, &[first, second]), Err(BeaconError::Entry(Party(1))));
    assert_eq!(verdict("test", 5, &[first, second]), Err(BeaconError::Entry(Party(1))));
    assert_eq!(verdict("test", 4, &[first, first]), Err(BeaconError::Dealers));
    assert_eq!(verdict("test", 4, &[first]), Err(BeaconError::Dealers));
}
