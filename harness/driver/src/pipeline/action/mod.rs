//! The graph of steps from the inputs to the outputs, before any tool is chosen.

mod build;
mod new_offload_driver;
mod old_offload_driver;
mod phase;
mod print;
pub mod shader;
mod universal;

use std::ops::Index;

pub use build::{build, get_final_phase};
use options::Arg;
use plan::WithOrigin;
pub use print::print;

use crate::toolchain::{Device, OffloadKind};
use crate::types::action_kind::Step;
use crate::types::file_type::FileType;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ActionId(usize);

pub struct Action {
    pub kind: Kind,
    pub output: FileType,
    pub inputs: Vec<ActionId>,
    pub offload_kind: OffloadKind,
    /// For a CUDA or HIP source, what ties its sides together.
    pub cuid: Option<WithOrigin<String>>,
    /// Whether another action needs its output, so that it cannot be merged into the next step.
    pub is_separate: bool,
}

pub enum Kind {
    Input(Arg),
    /// Everything below is for one `-arch` of a Mach-O target.
    BindArch(String),
    /// Each input is for the device at its position, after the host's if there is one.
    Offload {
        has_host: bool,
        devices: Vec<Device>,
    },
    /// Splits a file into the host's part and those of these devices.
    Unbundle(Vec<Device>),
    Step(Step),
}

impl Action {
    pub fn step(&self) -> Option<Step> {
        match self.kind {
            Kind::Step(step) => Some(step),
            _ => None,
        }
    }
}

#[derive(Default)]
pub struct Graph {
    actions: Vec<Action>,
    /// The actions whose outputs the user requested.
    pub roots: Vec<ActionId>,
    /// The architectures of the offloading devices.
    pub architectures: Vec<String>,
}

impl Graph {
    pub fn add(&mut self, kind: Kind, output: FileType, inputs: Vec<ActionId>) -> ActionId {
        self.actions.push(Action {
            kind,
            output,
            inputs,
            offload_kind: OffloadKind::None,
            cuid: None,
            is_separate: false,
        });
        ActionId(self.actions.len() - 1)
    }

    pub fn add_step(&mut self, step: Step, output: FileType, input: ActionId) -> ActionId {
        self.add(Kind::Step(step), output, vec![input])
    }

    /// Joins the host's action, if there is one, with those of devices.
    pub fn add_offload(
        &mut self,
        host: Option<ActionId>,
        parts: Vec<(ActionId, Device)>,
        output: FileType,
    ) -> ActionId {
        host.inspect(|&host| self.assign(host, &OffloadKind::Host(parts[0].1.model)));
        parts.iter().for_each(|(part, device)| self.assign(*part, &OffloadKind::Device(device.clone())));
        let (inputs, devices): (Vec<_>, _) = parts.into_iter().unzip();
        self.add(Kind::Offload { has_host: host.is_some(), devices }, output, host.into_iter().chain(inputs).collect())
    }

    /// Makes `id` an action for `device`.
    pub fn bind(&mut self, id: ActionId, device: Device) -> ActionId {
        self.add_offload(None, vec![(id, device)], self[id].output)
    }

    /// Puts `id`, and what it is made from, on one side.
    pub fn assign(&mut self, id: ActionId, offload_kind: &OffloadKind) {
        match self[id].kind {
            Kind::Offload { .. } => {}
            Kind::Unbundle(_) if offload_kind.device().is_some() => {}
            _ => {
                self.actions[id.0].offload_kind = offload_kind.clone();
                self[id].inputs.clone().into_iter().for_each(|input| self.assign(input, offload_kind));
            }
        }
    }

    pub fn keep_separate(&mut self, id: ActionId) {
        self.actions[id.0].is_separate = true;
    }

    /// Of a join's inputs, the host's or the one device's.
    pub fn get_local_input(&self, join: ActionId, for_device: bool) -> ActionId {
        let inputs = &self[join].inputs;
        inputs[if for_device { inputs.len() - 1 } else { 0 }]
    }

    /// The user's file that `id` is first made from.
    pub fn get_base_input(&self, id: ActionId) -> ActionId {
        self[id].inputs.first().map_or(id, |&input| self.get_base_input(input))
    }

    /// Whether `id`, or anything that it is made from, is one of `steps`.
    pub fn contains(&self, id: ActionId, steps: &[Step]) -> bool {
        let action = &self[id];
        action.step().is_some_and(|step| steps.contains(&step))
            || action.inputs.iter().any(|&input| self.contains(input, steps))
    }
}

impl Index<ActionId> for Graph {
    type Output = Action;

    fn index(&self, id: ActionId) -> &Action {
        &self.actions[id.0]
    }
}
