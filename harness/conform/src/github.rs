//! Keeps one comment up to date on a pull request, through the `gh` program.

use std::path::Path;
use std::time::Duration;

use fs::FileError;
use serde::Deserialize;

const API_TIMEOUT: Duration = Duration::from_secs(60);
/// The author of a comment that is written with a workflow's own token.
const ACTIONS_LOGIN: &str = "github-actions[bot]";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CommentOutcome {
    Created,
    Updated,
    NoPullRequest,
    /// The pull request comes from another repository, or GitHub denied the write.
    ReadOnlyToken,
}

#[derive(Debug, thiserror::Error)]
pub enum CommentError {
    #[error("the comment name `{0}` may contain only letters, digits, `-`, `_` and `+`")]
    InvalidName(String),
    #[error("cannot run gh: {0}")]
    NoGh(#[from] std::io::Error),
    #[error("`gh api {endpoint}` failed: {message}")]
    Api { endpoint: String, message: String },
    #[error(transparent)]
    Event(#[from] FileError),
}

#[derive(Deserialize)]
struct Event {
    pull_request: Option<PullRequest>,
}

#[derive(Deserialize)]
struct PullRequest {
    number: u64,
    head: Branch,
    base: Branch,
}

#[derive(Deserialize)]
struct Branch {
    /// `None` if the repository was deleted.
    repo: Option<Repository>,
}

#[derive(Deserialize, PartialEq)]
struct Repository {
    full_name: String,
}

#[derive(Deserialize)]
struct Comment {
    id: u64,
    #[serde(default)]
    body: String,
    user: Option<User>,
}

#[derive(Deserialize)]
struct User {
    login: String,
}

/// `event_path` holds the webhook payload. A comment is ours if the token's user wrote it and it starts with the marker
/// for `name`.
pub fn publish_comment(event_path: &Path, name: &str, body: &str) -> Result<CommentOutcome, CommentError> {
    if name.is_empty() || !name.chars().all(crate::golden::is_name_character) {
        return Err(CommentError::InvalidName(name.into()));
    }
    let event: Event = serde_json::from_str(&fs::read_text(event_path)?)
        .map_err(|error| FileError::at(event_path, error.line(), error))?;
    let Some(PullRequest { number, head, base }) = event.pull_request else { return Ok(CommentOutcome::NoPullRequest) };
    // `head.repo.fork` is also true for every branch of a repository that is itself a fork.
    let Some(repository) = base.repo.filter(|repository| head.repo.as_ref() == Some(repository)) else {
        return Ok(CommentOutcome::ReadOnlyToken);
    };
    let (issues, marker) = (format!("repos/{}/issues", repository.full_name), format!("<!-- drivecheck: {name} -->\n"));
    let comments_endpoint = format!("{issues}/{number}/comments");
    let comment_id = find_own_comment(&comments_endpoint, &marker)?;
    let (method, endpoint, outcome) = match comment_id {
        Some(id) => ("PATCH", format!("{issues}/comments/{id}"), CommentOutcome::Updated),
        None => ("POST", comments_endpoint, CommentOutcome::Created),
    };
    let payload = serde_json::json!({ "body": marker + body }).to_string();
    match call_api(&endpoint, &["--method", method, "--input", "-"], payload) {
        Err(CommentError::Api { message, .. }) if message.contains("not accessible by integration") => {
            Ok(CommentOutcome::ReadOnlyToken)
        }
        result => result.map(|_| outcome),
    }
}

fn find_own_comment(endpoint: &str, marker: &str) -> Result<Option<u64>, CommentError> {
    // A workflow's own token may not query its user.
    let user = call_api("user", &[], String::new()).ok().and_then(|json| serde_json::from_slice::<User>(&json).ok());
    let login = user.map_or(ACTIONS_LOGIN.into(), |user| user.login);
    let pages = call_api(endpoint, &["--paginate"], String::new())?;
    let pages: Result<Vec<Vec<Comment>>, _> = serde_json::Deserializer::from_slice(&pages).into_iter().collect();
    let pages = pages.map_err(|error| CommentError::Api { endpoint: endpoint.into(), message: error.to_string() })?;
    let is_ours = |comment: &&Comment| {
        comment.body.starts_with(marker.trim_end()) && comment.user.as_ref().is_some_and(|user| user.login == login)
    };
    Ok(pages.iter().flatten().find(is_ours).map(|comment| comment.id))
}

fn call_api(endpoint: &str, options: &[&str], input: String) -> Result<Vec<u8>, CommentError> {
    let create_error = |message: &str| CommentError::Api { endpoint: endpoint.into(), message: message.trim().into() };
    let command = duct::cmd("gh", ["api", endpoint].iter().chain(options)).stdin_bytes(input);
    let child = command.stdout_capture().stderr_capture().unchecked().start()?;
    match child.wait_timeout(API_TIMEOUT)? {
        Some(output) if output.status.success() => Ok(output.stdout.clone()),
        Some(output) => Err(create_error(&String::from_utf8_lossy(&output.stderr))),
        None => {
            child.kill()?;
            Err(create_error(&format!("it timed out after {} s", API_TIMEOUT.as_secs())))
        }
    }
}
