//! Whole matches between bots, watched on every tick.

use super::{MAPS, setup};
use defs::{Content, Layer, Library, Sources, Stat};
use rayon::prelude::*;
use runtime::Match;
use sim::{EntityId, Progress, Setup, World, ticks};
use space::Vec2;
use std::{collections::BTreeMap, sync::Arc};

/// The clock's four minutes, 40 s for each of four kills, and the last man's 73 s, after the countdown.
const LONGEST: f64 = 3.0 + 240.0 + 4.0 * 40.0 + 73.0;

/// Whether a body has somewhere to go and nothing forbids it. In endlag, a Killer climbs a window at 4 px/s.
fn wants_to_move(world: &World, id: EntityId) -> bool {
    let blocks = |&it| world.attachment(it).unwrap().spec(&world.content).blocks.contains(&defs::Block::Move);
    let forbidden = world.carried(id).iter().any(blocks) || world.has_tag(id, "helpless");
    world.progress(id).is_some_and(|progress| progress != Progress::Arrived) && !forbidden
}

/// What is wrong with this tick. `anchors` are where and when each seat's body last made headway or had no wish to.
fn flaw(world: &World, anchors: &mut [(Vec2, u32)]) -> Option<String> {
    for (id, body) in world.entities().filter(|(_, entity)| entity.layer() == Layer::Body) {
        let (at, tiles) = (world.position(id).unwrap(), world.ground(Some(id)).0.tiles);
        if !tiles.fits(at, world.stat_f32(body, Stat::RADIUS)) {
            return Some(format!("a body is in a wall at {at}"));
        }
        let Some(anchor) = body.seat().map(|seat| &mut anchors[seat as usize]) else { continue };
        if at.distance(anchor.0) >= 8.0 || !wants_to_move(world, id) {
            *anchor = (at, world.tick);
        }
        if world.since(anchor.1) >= 2.0 {
            return Some(format!("a bot is held still at {at}"));
        }
    }
    (world.navigation.stuck.teleports > 0).then(|| "a body was teleported".into())
}

/// Returns the figures of one match, and its first flaw.
fn play(content: &Arc<Content>, map: &str, seed: u64) -> (Vec<(String, f64)>, Option<String>) {
    let setup = Setup { seed, map: Some(map.into()), ..setup("courier") }.with_bots();
    let mut game = Match::new(content.clone(), setup).unwrap();
    let (mut anchors, mut first) = (vec![(Vec2::ZERO, 0); game.world.seats.len()], None);
    while game.world.outcome.is_none() {
        game.step(&runtime::SeatInputs::new());
        let world = &game.world;
        let place = || format!("{map}, seed {seed}, tick {}", world.tick);
        assert_eq!(game.faults(), [], "{}", place());
        assert!(world.tick <= ticks(LONGEST) + 1, "{}: the match goes on", place());
        first = first.or_else(|| flaw(world, &mut anchors).map(|what| format!("{}: {what}", place())));
    }
    let (world, won) = (&game.world, game.world.outcome == Some("killer".into()));
    let own = [
        ("recoveries", world.navigation.stuck.recoveries),
        ("teleports", world.navigation.stuck.teleports),
        ("killer", won.into()),
    ];
    let metrics = world.metrics.iter().map(|(name, &value)| (name.to_string(), value));
    (metrics.chain(own.map(|(name, value)| (name.into(), value.into()))).collect(), first)
}

/// Many matches. None is cut short by a flaw, so one long run shows them all.
struct Soak {
    content: Arc<Content>,
    /// Of each metric, of "recoveries" and "teleports", and of the Killer's wins.
    means: BTreeMap<String, f64>,
    flaws: Vec<String>,
}

impl Soak {
    fn of(matches: Vec<(&str, u64)>) -> Self {
        let content = Library::open(&Sources::bundled()).content(Some("arena:hunt")).unwrap();
        let (runs, flaws): (Vec<_>, Vec<_>) =
            matches.into_par_iter().map(|(map, seed)| play(&content, map, seed)).unzip();
        let (mut means, flaws) = (BTreeMap::new(), flaws.into_iter().flatten().collect::<Vec<_>>());
        for (name, value) in runs.concat() {
            *means.entry(name).or_default() += value / runs.len() as f64;
        }
        println!("{means:#.3?}\n{flaws:#?}");
        Self { content, means, flaws }
    }

    fn assert_clean(&self) {
        assert_eq!(self.flaws, [""; 0]);
        assert!(self.means["recoveries"] < 1.0);
        let abilities = self.content.defs().filter(|(_, def)| def.has_tag("ability"));
        let uses = abilities.map(|(_, def)| def.id.replace("arena:", "used_"));
        let deeds = ["objectives", "fled", "healed", "stuns", "kills", "vaults", "pallets_broken", "pings_answered"];
        for metric in uses.chain(deeds.map(String::from)) {
            assert!(self.means.get(&metric).is_some_and(|&mean| mean > 0.0), "no bot has {metric}");
        }
    }
}

#[test]
fn bots_play_whole_matches_without_getting_stuck() {
    Soak::of(MAPS.into_iter().cycle().zip(1..=12).collect()).assert_clean();
}

#[test]
#[ignore = "takes minutes: run it with --release"]
fn a_thousand_matches_on_each_map_are_clean_and_even() {
    for (map, soak) in MAPS.map(|map| (map, Soak::of((1..=1000).map(|seed| (map, seed)).collect()))) {
        soak.assert_clean();
        assert!((0.4..=0.6).contains(&soak.means["killer"]), "{map}");
        assert!((50.0..=80.0).contains(&soak.means["coins"]), "{map}");
    }
}
