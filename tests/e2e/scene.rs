//! Plays a match in this process, so that a test can set a scene and look at the world.

use defs::{DefId, Library, Sources};
use runtime::Match;
use sim::{Attach, AttachmentId, Data, EntityId, Handle, Input, Setup, Spawn, World};
use space::Vec2;

pub struct Scene {
    pub game: Match,
    /// What a person in the first seat gives on each step. Answers and orders are given once.
    pub input: Input,
}

/// The bundled packs, and a pack `test` whose mode `test:mode` is an empty 1000 × 1000 field.
///
/// `defs` is the inside of a list of definitions, and `scripts` are names and sources.
pub fn test_pack(defs: &str, scripts: &[(&str, &str)]) -> Sources {
    let own = format!(
        r#"[Mode(id: "mode", map: "field", outcomes: ["over"]), Map(id: "field", size: (1000, 1000)),
        {defs}
        ]"#
    );
    let files = [("mod.ron", r#"Mod(id: "test", name: "Test", version: "1.0.0")"#), ("defs.ron", &own)];
    Sources::bundled().with_pack(files.into_iter().chain(scripts.iter().copied()))
}

impl Scene {
    pub fn new(sources: &Sources, setup: Setup) -> Self {
        let content = Library::open(sources).content(Some(&setup.mode)).unwrap();
        Self { game: Match::new(content, setup).unwrap(), input: Input::default() }
    }

    /// `mode` on seed 1, with a person in the first seat.
    pub fn of(sources: &Sources, mode: &str) -> Self {
        Self::new(sources, Setup { mode: mode.into(), seed: 1, ..Setup::default() })
    }

    /// The mode of [`test_pack`].
    pub fn test(defs: &str, scripts: &[(&str, &str)]) -> Self {
        Self::of(&test_pack(defs, scripts), "test:mode")
    }

    pub fn world(&self) -> &World {
        &self.game.world
    }

    /// Takes steps, whatever scripts fail.
    pub fn step(&mut self, steps: u32) {
        for _ in 0..steps {
            let person = self.game.is_person(0).then(|| (0, self.input.clone()));
            self.game.step(&person.into_iter().collect());
            self.input.answer = None;
            self.input.orders.clear();
        }
    }

    /// Plays for `seconds`, in which no script may fail.
    #[track_caller]
    pub fn play(&mut self, seconds: f64) {
        self.step(sim::ticks(seconds));
        assert_eq!(self.game.faults(), []);
    }

    #[track_caller]
    pub fn reload(&mut self, sources: &Sources) -> Vec<String> {
        self.game.reload(Library::open(sources).content(Some(&self.world().setup.mode)).unwrap()).unwrap()
    }

    /// The definition `id`. A bare name is one of the mode's own pack.
    #[track_caller]
    pub fn def(&self, id: &str) -> DefId {
        let (content, pack) = (&self.world().content, &self.world().content[self.world().mode()].pack);
        content.find(id).or(content.find(&format!("{pack}:{id}"))).unwrap_or_else(|| panic!("there is no {id}"))
    }

    #[track_caller]
    pub fn spawn(&mut self, id: &str, at: Vec2) -> EntityId {
        let def = self.def(id);
        self.game.edit(|world, hooks| world.spawn(hooks, def, &Spawn { at, ..Spawn::default() })).unwrap()
    }

    #[track_caller]
    pub fn attach(&mut self, to: EntityId, id: &str, level: u32) -> AttachmentId {
        let (def, attach) = (self.def(id), Attach { level: Some(level), ..Attach::default() });
        self.game.edit(|world, hooks| world.attach(hooks, to, def, attach)).unwrap().unwrap()
    }

    pub fn remove(&mut self, who: impl Into<Handle>) {
        self.game.edit(|world, hooks| world.remove(hooks, who.into()));
    }

    /// Deals a hit that comes from nothing.
    pub fn hurt(&mut self, victim: EntityId, amount: f64) -> f64 {
        self.game.edit(|world, hooks| world.hurt(hooks, world.hit(victim, amount, None, Vec2::ZERO))).unwrap_or(0.0)
    }

    /// What the first seat controls.
    #[track_caller]
    pub fn player(&self) -> EntityId {
        self.world().seats[0].entity().unwrap()
    }

    /// Every entity made from `id`.
    pub fn all(&self, id: &str) -> Vec<EntityId> {
        let def = self.def(id);
        self.world().entities().filter(|(_, entity)| entity.def == def).map(|(id, _)| id).collect()
    }

    /// The attachment of `carrier` that is made from `id`.
    pub fn carried(&self, carrier: EntityId, id: &str) -> Option<AttachmentId> {
        self.world().carried(carrier).iter().copied().find(|&it| self.world().def_of(it.into()) == Some(self.def(id)))
    }

    #[track_caller]
    pub fn at(&self, id: EntityId) -> Vec2 {
        self.world().position(id).unwrap()
    }

    /// Health, which is 0 for one that has gone.
    pub fn hp(&self, id: EntityId) -> f64 {
        self.world().entity(id).map_or(0.0, |entity| entity.hp())
    }

    #[track_caller]
    pub fn stat(&self, who: impl Into<Handle>, name: &str) -> f64 {
        self.world().stat_of(who.into(), self.world().content.stat(name).unwrap()).unwrap()
    }

    #[track_caller]
    pub fn set_stat(&mut self, who: impl Into<Handle>, name: &str, value: f64) {
        let stat = self.world().content.stat(name).unwrap();
        self.game.world.set_base(who.into(), stat, Some(value));
    }

    /// What scripts have `set` on `id`.
    pub fn note(&self, id: EntityId, key: &str) -> Data {
        self.world().entity(id).and_then(|entity| entity.extras()?.blackboard.get(key)).cloned().unwrap_or_default()
    }

    pub fn metric(&self, name: &str) -> f64 {
        self.world().metrics.get(name).copied().unwrap_or(0.0)
    }
}

#[track_caller]
pub fn assert_near(actual: impl Into<f64>, expected: impl Into<f64>, within: f64) {
    let (actual, expected) = (actual.into(), expected.into());
    assert!((actual - expected).abs() <= within, "expected {expected} ± {within}, but got {actual}");
}
