//! One epoch's public parameters, and the certificates that are checked against them.

use std::sync::Arc;

use borsh::{BorshDeserialize, BorshSerialize};
use prefin_btc::Context;
use prefin_crypto::vss::{Root, Shape, Vss};
use prefin_crypto::{Signature, Verifier};
use prefin_kernel::quorum::is_quorum;
use prefin_kernel::rondo::has_enough_dealers;
use prefin_kernel::{Party, Stake};

use super::Fault;

const LABEL_TAG: &[u8] = b"prefin/breeze/dealing/v1";
const RECEIPT_TAG: &[u8] = b"prefin/breeze/receipt/v1";

/// What all members of one epoch agree on. A [`Party`] is a position in that epoch's committee.
#[derive(Clone)]
pub struct Setup {
    /// The chain and the epoch.
    pub context: Context,
    /// The sharing scheme, whose shape gives n and B.
    pub vss: Arc<dyn Vss>,
    /// The members' signing keys.
    pub verifier: Arc<dyn Verifier + Send + Sync>,
}

/// One member's dealing, as a block names it.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, BorshSerialize, BorshDeserialize,
)]
pub struct Dealer {
    /// Its position in the committee.
    pub party: u32,
    /// The name of its commitment.
    pub root: Root,
}

/// The paper's validation data: n − t members hold verified rows of one dealing (erratum R2).
#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Certificate {
    /// The dealing.
    pub dealer: Dealer,
    /// Signers in ascending order, each with its signature on [`Setup::receipt`].
    pub signatures: Vec<(u32, Signature)>,
}

/// The tag, the length of the chain's name (1 byte), the name, the epoch (8 bytes, big-endian),
/// and then `fields`.
pub(super) fn bind(tag: &[u8], context: &Context, fields: &[&[u8]]) -> Vec<u8> {
    let chain = context.chain.as_str().as_bytes();
    [tag, &[chain.len() as u8], chain, &context.epoch.to_be_bytes(), &fields.concat()].concat()
}

pub(super) fn label(context: &Context, dealer: Party) -> Vec<u8> {
    bind(LABEL_TAG, context, &[&dealer.0.to_be_bytes()])
}

/// `dealers` in ascending order, if they are exactly t + 1 distinct members (erratum R11).
pub(crate) fn common_subset(shape: Shape, dealers: &[Dealer]) -> Option<Vec<Dealer>> {
    let mut dealers = (dealers.len() == shape.threshold()).then(|| dealers.to_vec())?;
    dealers.sort();
    let parties: Vec<Party> = dealers.iter().map(|dealer| Party(dealer.party)).collect();
    has_enough_dealers(&parties, shape.holders() as u64).then_some(dealers)
}

impl Setup {
    /// What sets `dealer`'s sharing apart from any other, on any chain and in any epoch.
    pub fn label(&self, dealer: Party) -> Vec<u8> {
        label(&self.context, dealer)
    }

    /// What a holder signs once it has verified its row. It counts for no other chain, epoch or
    /// dealer (erratum R11).
    pub fn receipt(&self, dealer: &Dealer) -> Vec<u8> {
        bind(RECEIPT_TAG, &self.context, &[&dealer.party.to_be_bytes(), &dealer.root.0])
    }

    /// The predicate on an epoch's first block: it holds valid certificates of exactly t + 1
    /// distinct members. Gives them in ascending order.
    pub fn check_certificates(
        &self,
        certificates: &[Arc<Certificate>],
    ) -> Result<Vec<Dealer>, Fault> {
        let dealers: Vec<Dealer> = certificates.iter().map(|each| each.dealer).collect();
        let dealers = common_subset(self.vss.shape(), &dealers).ok_or(Fault::BadDealers)?;
        certificates.iter().try_for_each(|certificate| self.check_certificate(certificate))?;
        Ok(dealers)
    }

    /// Counts the signers first, so that a list of repeats costs no signature checks.
    pub(super) fn check_certificate(&self, certificate: &Certificate) -> Result<(), Fault> {
        let Certificate { dealer, signatures } = certificate;
        let receipt = self.receipt(dealer);
        let is_valid = signatures.is_sorted_by(|a, b| a.0 < b.0)
            && self.is_quorum(signatures.len())
            && signatures.iter().all(|&(signer, signature)| {
                self.vss.shape().contains(Party(signer))
                    && self.verifier.verify(Party(signer), &receipt, &signature)
            });
        is_valid.then_some(()).ok_or(Fault::BadCertificate)
    }

    pub(super) fn is_quorum(&self, members: usize) -> bool {
        is_quorum(Stake(members as u128), Stake(self.vss.shape().holders() as u128))
    }
}
