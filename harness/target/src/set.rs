//! Sets of extensions, by their positions in a table.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Set([u64; 5]);

impl Set {
    pub const fn of(mut positions: &[usize]) -> Self {
        let mut set = Self([0; 5]);
        while let [first, rest @ ..] = positions {
            set.insert(*first);
            positions = rest;
        }
        set
    }

    pub const fn contains(&self, position: usize) -> bool {
        self.0[position / 64] >> (position % 64) & 1 != 0
    }

    /// Returns whether the position is new.
    pub const fn insert(&mut self, position: usize) -> bool {
        let is_new = !self.contains(position);
        self.0[position / 64] |= 1 << (position % 64);
        is_new
    }

    /// Returns whether the position was there.
    pub fn remove(&mut self, position: usize) -> bool {
        let was_there = self.contains(position);
        self.0[position / 64] &= !(1 << (position % 64));
        was_there
    }

    pub fn iter(self) -> impl Iterator<Item = usize> {
        self.0.into_iter().enumerate().flat_map(|(index, mut argument)| {
            std::iter::from_fn(move || {
                let lowest = (argument != 0).then(|| index * 64 + argument.trailing_zeros() as usize);
                argument &= argument.wrapping_sub(1);
                lowest
            })
        })
    }
}
