//! Reads `builtins.txt` and spells out the overloads of each name.

use std::collections::BTreeMap;

#[derive(Default)]
pub struct Table {
    pub families: Vec<String>,
    pub builtins: BTreeMap<String, Builtin>,
    sets: BTreeMap<String, Vec<String>>,
    /// A pattern for a word of a signature, and the conditions that the word brings.
    type_needs: Vec<(String, String)>,
}

pub struct Builtin {
    pub family: usize,
    /// A line for each: `RESULT(PARAMETER,...)EFFECT;CONDITION...`.
    pub overloads: Vec<String>,
}

impl Table {
    pub fn read_line(&mut self, line: &str) -> Result<(), String> {
        if let Some(family) = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            self.families.push(family.to_owned());
        } else if let Some((name, members)) = line.strip_prefix("set ").and_then(|rest| rest.split_once('=')) {
            self.sets.insert(name.trim().to_owned(), self.members(members.split_whitespace()));
        } else if let Some((pattern, needs)) = line.strip_prefix("type ").and_then(|rest| rest.split_once(" needs ")) {
            self.type_needs.push((pattern.trim().to_owned(), needs.to_owned()));
        } else if !line.is_empty() && !line.starts_with('#') {
            let (row, needs) = line.split_once(" needs ").unwrap_or((line, ""));
            let (row, bindings) = row.split_once(" for ").unwrap_or((row, ""));
            for row in bindings
                .split_whitespace()
                .try_fold(vec![format!("{row};{needs}")], |rows, own| self.bind(&rows, own))?
            {
                self.add(&row.replace('+', ","))?;
            }
        }
        Ok(())
    }

    fn members<'a>(&self, words: impl Iterator<Item = &'a str>) -> Vec<String> {
        words.flat_map(|word| self.sets.get(word).cloned().unwrap_or_else(|| vec![word.to_owned()])).collect()
    }

    /// Each row with each member of a set in place of the binding's letters.
    fn bind(&self, rows: &[String], binding: &str) -> Result<Vec<String>, String> {
        let (letters, set) = binding.split_once('=').ok_or(format!("`{binding}` is not LETTER=SET"))?;
        let members = self.members(set.split(','));
        if let Some(short) = members.iter().find(|member| member.split('/').count() < letters.split('/').count()) {
            return Err(format!("`{short}` has too few fields for `{letters}`"));
        }
        let fill = |row: &String, member: &String| {
            let fields = letters.split('/').zip(member.split('/'));
            fields.fold(row.clone(), |row, (letter, field)| row.replace(letter, field.trim_matches('-')))
        };
        Ok(rows.iter().flat_map(|row| members.iter().map(move |member| fill(row, member))).collect())
    }

    fn add(&mut self, row: &str) -> Result<(), String> {
        let malformed = || format!("`{row}` is not `NAME... : RESULT (PARAMETER, ...)`");
        let (names, rest) = row.split_once(':').ok_or_else(malformed)?;
        let (signature, needs) = rest.split_once(';').filter(|own| own.0.contains('(')).ok_or_else(malformed)?;
        let words: Vec<&str> = signature.split(['(', ')', ',', ' ']).collect();
        let implied = self.type_needs.iter().filter(|own| words.iter().any(|word| matches(&own.0, word)));
        let mut needs: Vec<&str> = implied.map(|own| &*own.1).chain([needs]).flat_map(str::split_whitespace).collect();
        needs.sort_unstable();
        needs.dedup();
        let overload = format!("{};{}", signature.trim().replace(", ", ",").replace(" (", "("), needs.join(" "));
        let family = self.families.len().checked_sub(1).ok_or("a row comes before the first [family]")?;
        for name in names.split_whitespace() {
            let builtin = self.builtins.entry(name.to_owned()).or_insert(Builtin { family, overloads: Vec::new() });
            if !builtin.overloads.contains(&overload) {
                builtin.overloads.push(overload.clone());
            }
        }
        Ok(())
    }
}

/// Whether a word fits a pattern in which `*` is any text.
fn matches(pattern: &str, word: &str) -> bool {
    match pattern.split_once('*') {
        None => pattern == word,
        Some((start, rest)) => {
            word.strip_prefix(start).is_some_and(|word| (0..=word.len()).any(|at| matches(rest, &word[at..])))
        }
    }
}
