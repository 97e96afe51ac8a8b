//! The sanitizers' runtime libraries on ELF systems.

use options::Opt as O;
use plan::{DefaultRule, Origin};
use release::Behavior;
use triple::Os;

use super::Link;
use crate::toolchain::Linkage;
use crate::tools::sanitizer::SanitizerArgs;
use crate::types::sanitizer_kinds::*;
use crate::types::sanitizers::Sanitizers;

/// The components of compiler-rt, by the way in which each is linked.
#[derive(Default)]
struct Runtimes {
    shared: Vec<&'static str>,
    /// Linked whole, with nothing to export.
    helpers: Vec<&'static str>,
    /// Linked whole, with their interface exported.
    whole: Vec<&'static str>,
    /// Linked for the sake of one symbol.
    pulled: Vec<(&'static str, &'static str)>,
}

fn filter_required<const N: usize>(rows: [(bool, &'static str); N]) -> impl Iterator<Item = &'static str> {
    rows.into_iter().filter(|row| row.0).map(|row| row.1)
}

impl Runtimes {
    fn collect(link: &Link, requested: &SanitizerArgs) -> Self {
        let mut runtimes = Self::default();
        let (address, hardware, library) = (requested.has(ADDRESS), requested.has(HWADDRESS), link.has(O::shared));
        let (numerical, realtime) =
            (requested.has(const { Sanitizers::of("numerical") }), requested.has(const { Sanitizers::of("realtime") }));
        let ubsan = if requested.minimal_runtime { "ubsan_minimal" } else { "ubsan_standalone" };
        let hwasan =
            if requested.page_aliases { ["hwasan_aliases", "hwasan_aliases_cxx"] } else { ["hwasan", "hwasan_cxx"] };
        if requested.shared_runtime {
            runtimes.shared.extend(filter_required([
                (address, "asan"),
                (requested.memory_profile, "memprof"),
                (numerical, "nsan"),
                (requested.needs_ubsan_runtime(), ubsan),
                (requested.has(SCUDO), "scudo_standalone"),
                (requested.has(THREAD), "tsan"),
                (requested.has(TYPE), "tysan"),
                (hardware, hwasan[0]),
                (realtime, "rtsan"),
            ]));
            let early = !library && !link.triple.is_android();
            let preinit = [
                (address && early, "asan-preinit"),
                (requested.memory_profile && early, "memprof-preinit"),
                (hardware && !library, "hwasan-preinit"),
            ];
            runtimes.helpers.extend(filter_required(preinit));
        }
        runtimes.whole.extend(filter_required([(requested.statistics, "stats_client")]));
        runtimes.helpers.extend(filter_required([(address, "asan_static")]));
        if library {
            return runtimes;
        }
        let (local, cxx) = (!requested.shared_runtime, requested.links_cxx_runtimes);
        let with_cxx = |on: bool, [c, cxx_part]: [&'static str; 2]| filter_required([(on, c), (on && cxx, cxx_part)]);
        let whole = &mut runtimes.whole;
        whole.extend(
            with_cxx(local && address, ["asan", "asan_cxx"]).chain(filter_required([(local && realtime, "rtsan")])),
        );
        whole.extend(
            with_cxx(local && requested.memory_profile, ["memprof", "memprof_cxx"])
                .chain(with_cxx(local && hardware, hwasan)),
        );
        whole.extend(filter_required([
            (requested.has(const { Sanitizers::of("dataflow") }), "dfsan"),
            (requested.needs_leak_runtime(), "lsan"),
        ]));
        whole.extend(
            with_cxx(requested.has(MEMORY), ["msan", "msan_cxx"])
                .chain(filter_required([(local && numerical, "nsan")])),
        );
        whole.extend(with_cxx(local && requested.has(THREAD), ["tsan", "tsan_cxx"]));
        let cfi = requested.cfi_runtime().filter(|_| local || !requested.needs_ubsan_runtime());
        whole.extend(filter_required([
            (local && requested.has(TYPE), "tysan"),
            (local && requested.needs_ubsan_runtime(), ubsan),
            (cfi == Some(false), "cfi"),
            (cfi == Some(true), "cfi_diag"),
            (
                cxx && !requested.minimal_runtime
                    && ((local && requested.needs_ubsan_cxx_runtime()) || requested.cfi_runtime() == Some(true)),
                "ubsan_standalone_cxx",
            ),
        ]));
        whole.extend(with_cxx(local && requested.has(SCUDO), ["scudo_standalone", "scudo_standalone_cxx"]));
        let safe_stack = requested.safe_stack && !link.triple.is_fuchsia() && !link.triple.is_android();
        runtimes.pulled.extend(safe_stack.then_some(("safestack", "__safestack_init")));
        runtimes.pulled.extend(requested.statistics.then_some(("stats", "__sanitizer_stats_register")));
        runtimes
    }
}

impl Link<'_> {
    /// Returns whether the runtimes' own dependencies must be linked.
    pub fn add_sanitizers_args(&mut self) -> bool {
        let requested = SanitizerArgs::parse(&self.job.context);
        let origin = requested.origin;
        let runtimes = if requested.links_runtimes { Runtimes::collect(self, &requested) } else { Runtimes::default() };
        runtimes.pulled.iter().for_each(|&(_, symbol)| self.job_args.pair("-u", symbol, origin));
        let shared_first = self.job.config.has(Behavior::FuzzerLinkOrder);
        let (early, late) = runtimes.shared.split_at(if shared_first { runtimes.shared.len() } else { 0 });
        self.add_shared_runtimes(early, origin);
        let links_fuzzer = requested.has(FUZZER) && requested.links_runtimes && !self.has(O::shared);
        if links_fuzzer {
            self.add_whole_runtime_args("fuzzer", origin);
            if !requested.has(ADDRESS | MEMORY | THREAD) {
                self.add_whole_runtime_args("fuzzer_interceptors", origin);
            }
            if !self.has(O::nostdlibxx) {
                self.add_cxx_library_args();
            }
        }
        self.add_shared_runtimes(late, origin);
        runtimes.helpers.iter().for_each(|component| self.add_whole_runtime_args(component, origin));
        let mut exports_all = false;
        for component in &runtimes.whole {
            self.add_whole_runtime_args(component, origin);
            exports_all |= !self.export_interface(component);
        }
        for (component, _) in &runtimes.pulled {
            self.add_compiler_rt_args(component, Linkage::Static, origin);
            exports_all |= !self.export_interface(component);
        }
        if exports_all && !(self.triple.is_nvptx() && self.job.config.has(Behavior::GpuLinksRuntimes)) {
            self.add_args(origin, "--export-dynamic");
        } else if requested.cross_dso {
            self.add_args(origin, "--export-dynamic-symbol=__cfi_check");
        }
        if requested.has(MEMTAG) {
            self.add_memory_tagging_args(&requested);
        }
        !runtimes.whole.is_empty() || !runtimes.pulled.is_empty() || (links_fuzzer && shared_first)
    }

    fn add_shared_runtimes(&mut self, components: &[&str], origin: Origin) {
        for component in components {
            self.add_compiler_rt_args(component, Linkage::Shared, origin);
            self.add_runtime_search_path_args();
        }
    }

    fn add_whole_runtime_args(&mut self, component: &str, origin: Origin) {
        self.add_args(origin, "--whole-archive");
        self.add_compiler_rt_args(component, Linkage::Static, origin);
        self.add_args(origin, "--no-whole-archive");
    }

    /// Returns whether the runtime's symbols are now exported.
    fn export_interface(&mut self, component: &str) -> bool {
        if self.is_solaris_linker() {
            return true;
        }
        let list =
            self.job.config.filter_existing(self.job.context.get_compiler_rt(component, Linkage::Static) + ".syms");
        list.inspect(|list| self.job_args.push(format!("--dynamic-list={list}"), self.job.driver.record_probe(list)))
            .is_some()
    }

    fn add_memory_tagging_args(&mut self, requested: &SanitizerArgs) {
        let uses_keywords = self.job.config.has(Behavior::MemtagLinkerKeywords);
        if !self.triple.is_android() && !uses_keywords {
            self.job.diagnostics.report_unsupported_for_target("-fsanitize=memtag*", self.triple);
        }
        let mode = self.args.value(O::fsanitize_memtag_mode_EQ).filter(|mode| *mode == "async").unwrap_or("sync");
        let parts = [
            (requested.has(const { Sanitizers::of("memtag-heap") }), "heap"),
            (requested.has(const { Sanitizers::of("memtag-stack") }), "stack"),
        ];
        for part in std::iter::once(format!("mode={mode}")).chain(filter_required(parts).map(str::to_owned)) {
            match uses_keywords {
                true => self.job_args.pair("-z", format!("memtag-{part}"), requested.origin),
                false => self.job_args.push(format!("--android-memtag-{part}"), requested.origin),
            }
        }
        self.job_args
            .push_if("--android-memtag-note", (uses_keywords && self.triple.is_android()).then_some(requested.origin));
    }

    pub fn add_sanitizer_dependencies_args(&mut self) {
        let (triple, origin) =
            (self.triple, self.job.context.get_origin(O::fsanitize_EQ, DefaultRule::DefaultSanitizers));
        let (bsd, rtems) = (triple.is_freebsd() || triple.is_netbsd() || triple.is_openbsd(), triple.os() == Os::Rtems);
        let threads = !rtems && !triple.is_android() && !triple.is_ohos();
        self.link_as_needed(false, origin);
        let libraries = [
            (threads, "-lpthread"),
            (threads && !triple.is_openbsd() && !triple.is_haiku(), "-lrt"),
            (true, "-lm"),
            (!bsd && !rtems && !matches!(triple.os(), Os::DragonFly | Os::Haiku), "-ldl"),
            (bsd || triple.os() == Os::DragonFly, "-lexecinfo"),
            (triple.is_haiku(), "-lbsd"),
            (triple.is_linux() && !triple.is_android() && !triple.is_musl(), "-lresolv"),
        ];
        self.job_args.extend(filter_required(libraries), origin);
    }
}
