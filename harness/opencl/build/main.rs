//! Generates the trie of builtin names, and the overloads that its leaves point to, from `builtins.txt`.

mod table;

use std::collections::{HashMap, VecDeque};
use std::error::Error;
use std::path::PathBuf;

use table::Table;

const LETTERS: &[u8] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=builtins.txt");
    let mut table = Table::default();
    for (index, line) in std::fs::read_to_string("builtins.txt")?.lines().enumerate() {
        table.read_line(line.trim()).map_err(|cause| format!("builtins.txt:{}: {cause}", index + 1))?;
    }
    // Everything is an offset into one text, so that a program that never looks a name up loads none of it.
    let (mut text, mut spans) = (String::new(), HashMap::new());
    let mut intern = |piece: String| {
        *spans.entry(piece).or_insert_with_key(|piece| {
            text += piece;
            [text.len() - piece.len(), text.len()]
        })
    };
    let leaves = table.builtins.iter().map(|(name, builtin)| {
        let [name, family, overloads] =
            [name.clone(), table.families[builtin.family].clone(), builtin.overloads.join("\n")].map(&mut intern);
        format!("Leaf {{ name: {name:?}, family: {family:?}, overloads: {overloads:?} }},\n")
    });
    let leaves: String = leaves.collect();
    let nodes = trie(&table.builtins.keys().map(String::as_bytes).collect::<Vec<_>>())?;
    let places: Vec<usize> = (0..=u8::MAX).map(|byte| location(byte).unwrap_or(LETTERS.len())).collect();
    let code = format!(
        "static PLACES: [u8; 256] = {places:?};\nstatic NODES: &[Node] = &[\n{nodes}];\n\
         static LEAVES: &[Leaf] = &[\n{leaves}];\nstatic TEXT: &str = {text:?};\n"
    );
    Ok(std::fs::write(PathBuf::from(std::env::var("OUT_DIR")?).join("trie.rs"), code)?)
}

fn location(letter: u8) -> Option<usize> {
    LETTERS.iter().position(|&own| own == letter)
}

/// The nodes, level by level, so that the children of each are neighbours. `names` is sorted.
fn trie(names: &[&[u8]]) -> Result<String, String> {
    let (mut code, mut count) = (String::new(), 1);
    let mut waiting = VecDeque::from([(0..names.len(), 0)]);
    while let Some((range, depth)) = waiting.pop_front() {
        let ends_here = names[range.start].len() == depth;
        let leaf = if ends_here { range.start } else { u16::MAX.into() };
        let (first_child, mut letters, mut start) = (count, 0_u64, range.start + usize::from(ends_here));
        for group in names[start..range.end].chunk_by(|one, other| one[depth] == other[depth]) {
            let invalid = || format!("builtins.txt: `{}` is not a name", group[0].escape_ascii());
            letters |= 1 << location(group[0][depth]).ok_or_else(invalid)?;
            waiting.push_back((start..start + group.len(), depth + 1));
            (start, count) = (start + group.len(), count + 1);
        }
        code += &format!("Node {{ letters: {letters:#x}, first_child: {first_child}, leaf: {leaf} }},\n");
    }
    Ok(code)
}
