//! Building content with the panel's edits in it, off the game's thread.

use super::{Edit, Edits, Sheet};
use defs::{Bundle, Content, Library, Number};
use script::Vm;
use std::{
    sync::Arc,
    thread::{self, JoinHandle},
};

/// Content that is ready to be swapped in.
pub(crate) struct Tuned {
    pub library: Arc<Library>,
    pub content: Arc<Content>,
    pub bundle: Bundle,
}

pub(super) struct Job {
    pub library: Arc<Library>,
    pub mode: Option<String>,
    /// The library's, if it is known already.
    pub sheet: Option<Arc<Sheet>>,
    pub edits: Edits,
    /// What to fall back on.
    pub playing: Edits,
}

pub(super) struct Done {
    pub sheet: Arc<Sheet>,
    pub asked: Edits,
    /// What `tuned` has of that, and why it lacks the rest.
    pub playing: Edits,
    pub trouble: Option<String>,
    /// None if the job was only to list the numbers.
    pub tuned: Option<Tuned>,
}

/// Does one job at a time, so a drag is tried as often as the machine allows and no more.
#[derive(Default)]
pub(super) struct Builder(Option<JoinHandle<Done>>);

impl Builder {
    pub fn is_busy(&self) -> bool {
        self.0.is_some()
    }

    pub fn start(&mut self, job: Job) {
        self.0 = Some(thread::spawn(|| job.run()));
    }

    pub fn poll(&mut self) -> Option<Done> {
        self.0.take_if(|thread| thread.is_finished())?.join().ok()
    }
}

impl Job {
    fn run(self) -> Done {
        let Self { library, mode, sheet, edits: asked, playing } = self;
        let sheet = sheet.unwrap_or_else(|| {
            let (content, numbers) = library.numbers(mode.as_deref());
            Arc::new(Sheet { library, mode, content: Arc::new(content), numbers })
        });
        if asked.is_empty() && playing.is_empty() {
            return Done { sheet, asked, playing, trouble: None, tuned: None };
        }
        let wanted = sheet.standing(&asked);
        let overruled = sheet
            .numbers
            .iter()
            .find(|number| asked.get(&number.key).is_some_and(|edit| ![edit.was, edit.value].contains(&number.value)));
        let mut trouble = overruled.map(|number| format!("{} was changed in its file, which wins", number.address()));

        // Only the field's type knows that it takes whole numbers, and it says so by refusing any other.
        let round = |(key, edit): (&Arc<str>, &Edit)| {
            let fresh = playing.get(key) != Some(edit) && edit.was.fract() == 0.0;
            (key.clone(), Edit { value: if fresh { edit.value.round() } else { edit.value }, ..*edit })
        };
        let rounded = sheet.standing(&wanted.iter().map(round).collect());
        let tries = |edits: &Edits| sheet.build(edits).map(|tuned| (edits.clone(), tuned));
        let built = tries(&wanted).or_else(|cause| match rounded == wanted {
            true => Err(cause),
            false => tries(&rounded).map_err(|_| cause),
        });
        let (playing, tuned) = built.unwrap_or_else(|cause| {
            trouble = Some(cause);
            tries(&sheet.standing(&playing)).unwrap_or_else(|_| (Edits::new(), sheet.untouched()))
        });
        Done { sheet, asked, playing, trouble, tuned: Some(tuned) }
    }
}

impl Sheet {
    /// Those of `edits` that change a number which is still in its file, as it was when they were made.
    fn standing(&self, edits: &Edits) -> Edits {
        self.changes(edits).into_iter().map(|(number, _)| (number.key.clone(), edits[&number.key])).collect()
    }

    pub(super) fn changes(&self, edits: &Edits) -> Vec<(&Number, f64)> {
        let all = self.numbers.iter().filter_map(|number| Some((number, edits.get(&number.key)?)));
        all.filter(|(number, edit)| edit.was == number.value && edit.value != edit.was)
            .map(|(number, edit)| (number, edit.value))
            .collect()
    }

    fn untouched(&self) -> Tuned {
        Tuned { library: self.library.clone(), content: self.content.clone(), bundle: self.library.bundle() }
    }

    fn build(&self, edits: &Edits) -> Result<Tuned, String> {
        if edits.is_empty() {
            return Ok(self.untouched());
        }
        let library = self.library.rewritten(&self.library.rewrites(&self.changes(edits)));
        let loaded = library.load(self.mode.as_deref());
        if loaded.content.packs.len() < self.content.packs.len() {
            // A pack that is left out anyway has errors too.
            let ours = |error: &&defs::Diagnostic| {
                self.content.packs.iter().any(|it| Some(&it.id) == error.place.pack.as_ref())
            };
            return Err(loaded
                .diagnostics
                .errors()
                .find(ours)
                .map_or("a pack would not load".into(), |it| it.message.clone()));
        }
        // A script can read content as it loads.
        if let Some(fault) = Vm::check(loaded.content.clone()).first()
            && Vm::check(self.content.clone()).is_empty()
        {
            return Err(fault.to_string());
        }
        Ok(Tuned { bundle: library.bundle(), library: Arc::new(library), content: loaded.content })
    }
}
