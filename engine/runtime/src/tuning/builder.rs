//! Building content with the panel's edits in it, off the game's thread.

use super::{Edits, NumberSheet};
use defs::{Bundle, Content, Library};
use std::{
    sync::Arc,
    thread::{self, JoinHandle},
};

/// Content that is ready to be swapped in.
pub(crate) struct TunedContent {
    pub library: Arc<Library>,
    pub content: Arc<Content>,
    pub bundle: Bundle,
}

/// What one build is to do.
pub(super) struct BuildJob {
    pub library: Arc<Library>,
    pub mode: Option<String>,
    /// The sheet of that library and mode, if it has been made already.
    pub sheet: Option<Arc<NumberSheet>>,
    pub edits: Edits,
    /// The edits being played, which are kept if the new ones are refused.
    pub playing: Edits,
}

/// What one build did.
pub(super) struct BuildResult {
    pub sheet: Arc<NumberSheet>,
    /// The edits that the job asked for.
    pub asked: Edits,
    /// The edits that are in `tuned`.
    pub playing: Edits,
    /// Why some of those that were asked for are not.
    pub error: Option<String>,
    /// It is `None` if the job was only to list the numbers.
    pub tuned: Option<TunedContent>,
}

/// Runs one job at a time, so that a drag is built as often as the machine can keep up with, and no more.
#[derive(Default)]
pub(super) struct Builder {
    thread: Option<JoinHandle<BuildResult>>,
}

impl Builder {
    pub fn is_busy(&self) -> bool {
        self.thread.is_some()
    }

    pub fn start(&mut self, job: BuildJob) {
        self.thread = Some(thread::spawn(|| job.run()));
    }

    /// The result of the job, once it has finished.
    pub fn poll(&mut self) -> Option<BuildResult> {
        self.thread.take_if(|thread| thread.is_finished())?.join().ok()
    }
}

impl BuildJob {
    fn run(self) -> BuildResult {
        let Self { library, mode, sheet, edits: asked, playing } = self;
        let sheet = sheet.unwrap_or_else(|| Arc::new(NumberSheet::new(library, mode)));
        if asked.is_empty() && playing.is_empty() {
            return BuildResult { sheet, asked, playing, error: None, tuned: None };
        }
        let mut error = sheet
            .first_overruled(&asked)
            .map(|number| format!("{} was changed in its file, which wins", number.address()));
        let (playing, tuned) = match build_or_round(&sheet, &asked, &playing) {
            Ok(built) => built,
            Err(cause) => {
                error = Some(cause);
                fall_back(&sheet, &playing)
            }
        };
        BuildResult { sheet, asked, playing, error, tuned: Some(tuned) }
    }
}

/// Builds with the edits that were `asked` for, or failing that with the new ones rounded. Returns the edits it used.
///
/// Only a field's type knows that it takes whole numbers, and it says so by refusing any other.
fn build_or_round(sheet: &NumberSheet, asked: &Edits, playing: &Edits) -> Result<(Edits, TunedContent), String> {
    let wanted = sheet.valid_edits(asked);
    let cause = match sheet.build(&wanted) {
        Ok(tuned) => return Ok((wanted, tuned)),
        Err(cause) => cause,
    };
    let mut rounded = wanted.clone();
    for (key, edit) in &mut rounded {
        let is_new = playing.get(key) != Some(&*edit);
        if is_new && edit.original.fract() == 0.0 {
            edit.value = edit.value.round();
        }
    }
    let rounded = sheet.valid_edits(&rounded);
    if rounded != wanted
        && let Ok(tuned) = sheet.build(&rounded)
    {
        return Ok((rounded, tuned));
    }
    Err(cause)
}

/// Builds with the edits that were already `playing`, or failing that with none. Returns the edits it used.
fn fall_back(sheet: &NumberSheet, playing: &Edits) -> (Edits, TunedContent) {
    let edits = sheet.valid_edits(playing);
    match sheet.build(&edits) {
        Ok(tuned) => (edits, tuned),
        Err(_) => (Edits::new(), sheet.unedited()),
    }
}
