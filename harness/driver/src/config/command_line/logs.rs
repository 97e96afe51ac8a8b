//! The variables that make the compiler keep logs for a build system.

use host::Host;

/// Each is a file, or `-` for a standard stream.
#[derive(Default)]
pub struct Logs {
    pub headers: Option<HeaderLog>,
    pub diagnostics: Option<String>,
    pub statistics: Option<String>,
}

pub struct HeaderLog {
    pub file: String,
    pub format: String,
    pub filtering: String,
}

impl Logs {
    /// The error is clang's message.
    pub fn read(host: &dyn Host) -> Result<Self, String> {
        let file = |switch: &str, name: &str| {
            host.variable(switch)
                .map(|_| host.variable(name).filter(|file| !file.is_empty()).unwrap_or_else(|| "-".into()))
        };
        let headers = match (
            file("CC_PRINT_HEADERS", "CC_PRINT_HEADERS_FILE"),
            file("CC_PRINT_HEADERS_FORMAT", "CC_PRINT_HEADERS_FILE"),
        ) {
            (Some(file), _) => Some(HeaderLog { file, format: "textual".into(), filtering: "none".into() }),
            (None, Some(file)) => format_text(host, file)?,
            (None, None) => None,
        };
        let diagnostics = file("CC_LOG_DIAGNOSTICS", "CC_LOG_DIAGNOSTICS_FILE");
        Ok(Self { headers, diagnostics, statistics: file("CC_PRINT_INTERNAL_STAT", "CC_PRINT_INTERNAL_STAT_FILE") })
    }
}

fn format_text(host: &dyn Host, file: String) -> Result<Option<HeaderLog>, String> {
    const FORMAT: &str = "CC_PRINT_HEADERS_FORMAT";
    const FILTERING: &str = "CC_PRINT_HEADERS_FILTERING";
    let Some(format) = host.variable(FORMAT).filter(|format| !format.is_empty()) else { return Ok(None) };
    if !matches!(&*format, "textual" | "json") {
        return Err(format!("environment variable {FORMAT} has invalid value {format}"));
    }
    let missing = || format!("environment variable {FORMAT}={format} requires a compatible value for {FILTERING}");
    let filtering = host.variable(FILTERING).ok_or_else(missing)?;
    if !matches!(&*filtering, "none" | "only-direct-system" | "direct-per-file") {
        return Err(format!("environment variable {FILTERING} has invalid value {filtering}"));
    }
    if (format == "textual") != (filtering == "none") {
        return Err(format!("unsupported combination: {FORMAT}={format} and {FILTERING}={filtering}"));
    }
    Ok(Some(HeaderLog { file, format, filtering }))
}
