//! Writes outputs as they come.

use std::io::{self, Write};

use prefin_btc::{Context, Value};
use prefin_crypto::Output;
use prefin_crypto::bls::ThresholdBls;
use prefin_crypto::multisig::{Credential, MultiSig};
use prefin_kernel::rondo::Height;
use prefin_kernel::{Epoch, Round};

use super::lines::{HeaderLine, Hex, KeyLine, OutputLine, Scheme, Validator, randomness};
use super::{FORMAT, VERSION};
use crate::jsonl::{write_header, write_line};

/// What an epoch's outputs verify under.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Keys<'a> {
    /// Any sharing of the epoch's secret.
    ThresholdBls(&'a ThresholdBls),
    /// The epoch's committee.
    MultiSig(&'a MultiSig),
}

/// Writes an outputs file, a whole line with each call. It does not verify what it is given.
#[derive(Debug)]
pub struct Writer<W> {
    out: W,
    context: Context,
    /// `None` under threshold BLS.
    committee: Option<MultiSig>,
}

/// Why a line was not written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// The destination failed, or the line is too long.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The output is not in the form of this committee's certificates.
    #[error("the output of round {0} is no certificate of this committee")]
    NoCertificate(Round),
    /// The epoch is not after the current one.
    #[error("epoch {0} is not a later epoch")]
    EpochNotLater(Epoch),
    /// The new keys are of another scheme.
    #[error("a file holds the outputs of one scheme")]
    OtherScheme,
    /// The block is not of the next height.
    #[error("the block of height {0} is not the next")]
    BlockOutOfOrder(Height),
    /// The beacon is not of the next round, or its block was not given.
    #[error("the beacon of round {0} is not the next, or comes before its block")]
    BeaconOutOfOrder(Round),
}

impl<W: Write> Writer<W> {
    /// Writes the header. Outputs are of `context`'s epoch until [`Self::next_epoch`].
    pub fn new(mut out: W, context: &Context, keys: Keys<'_>) -> Result<Self, WriteError> {
        let KeyLine { public_key, validators, .. } = keys.line(context.epoch);
        let header = HeaderLine {
            scheme: keys.scheme().name().into(),
            chain: context.chain.as_str().into(),
            public_key,
            dst: keys.scheme().dst().into(),
            validators,
        };
        write_header(&mut out, FORMAT, VERSION, &header)?;
        Ok(Self { out, context: context.clone(), committee: keys.committee().cloned() })
    }

    /// Writes the `output` for `value` in `round` of the current epoch.
    pub fn output(
        &mut self,
        round: Round,
        value: Value,
        output: &Output,
    ) -> Result<(), WriteError> {
        let (signature, randomness, signers) = match &self.committee {
            None => (output.0.clone(), Some(randomness(&output.0)), None),
            Some(committee) => {
                let parts =
                    committee.certificate(output).ok_or(WriteError::NoCertificate(round))?;
                (parts.signature, None, Some(parts.signers.iter().map(|party| party.0).collect()))
            }
        };
        let line = OutputLine {
            epoch: self.context.epoch,
            round,
            value: value.map(|digest| Hex(digest.0)),
            input: Hex(self.context.input(round, value)),
            randomness,
            signature: Hex(signature),
            signers,
        };
        Ok(write_line(&mut self.out, &line)?)
    }

    /// Starts a later `epoch`, and writes its keys.
    pub fn next_epoch(&mut self, epoch: Epoch, keys: Keys<'_>) -> Result<(), WriteError> {
        if epoch <= self.context.epoch {
            return Err(WriteError::EpochNotLater(epoch));
        }
        if keys.committee().is_some() != self.committee.is_some() {
            return Err(WriteError::OtherScheme);
        }
        write_line(&mut self.out, &keys.line(epoch))?;
        self.context.epoch = epoch;
        self.committee = keys.committee().cloned();
        Ok(())
    }

    /// Flushes the destination and gives it back.
    pub fn finish(mut self) -> Result<W, WriteError> {
        self.out.flush()?;
        Ok(self.out)
    }
}

impl<'a> Keys<'a> {
    fn scheme(self) -> Scheme {
        match self {
            Self::ThresholdBls(_) => Scheme::ThresholdBls,
            Self::MultiSig(_) => Scheme::MultiSig,
        }
    }

    fn committee(self) -> Option<&'a MultiSig> {
        match self {
            Self::ThresholdBls(_) => None,
            Self::MultiSig(committee) => Some(committee),
        }
    }

    fn line(self, epoch: Epoch) -> KeyLine {
        let validator = |(&stake, credential): (_, &Credential)| Validator {
            stake,
            public_key: Hex(credential.public_key),
            proof_of_possession: Hex(credential.proof_of_possession),
        };
        let (public_key, validators) = match self {
            Self::ThresholdBls(sharing) => (sharing.public_key().to_vec(), Vec::new()),
            Self::MultiSig(keys) => {
                let members = keys.committee().stakes().iter().zip(keys.credentials());
                (keys.fingerprint().to_vec(), members.map(validator).collect())
            }
        };
        KeyLine { epoch, public_key: Hex(public_key), validators }
    }
}
