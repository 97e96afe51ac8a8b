//! The version banner of `--version`, `-v` and `-###`.

use crate::toolchain::ToolchainContext;
use options::Opt as O;
pub fn get_banner(context: &ToolchainContext) -> Vec<String> {
    let model = context.args.value(O::mthread_model).unwrap_or("posix");
    let mut lines = vec![
        if context.config.mode == crate::config::command_line::Mode::Flang {
            context.config.profile.banner.replacen("clang version", "flang version", 1)
        } else {
            context.config.profile.banner.clone()
        },
        format!("Target: {}", context.triple),
        if context.supports_thread_model(model) { format!("Thread model: {model}") } else { String::new() },
        format!("InstalledDir: {}", context.config.installation.directory),
    ];
    lines.extend(context.config.profile.build_config.iter().map(|config| format!("Build config: {config}")));
    lines.extend(
        context.config.command_line.configuration.files.iter().map(|file| format!("Configuration file: {file}")),
    );
    lines
}
