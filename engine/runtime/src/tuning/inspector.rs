//! All that there is to know of one entity.

use crate::Match;
use defs::{DefId, Layer, Modifier, Stat};
use sim::{Data, EntityId, Handle, World};
use space::{DT, Vec2};
use std::{collections::BTreeMap, sync::Arc};

/// How far outside its circle a click still picks an entity.
const NEAR: f32 = 12.0;

/// An entity, then each thing that it carries.
pub struct Inspection(pub Vec<Part>);

/// An entity, an attachment or a bot.
pub struct Part {
    /// What it is made from.
    pub def: DefId,
    /// Its health, level and timers, in a few words.
    pub summary: String,
    /// Those that are not at their defaults.
    pub stats: Vec<StatLine>,
    /// Its notes and its scripts' state, by name.
    pub state: Vec<(String, String)>,
}

/// One stat, and how it came to be.
pub struct StatLine {
    /// Its field name.
    pub name: Arc<str>,
    /// What its definition gives it.
    pub base: f32,
    /// What it is now.
    pub value: f32,
    /// Each modifier and its source, such as `+10% night:boots`.
    pub modifiers: Vec<String>,
}

/// What a click at `point` picks: a body before anything else.
pub fn entity_at(world: &World, point: Vec2) -> Option<EntityId> {
    let nearest = |layer| world.nearest(point, NEAR, &sim::Filter { layer, ..sim::Filter::default() }).0;
    [Layer::Body, Layer::Pickup, Layer::Shot].into_iter().find_map(nearest)
}

impl Inspection {
    /// None if `id` has gone.
    pub fn of(game: &Match, id: EntityId) -> Option<Self> {
        let world = &game.world;
        let entity = world.entity(id)?;
        let part =
            |who: Handle, def, level, summary: Vec<Option<String>>, blackboard: Option<&BTreeMap<Arc<str>, Data>>| {
                let blackboard =
                    blackboard.into_iter().flatten().map(|(name, data)| (name.to_string(), word(world, data)));
                let summary = summary.into_iter().flatten().collect::<Vec<_>>().join(", ");
                Part {
                    def,
                    summary,
                    stats: stats(world, id, who, def, level),
                    state: blackboard.chain(game.describe_state(who)).collect(),
                }
            };
        let full = world.stat(entity, Stat::HP);
        let summary = vec![
            (full > 0.0).then(|| format!("{:.0} of {full:.0} health", entity.hp)),
            entity.team().map(|team| format!("team {}", world.teams.name(team))),
            world.position(id).map(|at| format!("at ({:.0}, {:.0})", at.x, at.y)),
        ];
        let mut parts = vec![part(id.into(), entity.def, 1, summary, entity.extras().map(|extras| &extras.blackboard))];
        for (&who, it) in world.carried(id).iter().filter_map(|who| Some((who, world.attachment(*who)?))) {
            let summary = vec![
                Some(format!("level {}", it.level())),
                it.remaining.map(|ticks| format!("{:.1} s left", ticks as f32 * DT)),
                (it.seconds_to_ready() > 0.0).then(|| format!("ready in {:.1} s", it.seconds_to_ready())),
            ];
            parts.push(part(who.into(), it.def, it.level(), summary, Some(&it.blackboard)));
        }
        let bot = entity.seat().map(Handle::Seat).and_then(|seat| Some((seat, world.def_of(seat)?)));
        parts.extend(bot.map(|(seat, def)| part(seat, def, 1, vec![Some("its bot".into())], None)));
        Some(Self(parts))
    }
}

fn stats(world: &World, carrier: EntityId, who: Handle, def: DefId, level: u32) -> Vec<StatLine> {
    let of = matches!(who, Handle::Attachment(_)).then(|| &world.content[def]);
    let line = |(stat, info): (Stat, &defs::StatInfo)| {
        let (base, value) = (world.content[def].stats(level)[stat], world.stat_of(who, stat)?);
        let modifiers = world.modifiers(carrier, of).filter(|it| it.1 == stat);
        let modifiers: Vec<_> = modifiers.map(|(by, _, it, count)| effect(it, count) + &world.content[by].id).collect();
        (value != info.default || base != value).then(|| StatLine { name: info.name.clone(), base, value, modifiers })
    };
    (0..).map(Stat).zip(&world.content.stats).filter_map(line).collect()
}

fn effect(modifier: &Modifier, count: u32) -> String {
    let tidy = |value: f32| (value * 1000.0).round() / 1000.0;
    let parts = [
        (modifier.flat != 0.0).then(|| format!("{:+} ", tidy(modifier.flat * count as f32))),
        (modifier.percent != 0.0).then(|| format!("{:+}% ", tidy(modifier.percent * count as f32))),
        (modifier.times != 1.0).then(|| format!("×{} ", tidy(modifier.times.powi(count as i32)))),
    ];
    parts.into_iter().flatten().collect()
}

fn word(world: &World, data: &Data) -> String {
    match data {
        Data::Nil => "nil".into(),
        Data::Bool(value) => value.to_string(),
        Data::Number(value) => ((value * 1000.0).round() / 1000.0).to_string(),
        Data::Text(text) => text.to_string(),
        Data::Vector(point) => format!("({:.1}, {:.1})", point.x, point.y),
        Data::Handle(who) => world.def_of(*who).map_or("gone".into(), |def| world.content[def].id.to_string()),
        Data::Table(entries) => format!("a table of {}", entries.len()),
    }
}
