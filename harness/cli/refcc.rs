//! The reference driver as a program: it takes clang's arguments and exits as clang would.

use std::process::ExitCode;

use execute::Compiler;
use host::Disk;
use plan::Refusal;

fn main() -> ExitCode {
    let host = Disk::with_random_names();
    let own_path = || std::env::current_exe().unwrap_or_default().to_string_lossy().into_owned();
    let compiler = match Compiler::from_environment(&host, own_path) {
        Ok(compiler) => compiler,
        Err(error) => {
            eprintln!("refcc: error: {error}");
            return ExitCode::from(2);
        }
    };
    let argv: Result<Vec<String>, _> = std::env::args_os().map(|word| word.into_string()).collect();
    let argv = argv.map_err(|word| Refusal::new(format!("the argument {word:?}, which is not UTF-8")));
    let status = argv.and_then(|argv| execute::run(&argv, &host, &compiler)).unwrap_or_else(|refusal| {
        eprintln!("{refusal}");
        Refusal::STATUS
    });
    ExitCode::from(status as u8)
}
