//! Domain-separated hashing, for fingerprints and Fiat-Shamir challenges.

use blstrs::Scalar;
use ff::Field;
use sha2::{Digest, Sha256};

/// `expand_message_xmd` of RFC 9380 with SHA-256, on the concatenation of `parts`.
/// The length of each part but the last must be fixed, or follow from those before it.
pub(crate) fn digest<const N: usize>(dst: &[u8], parts: &[&[u8]]) -> [u8; N] {
    const { assert!(N <= 255 * 32) };
    let dst_prime = match u8::try_from(dst.len()) {
        Ok(length) => [dst, &[length]].concat(),
        Err(_) => {
            let short = Sha256::new().chain_update(b"H2C-OVERSIZE-DST-").chain_update(dst);
            [short.finalize().as_slice(), &[32]].concat()
        }
    };
    let finish = |hash: Sha256, counter: u8| -> [u8; 32] {
        hash.chain_update([counter]).chain_update(&dst_prime).finalize().into()
    };
    let message = parts.iter().fold(Sha256::new().chain_update([0; 64]), Sha256::chain_update);
    let seed = finish(message.chain_update((N as u16).to_be_bytes()), 0);

    let mut bytes = [0; N];
    let mut block = [0; 32];
    for (chunk, counter) in bytes.chunks_mut(32).zip(1..=u8::MAX) {
        block.iter_mut().zip(seed).for_each(|(byte, mask)| *byte ^= mask);
        block = finish(Sha256::new().chain_update(block), counter);
        chunk.iter_mut().zip(block).for_each(|(byte, value)| *byte = value);
    }
    bytes
}

/// A scalar that nobody knows before `parts` are fixed. 384 bits are reduced, so it has no bias.
pub(crate) fn challenge(dst: &[u8], parts: &[&[u8]]) -> Scalar {
    let base = Scalar::from(256);
    let bytes: [u8; 48] = digest(dst, parts);
    bytes.iter().fold(Scalar::ZERO, |high, &byte| high * base + Scalar::from(u64::from(byte)))
}
