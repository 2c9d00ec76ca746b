//! What a panic leaves in the data folder: a log, and the match that was being played.

use crate::{Replay, replay};
use std::{
    backtrace::Backtrace,
    env::consts,
    error::Error,
    fs::{self, File},
    io::{self, Write},
    panic::{self, AssertUnwindSafe, PanicHookInfo},
    path::Path,
    process, thread,
    time::{SystemTime, UNIX_EPOCH},
};

/// Runs `program`, which must own its [`App`](crate::App). A panic on any thread is logged in `crashes/` under
/// `home`. If it ends the program, the last match that this run recorded is put beside the log, with all its files.
pub fn guard<R>(home: &Path, program: impl FnOnce() -> R) -> R {
    let began = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
    let log = home.join("crashes").join(format!("{began}-{}.log", process::id()));
    let kept = log.with_extension("replay");
    let previous_hook = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        previous_hook(panic);
        match append(&log, panic) {
            Ok(()) => defs::log(format_args!("This is a bug in Gloaming. Its log is {}", log.display())),
            Err(cause) => defs::log(format_args!("the log {} could not be written: {cause}", log.display())),
        }
    }));

    let last_match = || replay::newest(&replay::folder(home));
    let earlier = last_match();
    panic::catch_unwind(AssertUnwindSafe(program)).unwrap_or_else(|panic| {
        // The app has been dropped by now, which finishes its recording.
        if let Some(last) = last_match()
            && earlier.as_ref() != Some(&last)
        {
            match export(&last, &kept) {
                Ok(()) => defs::log(format_args!("The last match is {}", kept.display())),
                Err(cause) => defs::log(format_args!("the last match could not be kept: {cause}")),
            }
        }
        panic::resume_unwind(panic)
    })
}

fn append(log: &Path, panic: &PanicHookInfo) -> io::Result<()> {
    if let Some(folder) = log.parent() {
        fs::create_dir_all(folder)?;
    }
    let mut file = File::options().create(true).append(true).open(log)?;
    writeln!(file, "Gloaming {} on {} {}", env!("CARGO_PKG_VERSION"), consts::OS, consts::ARCH)?;
    let thread = thread::current();
    let name = thread.name().unwrap_or("with no name");
    writeln!(file, "thread {name} {panic}\n{}", Backtrace::force_capture())
}

fn export(from: &Path, to: &Path) -> Result<(), Box<dyn Error>> {
    Ok(Replay::open(from)?.export(to)?)
}
