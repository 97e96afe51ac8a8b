//! Paths as LLVM spells them. They are never tidied, since clang prints them as it built them.

/// Joins with one slash. Unlike `Path::join`, an absolute part does not replace what is before it.
pub fn join<const N: usize>(parts: [&str; N]) -> String {
    let mut path = String::with_capacity(parts.iter().map(|part| part.len() + 1).sum());
    for part in parts.into_iter().filter(|part| !part.is_empty()) {
        if path.ends_with('/') {
            path.push_str(part.trim_start_matches('/'));
            continue;
        }
        if !path.is_empty() && !part.starts_with('/') {
            path.push('/');
        }
        path.push_str(part);
    }
    path
}

pub fn file_name(path: &str) -> &str {
    match path.rsplit_once('/') {
        None => path,
        Some((before, "")) => {
            if before.bytes().all(|byte| byte == b'/') {
                "/"
            } else {
                "."
            }
        }
        Some((_, name)) => name,
    }
}

pub fn parent(path: &str) -> &str {
    match path.rsplit_once('/') {
        None | Some(("", "")) => "",
        Some((before, _)) => Some(before.trim_end_matches('/')).filter(|parent| !parent.is_empty()).unwrap_or("/"),
    }
}

/// The extension with its dot, or nothing.
pub fn extension(path: &str) -> &str {
    let name = file_name(path);
    name.rfind('.').filter(|_| name != "." && name != "..").map_or("", |dot| &name[dot..])
}

pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    &name[..name.len() - extension(path).len()]
}

/// `extension` has no dot; an empty one only removes.
pub fn with_extension(path: &str, extension: &str) -> String {
    let name_start = path.rfind('/').map_or(0, |slash| slash + 1);
    let kept = path.rfind('.').filter(|&dot| dot >= name_start).map_or(path, |dot| &path[..dot]);
    if extension.is_empty() { kept.to_owned() } else { format!("{kept}.{extension}") }
}

pub fn is_absolute(path: &str) -> bool {
    path.starts_with('/')
}

/// Drops `.` parts and, if asked, each `..` with the part before it.
pub fn without_dots(path: &str, drop_parents: bool) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in path.split('/').filter(|part| !matches!(*part, "" | ".")) {
        if drop_parents && part == ".." && parts.last().is_some_and(|last| *last != "..") {
            parts.pop();
        } else if !(drop_parents && part == ".." && is_absolute(path)) {
            parts.push(part);
        }
    }
    [if is_absolute(path) { "/" } else { "" }, &parts.join("/")].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joining_keeps_what_llvm_keeps() {
        assert_eq!(join(["", "/usr", "lib"]), "/usr/lib");
        assert_eq!(join(["/root/", "/usr", "../lib"]), "/root/usr/../lib");
        assert_eq!(join(["", "usr", ""]), "usr");
    }

    #[test]
    fn names_split_at_the_last_dot_of_the_last_part() {
        assert_eq!((parent("a.b/c.d.e"), stem("a.b/c.d.e"), extension("a.b/c")), ("a.b", "c.d", ""));
        assert_eq!((parent("/a"), parent("a"), file_name("a/")), ("/", "", "."));
        assert_eq!(with_extension("a.b/c", "o"), "a.b/c.o");
        assert_eq!(without_dots("/a/./b/../c", true), "/a/c");
    }
}
