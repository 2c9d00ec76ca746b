//! Running a pack's Lua tests: each case gets a match of its own.

use crate::{Batch, Crew, Error, Figure, Seeds};
use defs::{Content, Diagnostic, Diagnostics, Library, Place, is_test, pack_of};
use runtime::Match;
use script::{Case, Rehearsal, Request, RunningCase};
use sim::{Data, Input, Setup};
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

/// The tests of one pack.
pub struct Suite<'a> {
    library: &'a Library,
    pack: &'a str,
    /// The content of the latest few scenes, since cases often have the same mode, changes and definitions.
    contents: VecDeque<(Recipe, Result<Arc<Content>, Diagnostics>)>,
}

type Recipe = (String, Vec<Arc<str>>, Option<Arc<str>>);

impl<'a> Suite<'a> {
    /// The tests of `pack`, which `library` must have switched on.
    pub fn new(library: &'a Library, pack: &'a str) -> Self {
        Self { library, pack, contents: VecDeque::new() }
    }

    /// Runs the cases whose names are `wanted`, in order. `hall` is what the library loads for no mode.
    pub fn run(&mut self, hall: &Arc<Content>, wanted: impl Fn(&str) -> bool, mut tell: impl FnMut(Verdict)) {
        let pack = self.pack;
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
        let mut setup = case.setup.clone();
        if setup.mode.is_empty() {
            setup.mode = format!("{SCENE}:empty");
        }
        let content = self.content(case, &setup.mode).map_err(|found| found.errors().cloned().collect::<Vec<_>>())?;
        if !content.scripts.contains_key(file) {
            let why = format!("`{}` does not load `{}`, which builds on another game", setup.mode, self.pack);
            return Err(vec![Diagnostic::error(place, why)]);
        }
        let refused = |error: sim::Error| vec![Diagnostic::error(place, error.to_string())];
        let mut game = Match::new(content.clone(), setup).map_err(refused)?;
        let outcome = drive(&mut game, file, index);
        // A script's fault comes first, since it is the likely cause of a failed assertion.
        let faults = game.faults().iter().chain(outcome.as_ref().err());
        let errors: Vec<_> = faults.map(|fault| fault.diagnostic(&content)).collect();
        if errors.is_empty() { Ok(()) } else { Err(errors) }
    }

    fn content(&mut self, case: &Case, mode: &str) -> Result<Arc<Content>, Diagnostics> {
        let recipe = (mode.into(), case.sets.clone(), case.defs.clone());
        if let Some((_, content)) = self.contents.iter().find(|kept| kept.0 == recipe) {
            return content.clone();
        }
        let manifest = format!(r#"Mod(id: "{SCENE}", name: "", version: "1.0.0", needs: {{"{}": "*"}})"#, self.pack);
        let own = format!("[{}\n]", case.defs.as_deref().unwrap_or_default());
        let mut files = vec![("mod.ron", &*manifest), ("props.ron", PROPS), ("defs.ron", &*own)];
        files.extend(case.setup.mode.is_empty().then_some(("empty.ron", EMPTY)));
        let sets: Vec<_> = self.library.sets().chain(case.sets.iter().map(|set| &**set)).collect();
        let content = self.library.clone().with_pack("<scene>", &files).with_sets(&sets).content(Some(mode));
        self.contents.truncate(KEPT - 1);
        self.contents.push_front((recipe, content.clone()));
        content
    }
}

/// Runs a case until it ends or any script fails.
fn drive(game: &mut Match, file: &Arc<str>, index: usize) -> Result<(), script::Fault> {
    let mut trial = game.edit(|_, rules| RunningCase::new(rules, file, index))?;
    let (mut reply, mut screens) = (Data::Nil, None);
    while game.faults().is_empty() {
        let Some(request) = game.edit(|world, rules| trial.resume(rules, world, &reply))? else { break };
        reply = match request {
            Request::Step(steps) => step(game, &trial, steps),
            Request::Draw => {
                let words = screens.get_or_insert_with(|| Rehearsal::new(&game.world)).words(&mut game.world);
                Data::table(
                    (1..).zip(words).map(|(at, word)| (Data::Number(f64::from(at)), Data::Text(word))).collect(),
                )
            }
            Request::Press(label) => {
                match screens.get_or_insert_with(|| Rehearsal::new(&game.world)).press(&mut game.world, &label) {
                    Some(Some(option)) => Data::Number(f64::from(option) + 1.0),
                    pressed => Data::Bool(pressed.is_some()),
                }
            }
            Request::Sim { runs, ticks } => {
                let batch = Batch::new(game.world.content.clone(), Setup::clone(&game.world.setup));
                simulate(&Batch { ticks, ..batch }, runs).unwrap_or_else(|why| why.to_string().as_str().into())
            }
        };
        screens.iter().flat_map(Rehearsal::take_faults).try_for_each(Err)?;
    }
    Ok(())
}

fn step(game: &mut Match, trial: &RunningCase, steps: u32) -> Data {
    let person = !game.world.setup.bot;
    for _ in 0..steps {
        trial.watch(&mut game.world);
        game.step_seats(|seat| trial.input(seat).or_else(|| (seat == 0 && person).then(Input::default)));
    }
    Data::Nil
}

/// The mean and the interval of each metric.
fn simulate(batch: &Batch, runs: u32) -> Result<Data, Error> {
    let runs = Crew::new(0)?.play(batch, &Seeds::new(batch.setup.seed, runs)?.all())?;
    Error::unless_sound(&runs)?;
    let entry = |(name, Figure { estimate, .. }): (String, Figure)| {
        let parts = [("mean", estimate.mean), ("low", estimate.low), ("high", estimate.high)];
        (name.as_str().into(), Data::table(parts.map(|(part, value)| (part.into(), Data::Number(value))).into()))
    };
    Ok(Data::table(Figure::all(&runs, &batch.outcomes()).into_iter().map(entry).collect()))
}
