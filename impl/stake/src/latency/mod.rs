//! Latency matrices: round trips between regions, and where the validators are.

mod grid;

use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

use prefin_kernel::Party;

use crate::StakeTable;
use crate::read::sheet::Sheet;
use crate::read::{ReadError, listed, quoted, text};

/// The time that a message takes from each region to each, itself included.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LatencyMatrix {
    regions: Vec<String>,
    /// By source, then by destination.
    one_way: Vec<Vec<Duration>>,
    notes: Vec<String>,
}

/// A region for every validator.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placement {
    matrix: LatencyMatrix,
    regions: Vec<usize>,
}

impl LatencyMatrix {
    /// Reads the matrix at `path`.
    pub fn read(path: &Path) -> Result<Self, ReadError> {
        text::read_file(path, Self::parse)
    }

    /// Reads a table of round trips, in which a row is the source and a column the destination.
    /// They are in milliseconds, unless the table names another unit.
    pub fn parse(bytes: &[u8]) -> Result<Self, ReadError> {
        let mut notes = Vec::new();
        let sheet = Sheet::parse(&text::decode(bytes, &mut notes)?)?;
        let (regions, one_way) = grid::read(&sheet)?;
        if one_way.iter().flatten().all(|delay| *delay < Duration::from_micros(500)) {
            notes.push("every round trip is below 1 ms; if they are in seconds, write \"seconds\" in the corner cell".into());
        }
        Ok(Self { regions, one_way, notes })
    }

    /// The regions, in the order of the rows. There is at least one.
    pub fn regions(&self) -> &[String] {
        &self.regions
    }

    /// What the user should know of how the file was read.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Half the round trip between two of [`Self::regions`], to the nanosecond.
    pub fn one_way(&self, from: usize, to: usize) -> Option<Duration> {
        self.one_way.get(from)?.get(to).copied()
    }

    /// Puts each validator in the region that `stakes` names, or, if it names none, gives them
    /// the regions in turn.
    pub fn place(&self, stakes: &StakeTable) -> Result<Placement, ReadError> {
        let validators = stakes.validators();
        let in_turn = validators.iter().all(|validator| validator.region.is_none());
        let known: HashMap<_, _> = self.regions.iter().map(|name| folded(name)).zip(0..).collect();
        let region = |index: usize| match &validators[index].region {
            _ if in_turn => Ok(index % self.regions.len()),
            None => Err(format!("validator {index} has no region, though others have one")),
            Some(name) => known.get(&folded(name)).copied().ok_or_else(|| {
                let (name, all) = (quoted(name), listed(self.regions.iter().map(|r| quoted(r))));
                format!("validator {index} is in {name}, but the latency matrix has only {all}")
            }),
        };
        let regions = (0..validators.len()).map(region).collect::<Result<_, _>>();
        Ok(Placement { matrix: self.clone(), regions: regions.map_err(ReadError::new)? })
    }
}

impl Placement {
    /// Puts validator i in `regions[i]`, if each is a position in [`LatencyMatrix::regions`].
    pub fn new(matrix: &LatencyMatrix, regions: Vec<usize>) -> Option<Self> {
        let exist = regions.iter().all(|region| *region < matrix.regions.len());
        exist.then(|| Self { matrix: matrix.clone(), regions })
    }

    /// The time that a message takes. To oneself it takes none.
    ///
    /// # Panics
    /// If a party was not placed.
    pub fn delay(&self, from: Party, to: Party) -> Duration {
        let delay = self.matrix.one_way[self.regions[from.index()]][self.regions[to.index()]];
        if from == to { Duration::ZERO } else { delay }
    }

    /// The name of the region of `party`.
    ///
    /// # Panics
    /// If the party was not placed.
    pub fn region(&self, party: Party) -> &str {
        &self.matrix.regions[self.regions[party.index()]]
    }
}

/// Regions match whatever their letter case.
fn folded(name: &str) -> String {
    name.to_lowercase()
}
