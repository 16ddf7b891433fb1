//! Exhaustive and seeded inputs. They need no crate, so that `rustc` alone builds the test.

/// Every list of `length` entries from `values`.
pub fn lists<T: Copy>(values: &[T], length: usize) -> Vec<Vec<T>> {
    (0..length).fold(vec![vec![]], |shorter, _| {
        let longer = |list: &Vec<T>| {
            values.iter().map(|&last| [list, &[last][..]].concat()).collect::<Vec<_>>()
        };
        shorter.iter().flat_map(longer).collect()
    })
}

/// A 64-bit linear congruential generator, of which only the high half is used.
pub struct Seeded(pub u64);

impl Seeded {
    /// A number of at most `bits` bits, from 1 to 128.
    pub fn bits(&mut self, bits: u32) -> u128 {
        let mut number = 0;
        for _ in 0..4 {
            self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            number = number << 32 | u128::from(self.0 >> 32);
        }
        number >> (128 - bits)
    }

    pub fn below(&mut self, limit: u32) -> u32 {
        self.bits(32) as u32 % limit
    }

    /// A number within 2 of `centre`.
    pub fn near(&mut self, centre: u128) -> u128 {
        centre.saturating_add_signed(i128::from(self.below(5)) - 2)
    }
}
