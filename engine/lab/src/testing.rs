//! Running a pack's Lua tests: each case gets a match of its own.

use crate::{Batch, Error, MatchRunner, MetricSummary, Seeds};
use defs::{Content, Diagnostic, Diagnostics, Library, Place, is_test, pack_of};
use runtime::{Fault, TestApp};
use script::{Case, Request, RunningCase};
use sim::{Data, Setup};
use std::{collections::VecDeque, sync::Arc};

/// The pack that holds a case's own definitions.
pub const SCENE: &str = "scene";

/// What every case can spawn.
const PROPS: &str = r#"[Enemy(id: "dummy", team: "dummies", hp: 1000, radius: 10, touches: Nobody)]"#;

/// The match of a case that names no mode.
const EMPTY: &str = r#"[
    Mode(id: "empty", map: "field", outcomes: ["win", "loss"]),
    Map(id: "field", size: (2000, 2000), legend: {'#': (solid: true, opaque: true)}),
]"#;

/// How many scenes' content is kept.
const KEPT: usize = 8;

/// How one case went.
pub struct Verdict {
    /// The case's name, or the file's if that did not load.
    pub name: Arc<str>,
    /// Where it is written.
    pub place: Place,
    /// Why it failed. A case that passed has none.
    pub errors: Vec<Diagnostic>,
}

/// The tests of the packs in one library.
pub struct Suite<'a> {
    library: &'a Library,
    /// The content of the latest few scenes, since cases often have the same mode, changes and definitions.
    contents: VecDeque<(Recipe, Result<Loaded, Diagnostics>)>,
}

/// A scene's manifest, mode, changes and definitions.
type Recipe = (String, String, Vec<Arc<str>>, Option<Arc<str>>);

/// The packs of a scene, and the content that they make.
type Loaded = (Arc<Library>, Arc<Content>);

impl<'a> Suite<'a> {
    /// The tests that `library` holds.
    pub fn new(library: &'a Library) -> Self {
        Self { library, contents: VecDeque::new() }
    }

    /// Runs the cases of `pack` whose names are `wanted`, in order. `hall` is what the library loads for no mode.
    pub fn run(
        &mut self,
        pack: &str,
        hall: &Arc<Content>,
        wanted: impl Fn(&str) -> bool,
        mut tell: impl FnMut(Verdict),
    ) {
        for file in hall.scripts.keys().filter(|file| is_test(file) && pack_of(file) == pack) {
            let place = |line: u32| hall.script_place(file, line as usize);
            match Case::all_in(hall.clone(), file) {
                Err(fault) => {
                    tell(Verdict { name: file.clone(), place: place(1), errors: vec![fault.diagnostic(hall)] })
                }
                Ok(cases) => {
                    for (index, case) in cases.into_iter().enumerate().filter(|(_, case)| wanted(&case.name)) {
                        let errors = self.play(file, index, &case, place(case.line)).err().unwrap_or_default();
                        tell(Verdict { name: case.name, place: place(case.line), errors });
                    }
                }
            }
        }
    }

    fn play(&mut self, file: &Arc<str>, index: usize, case: &Case, place: Place) -> Result<(), Vec<Diagnostic>> {
        let pack = pack_of(file);
        let mut setup = case.setup.clone();
        if setup.mode.is_empty() {
            setup.mode = format!("{SCENE}:empty");
        }
        let (library, content) =
            self.content(pack, case, &setup.mode).map_err(|found| found.errors().cloned().collect::<Vec<_>>())?;
        if !content.scripts.contains_key(file) {
            let why = format!("`{}` does not load `{pack}`, which builds on another game", setup.mode);
            return Err(vec![Diagnostic::error(place, why)]);
        }
        let failed = |why: String| vec![Diagnostic::error(place.clone(), why)];
        let mut app = TestApp::new(library, content.clone(), setup, case.verify_replay).map_err(failed)?;
        let outcome = drive(&mut app, file, index);
        // A script's fault comes first, since it is the likely cause of a failed assertion.
        let faults = app.game().faults().iter().chain(outcome.as_ref().err());
        let errors: Vec<_> = faults.map(|fault| fault.diagnostic(&content)).collect();
        if !errors.is_empty() {
            return Err(errors);
        }
        app.verify_replay().map_err(failed)
    }

    /// The manifest of the scene of a case in `pack`. A scene with no definitions of its own only has to be aimed at the
    /// same games as the pack, so the packs of a game can share it.
    fn manifest(&self, pack: &str, case: &Case) -> String {
        let entry = |id: &str| format!(r#""{id}": "*","#);
        let dependencies = match self.library.pack(pack).filter(|_| case.defs.is_none()) {
            Some(pack) => {
                let games = self.library.packs().filter(|game| game.is_game() && pack.builds_on(game.id()));
                format!("optional: {{{}}}", games.map(|game| entry(game.id())).collect::<String>())
            }
            None => format!("needs: {{{}}}", entry(pack)),
        };
        format!(r#"Mod(id: "{SCENE}", name: "", version: "1.0.0", {dependencies})"#)
    }

    fn content(&mut self, pack: &str, case: &Case, mode: &str) -> Result<Loaded, Diagnostics> {
        let manifest = self.manifest(pack, case);
        let recipe = (manifest.clone(), mode.into(), case.sets.clone(), case.defs.clone());
        if let Some((_, content)) = self.contents.iter().find(|kept| kept.0 == recipe) {
            return content.clone();
        }
        let own = format!("[{}\n]", case.defs.as_deref().unwrap_or_default());
        let mut files = vec![("mod.ron", &*manifest), ("props.ron", PROPS), ("defs.ron", &*own)];
        files.extend(case.setup.mode.is_empty().then_some(("empty.ron", EMPTY)));
        let sets: Vec<_> = self.library.sets().chain(case.sets.iter().map(|set| &**set)).collect();
        let library = self.library.clone().with_pack("<scene>", &files).with_sets(&sets);
        let content = library.content(Some(mode)).map(|content| (Arc::new(library), content));
        self.contents.truncate(KEPT - 1);
        self.contents.push_front((recipe, content.clone()));
        content
    }
}

/// Runs a case until it ends or any script fails.
fn drive(app: &mut TestApp, file: &Arc<str>, index: usize) -> Result<(), Fault> {
    let mut case = app.game().edit(|_, rules| RunningCase::new(rules, file, index))?;
    let mut reply = Data::Nil;
    while app.game().faults().is_empty() {
        let Some(request) = app.game().edit(|world, rules| case.resume(rules, world, &reply))? else { break };
        let uses_screens = matches!(request, Request::Draw(_) | Request::Press(..) | Request::Type(..));
        reply = serve(app, &case, request).unwrap_or_else(|why| why.as_str().into());
        if uses_screens && let Some(fault) = app.take_screen_faults().into_iter().next() {
            return Err(fault);
        }
    }
    Ok(())
}

/// Does what a case asks, and returns the reply or the words of a failure.
fn serve(app: &mut TestApp, case: &RunningCase, request: Request) -> Result<Data, String> {
    match request {
        Request::Step(steps) => {
            for _ in 0..steps {
                step(app, case);
            }
            Ok(Data::Nil)
        }
        Request::Draw(seat) => {
            let entries = (1..).zip(app.draw(seat)?).map(|(at, word)| (Data::Number(f64::from(at)), Data::Text(word)));
            Ok(Data::table(entries.collect()))
        }
        Request::Press(seat, label) => {
            let pressed = app.press(seat, &label)?;
            if pressed && app.has_answers_or_orders() {
                step(app, case);
            }
            Ok(Data::Bool(pressed))
        }
        Request::Type(seat, keys) => {
            app.type_keys(seat, &keys)?;
            if app.has_answers_or_orders() {
                step(app, case);
            }
            Ok(Data::Nil)
        }
        Request::Sim { runs, ticks } => {
            let world = &app.game().world;
            let batch = Batch::new(world.content.clone(), Setup::clone(&world.setup));
            simulate(&Batch { ticks, ..batch }, runs).map_err(|why| why.to_string())
        }
    }
}

fn step(app: &mut TestApp, case: &RunningCase) {
    case.watch(&mut app.game().world);
    app.step(case.take_inputs());
}

/// The mean and the interval of each metric.
fn simulate(batch: &Batch, runs: u32) -> Result<Data, Error> {
    let runs = MatchRunner::new(0)?.play(batch, &Seeds::new(batch.setup.seed, runs)?.all())?;
    Error::check_scripts(&runs)?;
    let entry = |(name, MetricSummary { estimate, .. }): (String, MetricSummary)| {
        let parts = [("mean", estimate.mean), ("low", estimate.low), ("high", estimate.high)];
        (name.as_str().into(), Data::table(parts.map(|(part, value)| (part.into(), Data::Number(value))).into()))
    };
    Ok(Data::table(MetricSummary::all(&runs, &batch.outcomes()).into_iter().map(entry).collect()))
}
