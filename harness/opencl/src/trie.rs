//! Finds a builtin by its name, in the trie that the build script generates.

use crate::{Environment, Overload};

struct Node {
    /// A bit for each letter that has a child, at the letter's place in `PLACES`.
    letters: u64,
    first_child: u16,
    /// Past the end of `LEAVES` if no name ends here.
    leaf: u16,
}

/// Three spans of `TEXT`.
#[derive(Debug)]
struct Leaf {
    name: [u32; 2],
    family: [u32; 2],
    overloads: [u32; 2],
}

include!(concat!(env!("OUT_DIR"), "/trie.rs"));

/// A name in the table, whether or not a given version and device have it.
#[derive(Clone, Copy, Debug)]
pub struct Builtin(&'static Leaf);

impl Builtin {
    #[inline]
    pub fn find(name: &str) -> Option<Self> {
        let mut node = &NODES[0];
        for letter in name.bytes() {
            let bit = 1 << PLACES[usize::from(letter)];
            if node.letters & bit == 0 {
                return None;
            }
            node = &NODES[usize::from(node.first_child) + (node.letters & (bit - 1)).count_ones() as usize];
        }
        LEAVES.get(usize::from(node.leaf)).map(Self)
    }

    /// In the order of their names.
    pub fn all() -> impl Iterator<Item = Self> {
        LEAVES.iter().map(Self)
    }

    pub fn name(self) -> &'static str {
        text(self.0.name)
    }

    /// Its heading in the table, such as `math`.
    pub fn family(self) -> &'static str {
        text(self.0.family)
    }

    /// Makes the overloads that the environment has. Nothing is made before this call.
    pub fn overloads(self, environment: &Environment) -> Vec<Overload> {
        let mut overloads = Vec::new();
        for (signature, needs) in self.rows() {
            if needs.split_whitespace().all(|condition| environment.meets(condition)) {
                overloads
                    .push(Overload::read(self.name(), signature, needs, environment).expect("a test reads every row"));
            }
        }
        overloads
    }

    /// Each signature in the table, with the conditions that it needs.
    pub fn rows(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        text(self.0.overloads).lines().filter_map(|row| row.split_once(';'))
    }
}

fn text([start, end]: [u32; 2]) -> &'static str {
    &TEXT[start as usize..end as usize]
}
