//! Why a run could not be made.

use prefin_btc::SetupError;
use prefin_crypto::bls::SharingError;
use prefin_kernel::Party;

use crate::Scenario;

/// Bad input, or a file that could not be written. A broken invariant is in the report instead.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SimError {
    /// The committee is too large.
    #[error("{0} validators are too many to simulate: the limit is {max}", max = Scenario::MAX_VALIDATORS)]
    TooManyValidators(usize),
    /// There are no rounds, or too many.
    #[error("with {validators} validators, a run has from 1 to {max} rounds")]
    Rounds {
        /// The committee's size.
        validators: usize,
        /// The limit for that size.
        max: u64,
    },
    /// A delay is above [`crate::Delays::MAX`].
    #[error("a message delay is above one hour")]
    TooSlow,
    /// The delays are for another number of validators.
    #[error("the network does not have one place for each validator")]
    OtherNetwork,
    /// A corrupt or offline party is not a validator.
    #[error("there is no validator {0}")]
    Stranger(Party),
    /// Nobody is left to measure.
    #[error("no validator is honest and online")]
    NobodyHonest,
    /// The thresholds are unsafe.
    #[error(transparent)]
    Setup(#[from] SetupError),
    /// The keys could not be dealt.
    #[error(transparent)]
    Sharing(#[from] SharingError),
    /// Ideal outputs mean nothing outside the run.
    #[error("outputs can be written only with real cryptography")]
    IdealOutputs,
    /// The trace could not be written.
    #[error("cannot write the trace")]
    Trace(#[source] std::io::Error),
    /// The outputs could not be written.
    #[error("cannot write the outputs")]
    Outputs(#[from] prefin_records::outputs::WriteError),
}
