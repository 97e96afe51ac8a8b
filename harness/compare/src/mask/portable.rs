//! Takes out what clang learns from the machine even under `--sysroot`.

/// clang prefers `aarch64-linux-gnu-ld` to `ld` on a machine that has it.
pub fn strip_target_prefix(program: &str) -> &str {
    const TOOLS: [&str; 8] = ["ld", "as", "ar", "gcc", "g++", "objcopy", "lld", "ranlib"];
    match program.rsplit_once('-') {
        Some((target, tool)) if target.contains('-') && (TOOLS.contains(&tool) || tool.starts_with("ld.")) => tool,
        _ => program,
    }
}

/// Drops the arguments that `/etc/os-release` puts at the head of a Linux link, and returns whether there were any.
pub fn drop_distribution_defaults(arguments: &mut Vec<String>, args: &[String]) -> bool {
    let Some(end) = arguments.iter().position(|argument| argument == "--eh-frame-hdr") else { return false };
    let targets = |name: &str| args.iter().any(|arg| arg.contains(name));
    // Android has the same arguments on every machine.
    if !targets("-linux") || targets("-android") {
        return false;
    }
    let mut head = Vec::new();
    let mut rest = &arguments[..end];
    while let Some(argument) = rest.first() {
        let pair = (argument.as_str(), rest.get(1).map_or("", String::as_str));
        match pair {
            ("-z", "relro" | "now") => rest = &rest[1..],
            ("--enable-new-dtags", _) => {}
            ("--hash-style=both", _) => head.push("--hash-style=gnu".to_owned()),
            _ => head.push(argument.clone()),
        }
        rest = &rest[1..];
    }
    let changed = head != arguments[..end];
    arguments.splice(..end, head);
    changed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ubuntu_links_as_debian_does() {
        let mut arguments = "-z relro --hash-style=gnu --eh-frame-hdr -z now".split(' ').map(String::from).collect();
        assert!(drop_distribution_defaults(&mut arguments, &["--target=x86_64-linux-gnu".into()]));
        assert_eq!(arguments, ["--hash-style=gnu", "--eh-frame-hdr", "-z", "now"]);
    }

    #[test]
    fn only_a_target_is_taken_off_a_name() {
        assert_eq!(strip_target_prefix("x86_64-w64-mingw32-ld"), "ld");
        assert_eq!(strip_target_prefix("clang-offload-bundler"), "clang-offload-bundler");
        assert_eq!(strip_target_prefix("llvm-ar"), "llvm-ar");
    }
}
