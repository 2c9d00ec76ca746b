//! Bodies finding their way, in a world made from a small pack.

mod crowds;
mod links;
mod scenes;
mod scripts;
mod walkers;

use crate::support::manifest;
use defs::{DefId, Library, Sources, Stat};
use sim::{
    Args, Callback, Data, Destination, EntityId, Handle, Handler, Handlers, Hooks, Input, MoveGoal, Progress, Setup,
    Spawn, World,
};
use space::{Vec2, ivec2};

const BODIES: &str = r#"
    Character(id: "walker", name: "Walker", tags: ["prey"], radius: 14, speed: 120),
    Character(id: "runner", like: "walker", radius: 18, speed: 224),
    Character(id: "wide", like: "walker", radius: 30),
    Character(id: "ghost", like: "walker", walls: Ignore),
    Enemy(id: "rat", name: "Rat", radius: 8, speed: 120, chase: "prey"),
    Enemy(id: "ogre", like: "rat", radius: 26),
    Enemy(id: "boulder", name: "Boulder", radius: 19, speed: 0, mass: 1000000),
"#;

struct NoScripts;

impl Hooks for NoScripts {
    fn handlers(&self, _: DefId) -> Handlers {
        Handlers::default()
    }

    fn dispatch(&self, _: &mut World, _: Handle, _: Handler, _: &mut Args) -> bool {
        true
    }

    fn call(&self, _: &mut World, _: defs::DefId, _: &Callback, _: &[Data]) {}

    fn forget(&self, _: Handle) {}

    fn report_map_error(&self, _: defs::DefId, error: &sim::Error) {
        panic!("{error}");
    }
}

/// The definitions of a mode `play` on a map of 40-pixel tiles, in which `#` is a wall.
fn definitions(rows: &[impl AsRef<str>], mode: &str) -> String {
    let rows: Vec<&str> = rows.iter().map(AsRef::as_ref).collect();
    let map = format!(r#"Map(id: "map", rows: {rows:?}, legend: {{'#': (solid: true, opaque: true), '.': ()}})"#);
    format!(r#"[{BODIES} {map}, Mode(id: "play", map: "map", {mode})]"#)
}

#[derive(Clone)]
struct Game {
    world: World,
    inputs: Vec<Input>,
}

impl Game {
    fn new(rows: &[impl AsRef<str>]) -> Self {
        let files = [("mod.ron", manifest("maze", "")), ("defs.ron", definitions(rows, ""))];
        let memory = vec![files.map(|(name, text)| (name.to_owned(), text.into_bytes().into())).into()];
        let content = Library::open(&Sources { memory, ..Sources::default() }).content(Some("maze:play"));
        let content =
            content.unwrap_or_else(|found| panic!("{}", found.iter().map(|it| it.render()).collect::<String>()));
        let world = World::new(content, Setup { mode: "maze:play".into(), ..Setup::default() }, &NoScripts).unwrap();
        Self { world, inputs: vec![Input::default()] }
    }

    fn centre(&self, (x, y): (i32, i32)) -> Vec2 {
        self.world.map.tiles().centre(ivec2(x, y))
    }

    fn spawn(&mut self, name: &str, cell: (i32, i32)) -> EntityId {
        let (def, at) = (self.world.content.find(&format!("maze:{name}")).unwrap(), self.centre(cell));
        self.world.spawn(&NoScripts, def, &Spawn { at, ..Spawn::default() }).unwrap()
    }

    fn send(&mut self, id: EntityId, cell: (i32, i32)) {
        self.world.set_move_goal(id, Some(MoveGoal { to: Destination::Point(self.centre(cell)), within: 0.0 }));
    }

    fn at(&self, id: EntityId) -> Vec2 {
        self.world.position(id).unwrap()
    }

    /// Plays a tick, after which no body that walls stop may be in one.
    fn step(&mut self) {
        self.world.step(&self.inputs, &NoScripts);
        for (id, entity) in self.world.entities() {
            let walled = entity.spec(&self.world.content).walls != defs::Barrier::Ignore;
            assert!(!walled || self.world.map.tiles().fits(self.at(id), self.world.stat_f32(entity, Stat::RADIUS)));
        }
    }

    /// Plays until something is so, and says whether that came about in time.
    fn within(&mut self, seconds: u32, mut done: impl FnMut(&Self) -> bool) -> bool {
        (0..seconds * 60).any(|_| {
            self.step();
            done(self)
        })
    }

    fn arrives(&mut self, id: EntityId, seconds: u32) -> bool {
        self.within(seconds, |game| game.world.progress(id) == Some(Progress::Arrived))
    }
}
