//! The harness's side of one fork server. `shim/lib.rs` describes the protocol.

use std::fs::File;
use std::io::{self, IoSlice, Read, Write};
use std::os::fd::{AsFd, AsRawFd, OwnedFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::ExitStatus;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use nix::fcntl::{FcntlArg, SealFlag, fcntl};
use nix::poll::{PollFd, PollFlags};
use nix::sys::memfd::{MFdFlags, memfd_create};
use nix::sys::signal::{Signal, kill};
use nix::sys::socket::{ControlMessage, MsgFlags, sendmsg};
use nix::sys::wait::waitpid;
use nix::unistd::{Pid, SysconfVar, sysconf};

use super::load_inputs::LoadInputs;
use crate::unix::is_ready;
use crate::{Command, Confinement, Status};

const SHIM: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/shim.so"));
/// Passed to each server as its standard input, since a confined process cannot open our entries in `/proc`.
static SHIM_FILE: LazyLock<io::Result<File>> = LazyLock::new(|| {
    let mut file = File::from(memfd_create("drivecheck-shim", MFdFlags::MFD_CLOEXEC | MFdFlags::MFD_ALLOW_SEALING)?);
    file.write_all(SHIM)?;
    fcntl(&file, FcntlArg::F_ADD_SEALS(SealFlag::F_SEAL_WRITE | SealFlag::F_SEAL_GROW | SealFlag::F_SEAL_SHRINK))?;
    Ok(file)
});
const GREETING_MAGIC: [u8; 6] = *b"\0warm\0";
const RESPONSE_TIMEOUT: Duration = Duration::from_secs(30);
/// The kernel rejects a longer argument, which only a cold start would show.
const MAX_ARGUMENT_LENGTH: usize = (128 << 10) - 1;

static NEXT_LAYOUT_ID: AtomicU64 = AtomicU64::new(0);

pub struct Server {
    id: Pid,
    socket: UnixStream,
    confinement: Option<Arc<Confinement>>,
    pub load_inputs: Arc<LoadInputs>,
    /// Identifies the address layout, which a server shares with its copies and its children.
    pub layout_id: u64,
    pub run_count: u32,
    /// Whether it came from `create_copy`.
    pub is_copy: bool,
}

impl Server {
    /// Loads the program at `path` under the environment and the confinement of `command`.
    pub fn start(path: &Path, command: &Command) -> io::Result<Self> {
        let shim = SHIM_FILE.as_ref().map_err(io::Error::kind)?;
        let (socket, server_socket) = create_socket_pair()?;
        let mut spawn = std::process::Command::new(path);
        // If the preload is ignored, the argument keeps the program from doing any work.
        spawn.arg("--version").env_clear().envs(&command.environment).env("LD_PRELOAD", "/proc/self/fd/0");
        spawn.stdin(shim.try_clone()?).stdout(server_socket.try_clone()?).stderr(server_socket).process_group(0);
        let process = Confinement::spawn_under(command.confinement.as_deref(), move || spawn.spawn())?;
        let mut server = Server {
            id: Pid::from_raw(process.id() as i32),
            socket,
            confinement: command.confinement.clone(),
            load_inputs: Arc::default(),
            layout_id: NEXT_LAYOUT_ID.fetch_add(1, Ordering::Relaxed),
            run_count: 0,
            is_copy: false,
        };
        if server.read_bytes()? != GREETING_MAGIC || std::fs::read_dir(format!("/proc/{}/task", server.id))?.count() > 1
        {
            return Err(io::Error::other("loading the program printed output or started a thread"));
        }
        let mut records = vec![0; server.read_response()? as usize];
        server.socket.read_exact(&mut records)?;
        server.load_inputs = Arc::new(LoadInputs::parse(&records, &command.environment)?);
        Ok(server)
    }

    /// Before the first copy, the program is moved onto huge pages, which all copies share.
    pub fn create_copy(&mut self) -> io::Result<Self> {
        let (socket, server_socket) = create_socket_pair()?;
        let id = self.send(&Request { header: vec![0; 16], text: Vec::new() }, [server_socket.as_raw_fd(); 3])?;
        let (confinement, load_inputs) = (self.confinement.clone(), self.load_inputs.clone());
        Ok(Server { id, socket, confinement, load_inputs, layout_id: self.layout_id, run_count: 0, is_copy: true })
    }

    /// Whether the server has the confinement of `command`, and would have loaded in the same way for it.
    pub fn can_run(&self, command: &Command) -> bool {
        self.confinement.as_ref().map(Arc::as_ptr) == command.confinement.as_ref().map(Arc::as_ptr)
            && self.load_inputs.matches_environment(&command.environment)
    }

    pub fn fork(&mut self, request: &Request, descriptors: &[OwnedFd; 3]) -> io::Result<Pid> {
        self.run_count += 1;
        self.send(request, descriptors.each_ref().map(AsRawFd::as_raw_fd))
    }

    fn send(&mut self, request: &Request, descriptors: [RawFd; 3]) -> io::Result<Pid> {
        let header = [IoSlice::new(&request.header)];
        let control = [ControlMessage::ScmRights(&descriptors)];
        sendmsg::<()>(self.socket.as_raw_fd(), &header, &control, MsgFlags::MSG_NOSIGNAL, None)?;
        self.socket.write_all(&request.text)?;
        match self.read_response()? {
            id if id > 1 => Ok(Pid::from_raw(id)),
            _ => Err(io::Error::other("the server could not fork")),
        }
    }

    pub fn wait(&mut self, timeout: Duration) -> io::Result<Option<Status>> {
        if !is_ready(&mut [PollFd::new(self.socket.as_fd(), PollFlags::POLLIN)], timeout)? {
            return Ok(None);
        }
        Ok(Some(ExitStatus::from_raw(self.read_response()?).into()))
    }

    pub fn kill(&self) {
        let _ = kill(self.id, Signal::SIGKILL);
    }

    fn read_response(&mut self) -> io::Result<i32> {
        self.read_bytes().map(i32::from_ne_bytes)
    }

    fn read_bytes<const LENGTH: usize>(&mut self) -> io::Result<[u8; LENGTH]> {
        let mut bytes = [0; LENGTH];
        self.socket.read_exact(&mut bytes).map(|()| bytes)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
        let _ = waitpid(self.id, None);
    }
}

/// Returns our end and the server's.
fn create_socket_pair() -> io::Result<(UnixStream, OwnedFd)> {
    let (socket, server_socket) = UnixStream::pair()?;
    socket.set_read_timeout(Some(RESPONSE_TIMEOUT))?;
    Ok((socket, server_socket.into()))
}

pub struct Request {
    header: Vec<u8>,
    text: Vec<u8>,
}

impl Request {
    /// `None` for a command that the kernel might not start.
    pub fn new(command: &Command) -> Option<Self> {
        let directory = std::path::absolute(command.working_directory.as_deref().unwrap_or(Path::new("."))).ok()?;
        let mut text = Vec::with_capacity(4096);
        for string in
            [directory.as_os_str(), command.get_argv0()].into_iter().chain(command.args.iter().map(AsRef::as_ref))
        {
            text.extend_from_slice(string.as_bytes());
            text.push(0);
        }
        for (name, value) in &command.environment {
            [name.as_bytes(), b"=", value.as_bytes(), b"\0"].iter().for_each(|part| text.extend_from_slice(part));
        }
        let (arguments, variables) = (command.args.len() + 1, command.environment.len());
        // `ARG_MAX` also holds the program's path, and a pointer to each string.
        let max_size = sysconf(SysconfVar::ARG_MAX).ok()?? as usize / 2;
        let strings = || text.split(|byte| *byte == 0);
        if text.len() + (arguments + variables) * size_of::<usize>() > max_size
            || (text.len() > MAX_ARGUMENT_LENGTH && strings().any(|string| string.len() > MAX_ARGUMENT_LENGTH))
            || memchr::memchr_iter(0, &text).count() != 1 + arguments + variables
        {
            return None;
        }
        let fields = [text.len() as u32, arguments as u32, variables as u32, command.umask.unwrap_or(u32::MAX)];
        Some(Request { header: fields.into_iter().flat_map(u32::to_ne_bytes).collect(), text })
    }
}
