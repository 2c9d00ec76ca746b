//! The match of Forsaken Arena.

mod abilities;
mod bots;
mod matches;
mod rules;
mod statuses;

use crate::scene::Scene;
use defs::Sources;
use sim::{Attach, Cue, Data, EntityId, Setup};
use space::{DT, Vec2, vec2};

/// Where the player starts on the field, aiming to the right.
const MIDDLE: Vec2 = vec2(2000.0, 2000.0);

const MAPS: [&str; 3] = ["arena:halls", "arena:graveyard", "arena:foundry"];

/// Leaves the seats that the player does not take empty, so that their characters stand still.
const NO_BOTS: &str = r#"Patch(id: "arena:hunt", bot: Delete),"#;

/// Makes the other seats predictable: the Killer is Parasite, survivors have 100 health, and no one has a perk.
pub const PLAIN: &str = r#"
    Patch(id: "arena:gorehorn", disabled: true),
    Patch(id: "arena:scarecrow", disabled: true),
    Patch(id: "arena:shade", disabled: true),
    Patch(id: "arena:hunt", behaviours: {"perks": (params: (bots: 0))}),"#;

fn setup(character: &str) -> Setup {
    let character = if character.contains(':') { character.into() } else { format!("arena:{character}") };
    Setup { mode: "arena:hunt".into(), seed: 1, ..Setup::default() }.with_character(&character)
}

/// The arena on an open field with no objectives, and with `defs` in a pack `test`.
fn field(defs: &str) -> Sources {
    let defs = format!(
        r#"[
            Map(id: "field", size: (4000, 4000), legend: {{'#': (solid: true, opaque: true)}}),
            Patch(id: "arena:hunt", map: "field", behaviours: {{"objectives": (params: (count: 0))}}),
            {PLAIN}
            {defs}
        ]"#
    );
    let manifest = r#"Mod(id: "test", name: "Test", version: "1.0.0", needs: {"arena": "*"})"#;
    Sources::bundled().with_pack([("mod.ron", manifest), ("defs.ron", &defs)])
}

/// A match on the field just after the countdown, with everyone but the first seat far away.
fn staged(sources: &Sources, setup: Setup) -> Scene {
    let mut scene = Scene::new(sources, setup);
    for (index, fighter) in scene.tagged("fighter").into_iter().enumerate() {
        scene.game.world.place(fighter, vec2(100.0 + 450.0 * index as f32, 100.0));
    }
    scene.put(scene.player(), 0.0, 0.0);
    scene.input.aim = Some(MIDDLE + Vec2::X * 1e4);
    scene.play(3.0);
    scene
}

/// The same, with the player as `character` and no bots.
fn playing(character: &str) -> Scene {
    staged(&field(NO_BOTS), setup(character))
}

fn number(data: &Data) -> f64 {
    let &Data::Number(number) = data else { panic!("{data:?} is not a number") };
    number
}

impl Scene {
    fn tagged(&self, tag: &str) -> Vec<EntityId> {
        self.world().entities().map(|(id, _)| id).filter(|&id| self.world().has_tag(id, tag)).collect()
    }

    fn killer(&self) -> EntityId {
        self.tagged("killer")[0]
    }

    /// The survivors whom the first seat does not play.
    fn others(&self) -> Vec<EntityId> {
        self.tagged("survivor").into_iter().filter(|&id| self.world().seats[0].entity() != Some(id)).collect()
    }

    /// Puts `id` this far from [`MIDDLE`].
    fn put(&mut self, id: EntityId, x: f32, y: f32) -> EntityId {
        self.game.world.place(id, MIDDLE + vec2(x, y));
        id
    }

    /// Builds a wall that runs north to south, in the column of tiles `x` from [`MIDDLE`].
    fn wall(&mut self, x: f32) {
        for row in -4..=4 {
            let cell = self.world().map.tiles().cell_at(MIDDLE + vec2(x, row as f32 * 40.0));
            self.game.world.set_tile(cell, '#').unwrap();
        }
    }

    fn hold(&mut self, actions: &[&str]) {
        self.input.held = actions.iter().map(|action| self.def(action)).collect();
    }

    /// Holds `action` for one tick.
    fn tap(&mut self, action: &str) {
        self.hold(&[action]);
        self.play(DT.into());
        self.hold(&[]);
    }

    fn afflict(&mut self, id: EntityId, status: &str, level: u32, seconds: f64) {
        let (def, attach) = (self.def(status), Attach { level: Some(level), duration: Some(seconds), by: None });
        self.game.edit(|world, hooks| world.attach(hooks, id, def, attach)).unwrap();
    }

    fn has(&self, id: EntityId, status: &str) -> bool {
        self.carried(id, status).is_some()
    }

    /// Asserts that `id` has `status` at `level`, with `seconds` to go.
    #[track_caller]
    fn assert_status(&self, id: EntityId, status: &str, level: u32, seconds: f64) {
        let found = self.carried(id, status).expect(status);
        assert_eq!(self.world().attachment(found).unwrap().level(), level);
        crate::scene::assert_near(self.world().remaining(found.into()).unwrap(), seconds, 0.04);
    }

    /// Asserts that the player's `ability` is ready in `seconds`.
    #[track_caller]
    fn assert_cooling(&self, ability: &str, seconds: f64) {
        let found = self.world().attachment(self.carried(self.player(), ability).unwrap()).unwrap();
        crate::scene::assert_near(found.seconds_to_ready(), seconds, 0.04);
    }

    /// Plays until something is so, and returns how long that took.
    #[track_caller]
    fn until(&mut self, most: f64, done: impl Fn(&Self) -> bool) -> f64 {
        let start = self.world().tick;
        for _ in 0..sim::ticks(most) {
            if done(self) {
                break;
            }
            self.play(DT.into());
        }
        assert!(done(self), "it did not happen in {most} s");
        self.world().since(start)
    }

    /// How far the player gets in `seconds` of walking to the right.
    fn walk(&mut self, seconds: f64) -> f32 {
        let from = self.at(self.player());
        self.input.movement = Vec2::X;
        self.play(seconds);
        self.input.movement = Vec2::ZERO;
        self.at(self.player()).x - from.x
    }

    fn kill(&mut self, id: EntityId) {
        self.hurt(id, 1e6);
        self.play(DT.into());
    }

    fn clock(&self) -> f64 {
        let [starts, ends] = ["starts", "ends"].map(|key| number(&self.note(self.world().root, key)));
        ends - self.world().time().max(starts)
    }

    /// The text that `effect` was shown with in the last step, if it was.
    fn shown(&self, effect: &str) -> Option<Data> {
        self.world().cues.iter().find_map(|cue| match cue {
            Cue::Show(show) if show.def == self.def(effect) => Some(show.text.clone()),
            _ => None,
        })
    }

    fn outcome(&self) -> Option<&str> {
        self.world().outcome.as_deref()
    }
}
