//! Draws the graph as `-ccc-print-phases` does.

use std::collections::HashMap;

use options::Diagnostics;
use triple::Triple;

use super::{ActionId, Graph, Kind};
use crate::toolchain::OffloadKind;
use crate::types::action_kind::Step;

#[derive(Clone, Copy)]
enum Place {
    Root,
    FirstInput,
    LaterInput,
}

struct Printer<'a> {
    graph: &'a Graph,
    host: &'a Triple,
    out: &'a Diagnostics,
    numbers: HashMap<ActionId, usize>,
}

pub fn print(graph: &Graph, host: &Triple, out: &Diagnostics) {
    let mut printer = Printer { graph, host, out, numbers: HashMap::new() };
    for &root in &graph.roots {
        printer.visit(root, "", Place::Root);
    }
}

impl Printer<'_> {
    /// Prints the action after its inputs, and returns its number.
    fn visit(&mut self, id: ActionId, indent: &str, location: Place) -> usize {
        if let Some(&number) = self.numbers.get(&id) {
            return number;
        }
        let (branch, below) = match location {
            Place::Root => ("", ""),
            Place::FirstInput => ("+- ", "   "),
            Place::LaterInput => ("|- ", "|  "),
        };
        let action = &self.graph[id];
        let numbers = self.get_inputs(&action.inputs, &[indent, below].concat());
        let inputs = format!("{{{}}}", numbers.join(", "));
        let description = match &action.kind {
            Kind::Input(arg) => format!("input, \"{}\"", arg.value()),
            Kind::BindArch(arch) => format!("bind-arch, \"{arch}\", {inputs}"),
            Kind::Offload { has_host, devices } => {
                let host = has_host.then(|| format!("host-{} ({})", devices[0].model.name(), self.host));
                let labels = devices.iter().map(|device| {
                    let arch = device.arch.as_ref().map(|arch| format!(":{arch}")).unwrap_or_default();
                    format!("device-{} ({}{arch})", device.model.name(), triple::normalize(device.triple().as_str()))
                });
                let parts = host
                    .into_iter()
                    .chain(labels)
                    .zip(numbers)
                    .map(|(label, number)| format!("\"{label}\" {{{number}}}"));
                format!("offload, {}", parts.collect::<Vec<_>>().join(", "))
            }
            Kind::Unbundle(_) => format!("{}, {inputs}", Step::Unbundle.name()),
            Kind::Step(step) => format!("{}, {inputs}", step.name()),
        };
        let offload_kind = match &action.offload_kind {
            OffloadKind::None => String::new(),
            OffloadKind::Host(model) => format!(", (host-{})", model.name()),
            OffloadKind::Device(device) => format!(
                ", (device-{}{})",
                device.model.name(),
                device.arch.as_ref().map(|arch| format!(", {arch}")).unwrap_or_default()
            ),
        };
        let number = self.numbers.len();
        self.numbers.insert(id, number);
        self.out.text(format!("{indent}{branch}{number}: {description}, {}{offload_kind}", action.output.name()));
        number
    }

    fn get_inputs(&mut self, inputs: &[ActionId], indent: &str) -> Vec<String> {
        let location = |position| if position == 0 { Place::FirstInput } else { Place::LaterInput };
        let numbers = inputs
            .iter()
            .enumerate()
            .map(|(position, &input)| self.visit(input, indent, location(position)).to_string());
        numbers.collect()
    }
}
