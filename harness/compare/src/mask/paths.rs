//! Finds and normalizes paths inside arguments.

/// Replaces `path` wherever it is not just a part of a longer name. `None` if it is nowhere.
pub fn replace_whole(text: &str, path: &str, placeholder: &str) -> Option<String> {
    if path.is_empty() || !text.contains(path) {
        return None;
    }
    let is_name = |character: char| character.is_alphanumeric() || "._-+".contains(character);
    // The start of a path follows a separator, or the name of an option such as `-L` or `-isystem`.
    let starts = |before: &str| {
        let is_option = before.starts_with('-') && path.starts_with('/') && !before.contains(['/', '=', '.']);
        is_option || !before.ends_with(|character| is_name(character) || matches!(character, '/' | '>'))
    };
    let (mut replaced, mut copied) = (String::new(), 0);
    for (start, _) in text.match_indices(path) {
        let end = start + path.len();
        if starts(&text[..start]) && (path.ends_with('.') || !text[end..].starts_with(is_name)) {
            replaced.extend([&text[copied..start], placeholder]);
            copied = end;
        }
    }
    (copied > 0).then(|| replaced + &text[copied..])
}

/// Resolves each `..` against the directory before it. `None` if there is none.
pub fn normalize_path(argument: &str) -> Option<String> {
    if !argument.contains("/..") || argument.starts_with("-D") {
        return None;
    }
    let mut parts = Vec::new();
    for part in argument.split('/') {
        if part == ".." && parts.len() > 1 && !matches!(parts.last(), Some(&(".." | "." | ""))) {
            parts.pop();
        } else {
            parts.push(part);
        }
    }
    Some(parts.join("/"))
}

/// Whether the path in `argument` is relative, or was written in `args`. The driver's own paths are absolute.
pub fn is_user_path(argument: &str, args: &[String]) -> bool {
    let (start, path) = argument.split_at(argument.find('/').unwrap_or_default());
    let is_absolute = start.is_empty() || start.ends_with(['=', '>', ':', ',']) || ["-L", "-I", "-F"].contains(&start);
    !is_absolute || args.iter().any(|arg| arg.ends_with(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_path_is_replaced() {
        let check = |text, expected: Option<&str>| assert_eq!(replace_whole(text, "/opt/2", "@").as_deref(), expected);
        check("-L/opt/2/lib", Some("-L@/lib"));
        check("a=/opt/2:/opt/2", Some("a=@:@"));
        check("/opt/22/lib", None);
        check("/root/opt/2", None);
        check("-I/root/opt/2", None);
    }

    #[test]
    fn a_parent_takes_one_directory_away() {
        assert_eq!(normalize_path("-L/usr/lib/gcc/../../lib64").as_deref(), Some("-L/usr/lib64"));
        assert_eq!(normalize_path("../../a/../b").as_deref(), Some("../../b"));
    }
}
