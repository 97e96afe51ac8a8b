//! Creates each toolchain of a run once, and binds it to architectures.

use std::cell::RefCell;
use std::rc::Rc;

use plan::Refusal;
use target::TripleContext;
use triple::Triple;

use crate::config::host_paths::get_driver_triple;
use crate::toolchain::{Bound, DriverContext, Toolchain, ToolchainContext};
use crate::types::offload::Model;

pub type Factory = fn(&DriverContext, Triple) -> Result<Rc<dyn Toolchain>, Refusal>;

pub struct Toolchains {
    create: Factory,
    pub default: Rc<dyn Toolchain>,
    others: RefCell<Vec<Rc<dyn Toolchain>>>,
    bound: RefCell<Vec<Rc<Bound>>>,
}

impl Toolchains {
    pub fn new(driver: &DriverContext, create: Factory) -> Result<Self, Refusal> {
        let default = create(driver, driver.config.host_triple.clone())?;
        Ok(Self { create, default, others: RefCell::default(), bound: RefCell::default() })
    }

    pub fn for_triple(&self, driver: &DriverContext, triple: Triple) -> Rc<dyn Toolchain> {
        let mut others = self.others.borrow_mut();
        let known =
            others.iter().chain([&self.default]).find(|toolchain| toolchain.base().triple.as_str() == triple.as_str());
        known.cloned().unwrap_or_else(|| {
            let made = (self.create)(driver, triple).map_err(|refusal| driver.diagnostics.refuse(refusal.what()));
            others.push_mut(made.unwrap_or_else(|()| self.default.clone())).clone()
        })
    }

    /// The toolchain for one architecture of a universal build.
    pub fn for_architecture(&self, context: &ToolchainContext, arch: &str) -> Rc<Bound> {
        let triple_context = TripleContext { darwin_arch: Some(arch), ..TripleContext::default() };
        let triple = get_driver_triple(
            &context.config.triple_as_written,
            context.args,
            context.config.host,
            context.diagnostics,
            context.config.behaviors,
            triple_context,
        );
        self.bind(&self.for_triple(context.driver, triple), Some(arch), None)
    }

    /// For a GPU, an empty architecture is not the same as none: clang works the arguments out, and reports errors, for each.
    pub fn bind(&self, toolchain: &Rc<dyn Toolchain>, arch: Option<&str>, model: Option<Model>) -> Rc<Bound> {
        let (mut bound, is_gpu) = (self.bound.borrow_mut(), toolchain.base().triple.is_gpu());
        let arch = arch.filter(|arch| is_gpu || !arch.is_empty());
        let same = |old: &&Rc<Bound>| {
            Rc::ptr_eq(&old.toolchain, toolchain) && old.arch.as_deref() == arch && old.model == model
        };
        let known = bound.iter().find(same).cloned();
        known.unwrap_or_else(|| bound.push_mut(Rc::new(Bound::new(toolchain.clone(), arch, model))).clone())
    }
}
