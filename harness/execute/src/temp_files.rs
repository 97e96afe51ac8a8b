//! The files and the process that must not outlive the driver, however it ends.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fs, io};

use driver::Temporary;

#[derive(Default)]
pub struct State {
    temporaries: Vec<Temporary>,
    /// The job at work, and the files that it has not finished.
    pub running: Option<(Arc<duct::Handle>, Vec<String>)>,
}

pub struct TempFiles(Arc<Mutex<State>>);

impl TempFiles {
    pub fn new() -> Self {
        let temp_files = Self(Arc::default());
        #[cfg(unix)]
        temp_files.watch_signals();
        temp_files
    }

    /// Makes the file or directory, which must not exist, so that nobody else can put a link in its place.
    pub fn create(&self, temporary: &Temporary) -> io::Result<()> {
        let mut state = self.lock();
        match temporary {
            Temporary::File(path) => fs::File::create_new(path).map(drop)?,
            Temporary::Directory(path) => fs::create_dir(path)?,
        }
        state.temporaries.push(temporary.clone());
        Ok(())
    }

    pub fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[cfg(unix)]
    fn watch_signals(&self) {
        use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
        let (Ok(mut signals), shared) =
            (signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGHUP]), self.0.clone())
        else {
            return;
        };
        std::thread::spawn(move || {
            let Some(signal) = signals.forever().next() else { return };
            // The lock is held to the end, so that no further job starts.
            let mut state = shared.lock().unwrap_or_else(PoisonError::into_inner);
            state.clean();
            _ = signal_hook::low_level::emulate_default_handler(signal);
        });
    }
}

impl Drop for TempFiles {
    fn drop(&mut self) {
        self.lock().clean();
    }
}

impl State {
    pub fn adopt(&mut self, file: String) {
        self.temporaries.push(Temporary::File(file));
    }

    fn clean(&mut self) {
        if let Some((job, outputs)) = self.running.take() {
            _ = job.kill().and_then(|()| job.wait().map(drop));
            outputs.iter().for_each(|output| remove_output(output));
        }
        for temporary in self.temporaries.drain(..) {
            _ = match temporary {
                Temporary::File(path) => fs::remove_file(path),
                Temporary::Directory(path) => fs::remove_dir_all(path),
            };
        }
    }
}

/// Removes a regular file, and leaves anything else, such as `/dev/null`.
pub fn remove_output(path: &str) {
    if fs::metadata(path).is_ok_and(|metadata| metadata.is_file() && !metadata.permissions().readonly()) {
        _ = fs::remove_file(path);
    }
}
