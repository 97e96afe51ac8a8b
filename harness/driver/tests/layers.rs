//! Enforces the dependency direction between the layers of the crate, and between the modules of each layer.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use regex::Regex;

/// Lowest first. A layer may use only itself and the layers before it.
const LAYERS: [&str; 7] = ["types", "config", "detect", "toolchain", "tools", "toolchains", "pipeline"];

/// The trait's methods take contexts, and the contexts refer to the trait.
const CYCLIC_LAYER: &str = "toolchain";

/// A layer and one of its direct children.
type Module = (String, String);
type Graph = BTreeMap<Module, BTreeSet<Module>>;

/// Adds the modules that `source`, the text of the module at `module_path`, names through `crate::` or `super::`.
fn add_edges(graph: &mut Graph, module_path: &[&str], source: &str) {
    let reference = Regex::new(r"\b(crate::|(?:super::)+)((?:\w+::)*)(\{[^}]*\}|\w+)").unwrap();
    let code = source.split("#[cfg(test)]").next().unwrap().lines().filter(|line| !line.trim().starts_with("//"));
    let to_module = |path: &[&str]| Some((path.first()?.to_string(), path.get(1)?.to_string()));
    // A layer's own `mod.rs` is a node that none of the layer's modules can name.
    let importer = to_module(module_path).unwrap_or((module_path[0].to_owned(), "mod".to_owned()));
    for captures in reference.captures_iter(&code.collect::<String>()) {
        let (_, [root, middle, leaves]) = captures.extract();
        let depth = if root == "crate::" { 0 } else { module_path.len() - root.matches("super").count() };
        for leaf in leaves.trim_matches(['{', '}']).split(',').filter_map(|leaf| leaf.split_whitespace().next()) {
            let path: Vec<&str> =
                module_path[..depth].iter().copied().chain(middle.split_terminator("::")).chain([leaf]).collect();
            let imported = to_module(&path).unwrap_or((path[0].to_owned(), "self".to_owned()));
            graph.entry(importer.clone()).or_default().extend(Some(imported).filter(|imported| *imported != importer));
        }
    }
}

fn read_graph(directory: &Path, module_path: &[&str], graph: &mut Graph) {
    for entry in directory.read_dir().unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let child_path = if name == "mod" { module_path.to_vec() } else { [module_path, &[name]].concat() };
        if path.is_dir() {
            read_graph(&path, &child_path, graph);
        } else if name != "lib" {
            add_edges(graph, &child_path, &std::fs::read_to_string(&path).unwrap());
        }
    }
}

fn is_reachable<'a>(graph: &'a Graph, from: &'a Module, to: &Module, visited: &mut BTreeSet<&'a Module>) -> bool {
    from == to
        || (visited.insert(from)
            && graph.get(from).into_iter().flatten().any(|next| is_reachable(graph, next, to, visited)))
}

fn find_violations(graph: &Graph) -> Vec<String> {
    let rank = |module: &Module| LAYERS.iter().position(|layer| *layer == module.0);
    let edges = graph.iter().flat_map(|(from, imports)| imports.iter().map(move |to| (from, to)));
    let check_edge = |(from, to): (&Module, &Module)| {
        let violation = if rank(from).is_none() || rank(to).is_none_or(|rank_to| Some(rank_to) > rank(from)) {
            "uses a higher layer"
        } else if from.0 != CYCLIC_LAYER && from.0 == to.0 && is_reachable(graph, to, from, &mut BTreeSet::new()) {
            "is in a cycle"
        } else {
            return None;
        };
        Some(format!("{}::{} {violation}: {}::{}", from.0, from.1, to.0, to.1))
    };
    edges.filter_map(check_edge).collect()
}

#[test]
fn modules_use_only_lower_layers_and_form_no_cycle() {
    let mut graph = Graph::new();
    read_graph(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[], &mut graph);
    assert!(graph.len() > 60, "only {} modules were read", graph.len());
    let violations = find_violations(&graph);
    assert!(violations.is_empty(), "{violations:#?}");
}

#[test]
fn upward_import_and_cycle_are_reported() {
    let mut graph = Graph::new();
    add_edges(&mut graph, &["config", "sink"], "use crate::tools::{cc1, link};");
    add_edges(&mut graph, &["tools", "cc1", "debug"], "fn f() { super::super::link::g() }");
    add_edges(&mut graph, &["tools", "link"], "use crate::tools::cc1::Cc1;");
    let expected = [
        "config::sink uses a higher layer: tools::cc1",
        "config::sink uses a higher layer: tools::link",
        "tools::cc1 is in a cycle: tools::link",
        "tools::link is in a cycle: tools::cc1",
    ];
    assert_eq!(find_violations(&graph), expected);
}
