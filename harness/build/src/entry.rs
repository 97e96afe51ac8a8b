//! Turns an entry of a compilation database into commands that any clang can plan.

use std::path::{Path, PathBuf};

use crate::interpreter::{CompilerCall, find_compiler_calls, tokenize};
use crate::shell::classify_arguments;
use crate::{BuildCommand, Entry, NotCompared, Provenance};

/// An entry as it is stored.
#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct StoredEntry {
    pub directory: Option<PathBuf>,
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arguments: Option<Vec<String>>,
}

/// `entry_number` starts at 1. A relative `directory` starts at `base`, the database's own directory.
pub fn parse_entry(json: &str, entry_number: usize, base: &Path, is_file_optional: bool) -> Vec<Entry> {
    let stored = serde_json::from_str::<StoredEntry>(json);
    let file = stored.as_ref().ok().and_then(|stored| stored.file.as_ref().filter(|file| !file.is_empty()));
    let name = file.map_or_else(|| format!("entry {entry_number}"), |file| format!("{file} (entry {entry_number})"));
    // `ninja -t compdb` lists its phony targets, which have an output and no command.
    if stored.as_ref().is_ok_and(|stored| stored.command.as_deref() == Some("") && stored.output.is_some()) {
        return Vec::new();
    }
    let commands = match stored {
        _ if json.contains(char::REPLACEMENT_CHARACTER) => Err("its text is not UTF-8".into()),
        Err(error) => Err(format!("it is malformed: {}", crate::database::strip_position(&error))),
        Ok(stored) => read_commands(stored, &name, base, is_file_optional),
    };
    match commands {
        Ok(commands) if commands.is_empty() => vec![Entry::NotCompiler],
        Ok(commands) => commands.into_iter().map(Entry::Command).collect(),
        Err(reason) => vec![Entry::NotCompared(NotCompared { reason, name })],
    }
}

fn read_commands(
    stored: StoredEntry,
    name: &str,
    base: &Path,
    is_file_optional: bool,
) -> Result<Vec<BuildCommand>, String> {
    let tokens = match (stored.arguments, &stored.command) {
        (Some(arguments), _) => classify_arguments(arguments),
        (None, Some(command)) => tokenize(command)?,
        (None, None) => return Err("it has neither `command` nor `arguments`".into()),
    };
    let source = stored.file.filter(|file| !file.is_empty());
    if tokens.is_empty() {
        return Err("its command is empty".into());
    }
    let calls = find_compiler_calls(tokens, base.join(stored.directory.unwrap_or_default()), source.as_deref())?;
    let names_source = |call: &CompilerCall| {
        let file_name = source.as_deref().and_then(|source| source.rsplit(['/', '\\']).next());
        file_name.is_some_and(|file_name| call.invocation.args.iter().any(|arg| arg.ends_with(file_name)))
    };
    // Of several compiler commands in one entry, only some read its source.
    let is_source_named = calls.iter().any(names_source);
    let create_command = |call: CompilerCall| {
        let source = source.clone().filter(|_| names_source(&call) || !(is_source_named || is_file_optional));
        BuildCommand {
            name: name.to_owned(),
            provenance: Provenance::Database { source, compiler: call.family },
            invocation: call.invocation,
        }
    };
    Ok(calls.into_iter().map(create_command).collect())
}

#[cfg(test)]
mod tests {
    use plan::shell;
    use serde_json::json;

    use super::*;

    /// Each command is shown as `directory: variables arguments`.
    #[track_caller]
    fn check(command: &str, expected: &str) {
        let json = json!({ "directory": "/b", "command": command, "file": "x.c" }).to_string();
        let format_entry = |entry: Entry| match entry {
            Entry::Command(BuildCommand { invocation, .. }) => {
                let variables = invocation.variables.iter().map(|(name, value)| format!("{name}={value}"));
                format!(
                    "{}: {}",
                    invocation.directory.unwrap().display(),
                    shell::join(variables.chain(invocation.args))
                )
            }
            Entry::NotCompiler => "no compiler".into(),
            Entry::NotCompared(entry) => format!("not compared: {}", entry.reason),
        };
        let found: Vec<_> = parse_entry(&json, 1, Path::new("/"), false).into_iter().map(format_entry).collect();
        let found = found.join("; ");
        let is_reason =
            found.starts_with("not compared") && expected.strip_prefix('!').is_some_and(|part| found.contains(part));
        assert!(found == expected || is_reason, "`{command}` gave `{found}`");
    }

    #[test]
    fn lists_and_directories_are_read_as_a_shell_reads_them() {
        check(": && /usr/bin/cc x.o -o x && :", "/b: x.o -o x");
        check("cd sub && cc -c x.c", "/b/sub: -c x.c");
        check("(cd /s; cc -c x.c)&&cc x.o", "/s: -c x.c; /b: x.o");
        check("cc -c x.c >log 2>&1 -O2 || (rm x.o; cc y.c)", "/b: -c x.c -O2");
        check("sh -ec 'cd s && cc -c \"x.c\"'", "/b/s: -c x.c");
        check("cc -c x.c \\\n -DA=\\\"b\\\" '' # comment", "/b: -c x.c '-DA=\"b\"' ''");
        check(
            "cc -Wl,-rpath,'$ORIGIN' -Wl,\\$A \"-DB=\\$\\x\" x.c",
            r"/b: '-Wl,-rpath,$ORIGIN' '-Wl,$A' '-DB=$\x' x.c",
        );
        check(r#"cmd.exe /C "cd . && C:\bin\clang.exe x.c && cd .""#, "/b/.: x.c");
        check(r#""C:\Program Files\clang-cl.exe" /c src\x.c"#, r"/b: --driver-mode=cl /c 'src\x.c'");
    }

    #[test]
    fn variables_reach_the_driver_unless_they_load_code() {
        check("CPATH=/x cc x.c", "/b: CPATH=/x x.c");
        check("export A=1; env -u A B=2 cc x.c; cc x.c", "/b: B=2 x.c; /b: A=1 x.c");
        check("cmake -E env A=1 -- cc x.c", "/b: A=1 x.c");
        check("LD_PRELOAD=./a.so PATH=.:$PATH CCACHE_DIR=x cc x.c", "/b: x.c");
    }

    #[test]
    fn launchers_are_skipped() {
        for launcher in
            ["xcrun", "xcrun --sdk macosx", "nice -n 5 time /bin/ccache", "timeout 9", "ccache debug=true", "zig"]
        {
            check(&format!("{launcher} cc -c x.c"), "/b: -c x.c");
        }
        check("distcc -c x.c", "/b: -c x.c");
        check("cmake -E __run_co_compile --tidy=t --source=x.c -- cc -c x.c", "/b: -c x.c");
        check("./generate a b && cc -c x.c", "/b: -c x.c");
        check("cc_wrapper.sh -c x.c", "/b: -c x.c");
    }

    #[test]
    fn the_program_name_gives_the_mode_and_target() {
        check("arm-none-eabi-g++-12 x.c", "/b: --driver-mode=g++ --target=arm-none-eabi x.c");
        check("avr-clang x.c", "/b: --target=avr x.c");
        check("em++ x.c", "/b: --driver-mode=g++ --target=wasm32-unknown-emscripten x.c");
        check("aarch64-linux-android21-clang++ x.c", "/b: --driver-mode=g++ --target=aarch64-linux-android21 x.c");
        check("x86_64-w64-mingw32-gcc-posix x.c", "/b: --target=x86_64-w64-mingw32 x.c");
        check("clang++3.5 x.c", "/b: --driver-mode=g++ x.c");
        check("afl-clang x.c", "/b: x.c");
    }

    #[test]
    fn other_programs_are_not_compiler_commands() {
        for command in ["ln -s a b", "ninja -t clean", "arm-none-eabi-ar qc a.a x.o", "cmake -E rm $A"] {
            check(command, "no compiler");
        }
    }

    #[test]
    fn what_is_not_understood_is_not_compared() {
        check("nvcc -c k.cu", "!nvcc");
        check("./generate a b", "!generate is not a known compiler");
        check("cc\u{a0}-O2 -c x.c", "!no-break space");
        check("tricore-elf-gcc -c x.c", "!a target that clang does not know");
        check("cc 'x.c", "!never closed");
        check("", "!empty");
        check("cc $CFLAGS -c x.c", "!needs a shell");
        check("cc -c `test -f x.c || echo src/`x.c", "!needs a shell");
        check("cc *.o", "!needs a shell");
        check("cc -DA=f(1) x.c", "!unquoted `(`");
        check(". env.sh && cc x.c", "!the shell's `.`");
        check("libtool --mode=compile gcc -c x.c", "!through libtool");
        check("python3 wrap.py -c x.c", "!not a known compiler");
    }
}
