//! Text for people. It decides nothing, so it has no Gallina twin and hax leaves it out.

use core::fmt;

use crate::{CommitteeError, Party, Stake, Weight};

#[cfg_attr(hax, hax_lib::exclude)]
impl fmt::Display for Party {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg_attr(hax, hax_lib::exclude)]
impl fmt::Display for Stake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg_attr(hax, hax_lib::exclude)]
impl fmt::Display for Weight {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg_attr(hax, hax_lib::exclude)]
impl fmt::Display for CommitteeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoStake => "no validator has any stake",
            Self::TooManyParties => "a committee has at most 1,000,000 validators",
            Self::TooMuchStake => "the total stake is above 2^126",
        })
    }
}

#[cfg_attr(hax, hax_lib::exclude)]
impl core::error::Error for CommitteeError {}
