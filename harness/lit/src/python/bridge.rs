//! The client of `bridge.py`.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::{Child, Command, ExitStatus};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use crate::ResultCode;

/// The interval between checks for an interrupt.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// The receiver of each response, by request ID; `None` once the Python process has exited.
type PendingRequests = Mutex<Option<HashMap<u64, Sender<PythonResult>>>>;

/// Dropping it lets the Python process run its `atexit` handlers, and waits for it.
#[derive(Debug)]
pub struct Bridge {
    process: Child,
    socket: Mutex<UnixStream>,
    pending_requests: Arc<PendingRequests>,
    next_request_id: AtomicU64,
}

/// One test to execute, with the command-line options that apply to it.
#[derive(serde::Serialize)]
pub struct Request<'a> {
    pub group_index: usize,
    pub file_name: &'a str,
    /// In seconds; zero means none.
    pub timeout: f64,
    pub retries: u32,
    pub xfail: bool,
    pub xfail_not: bool,
    pub exclude_xfail: bool,
    pub unsupported: bool,
    pub unsupported_not: bool,
}

/// A `lit.Test.Result`.
#[derive(Clone, Debug, serde::Deserialize)]
pub struct PythonResult {
    /// The key of a micro result, or the path in its suite of a subtest.
    pub name: String,
    pub code: ResultCode,
    pub output: String,
    pub elapsed: Option<f64>,
    /// The number made and the number allowed.
    pub attempts: (u32, u32),
    /// The messages of `--update-tests`.
    pub updates: Vec<String>,
    pub metrics: Vec<Metric>,
    pub micro_results: Vec<PythonResult>,
    /// For a GoogleTest shard, the results that replace it in reports.
    pub subtests: Option<Vec<PythonResult>>,
}

#[derive(Clone, Debug, serde::Deserialize)]
pub struct Metric {
    pub name: String,
    pub text: String,
    pub value: serde_json::Value,
}

impl Bridge {
    /// Returns the bridge and the line that holds its export, or the exit status if it exported nothing.
    pub fn start(mut command: Command) -> io::Result<Result<(Self, String), ExitStatus>> {
        let (socket, child_socket) = UnixStream::pair()?;
        let mut process = command.stdin(OwnedFd::from(child_socket)).spawn()?;
        drop(command);
        let mut lines = BufReader::new(socket.try_clone()?).lines().map_while(Result::ok);
        let Some(export) = lines.next() else { return process.wait().map(Err) };
        let pending_requests = Arc::new(PendingRequests::new(Some(HashMap::new())));
        let receivers = pending_requests.clone();
        std::thread::spawn(move || {
            let lock_receivers = || receivers.lock().unwrap_or_else(PoisonError::into_inner);
            for (id, result) in lines.map_while(|line| serde_json::from_str::<(u64, PythonResult)>(&line).ok()) {
                let receiver = lock_receivers().as_mut().and_then(|receivers| receivers.remove(&id));
                if let Some(receiver) = receiver {
                    let _ = receiver.send(result);
                }
            }
            *lock_receivers() = None;
        });
        Ok(Ok((Bridge { process, socket: socket.into(), pending_requests, next_request_id: 0.into() }, export)))
    }

    pub fn execute(&self, request: &Request, is_interrupted: impl Fn() -> bool) -> io::Result<PythonResult> {
        let id = self.next_request_id.fetch_add(1, Ordering::Relaxed);
        let (sender, receiver) = channel();
        self.pending_requests.lock().unwrap_or_else(PoisonError::into_inner).as_mut().map(|map| map.insert(id, sender));
        let mut message = serde_json::to_value(request)?;
        message["id"] = id.into();
        self.socket.lock().unwrap_or_else(PoisonError::into_inner).write_all(format!("{message}\n").as_bytes())?;
        loop {
            match receiver.recv_timeout(POLL_INTERVAL) {
                Ok(result) => return Ok(result),
                Err(RecvTimeoutError::Timeout) if is_interrupted() => return Err(io::ErrorKind::Interrupted.into()),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(io::Error::other("lit's Python process sent no result"));
                }
            }
        }
    }
}

impl Drop for Bridge {
    fn drop(&mut self) {
        let _ = self.socket.get_mut().unwrap_or_else(PoisonError::into_inner).shutdown(std::net::Shutdown::Both);
        let _ = self.process.wait();
    }
}
