//! The inspector, which shows the stats and the state of one entity and of all that it carries.

use crate::Match;
use defs::{DefId, Layer, Modifier, Stat, for_display};
use sim::{Attachment, Data, Entity, EntityId, Filter, Handle, World};
use space::Vec2;
use std::{collections::BTreeMap, sync::Arc};

/// How far outside its circle a click still picks an entity.
const PICK_MARGIN: f32 = 12.0;

/// An entity, then each attachment that it carries, then its bot if it has one.
pub struct Inspection(pub Vec<Part>);

/// An entity, an attachment or a bot.
pub struct Part {
    /// What it is made from.
    pub def: DefId,
    /// Its health, level and timers, in a few words.
    pub summary: String,
    /// Its stats that are not at their defaults.
    pub stats: Vec<StatLine>,
    /// Its blackboard and its scripts' state, by name.
    pub state: Vec<(String, String)>,
}

/// One stat, and how it came to be.
pub struct StatLine {
    /// Its field name.
    pub name: Arc<str>,
    /// What its definition gives it.
    pub base: f64,
    /// What it is now.
    pub value: f64,
    /// Each modifier and its source, such as `+10% night:boots`.
    pub modifiers: Vec<String>,
}

/// The entity that a click at `point` picks. A body comes before a pickup, and that before a shot.
pub fn entity_at(world: &World, point: Vec2) -> Option<EntityId> {
    [Layer::Body, Layer::Pickup, Layer::Shot].into_iter().find_map(|layer| {
        let (found, _) = world.nearest(point, PICK_MARGIN, &Filter { layer, ..Filter::default() });
        found
    })
}

impl Inspection {
    /// Inspects the entity `id`, unless it has gone.
    pub fn of(game: &Match, id: EntityId) -> Option<Self> {
        let world = &game.world;
        let entity = world.entity(id)?;
        let mut parts = vec![Part {
            def: entity.def,
            summary: entity_summary(world, id, entity),
            stats: stats(world, id, id.into(), entity.def, 1),
            state: state(game, id.into(), entity.extras().map(|extras| &extras.blackboard)),
        }];
        for &carried in world.carried(id) {
            let Some(attachment) = world.attachment(carried) else { continue };
            parts.push(Part {
                def: attachment.def,
                summary: attachment_summary(attachment, world.remaining(carried.into())),
                stats: stats(world, id, carried.into(), attachment.def, attachment.level()),
                state: state(game, carried.into(), Some(&attachment.blackboard)),
            });
        }
        if let Some(seat) = entity.seat().map(Handle::Seat)
            && let Some(bot) = world.def_of(seat)
        {
            parts.push(Part {
                def: bot,
                summary: "its bot".into(),
                stats: stats(world, id, seat, bot, 1),
                state: state(game, seat, None),
            });
        }
        Some(Self(parts))
    }
}

fn entity_summary(world: &World, id: EntityId, entity: &Entity) -> String {
    let mut phrases = Vec::new();
    let full = world.stat(entity, Stat::HP);
    if full > 0.0 {
        phrases.push(format!("{} of {} health", for_display(entity.hp()), for_display(full)));
    }
    if let Some(team) = entity.team() {
        phrases.push(format!("team {}", world.teams.name(team)));
    }
    if let Some(at) = world.position(id) {
        phrases.push(format!("at ({:.0}, {:.0})", at.x, at.y));
    }
    phrases.join(", ")
}

fn attachment_summary(attachment: &Attachment, remaining: Option<f64>) -> String {
    let mut phrases = vec![format!("level {}", attachment.level())];
    if let Some(seconds) = remaining {
        phrases.push(format!("{seconds:.1} s left"));
    }
    if attachment.seconds_to_ready() > 0.0 {
        phrases.push(format!("ready in {:.1} s", attachment.seconds_to_ready()));
    }
    phrases.join(", ")
}

/// The entries of `blackboard`, and then the state of the scripts of `who`.
fn state(game: &Match, who: Handle, blackboard: Option<&BTreeMap<Arc<str>, Data>>) -> Vec<(String, String)> {
    let entries = blackboard.into_iter().flatten();
    entries
        .map(|(name, data)| (name.to_string(), describe_data(&game.world, data)))
        .chain(game.describe_state(who))
        .collect()
}

/// The stats of `who` that are not at their defaults. It is `carrier` itself, or something that `carrier` has.
fn stats(world: &World, carrier: EntityId, who: Handle, def: DefId, level: u32) -> Vec<StatLine> {
    let attachment = if let Handle::Attachment(_) = who { Some(&world.content[def]) } else { None };
    let mut lines = Vec::new();
    for (stat, info) in (0..).map(Stat).zip(&world.content.stats) {
        let base = world.content[def].stats(level)[stat];
        let Some(value) = world.stat_of(who, stat) else { continue };
        if value == info.default && base == value {
            continue;
        }
        let mut modifiers = Vec::new();
        for (source, modified, modifier, count) in world.modifiers(carrier, attachment) {
            if modified == stat {
                modifiers.push(describe_modifier(modifier, count) + &world.content[source].id);
            }
        }
        lines.push(StatLine { name: info.name.clone(), base, value, modifiers });
    }
    lines
}

/// What `modifier` does when it counts `count` times, such as `+10% `. Each term ends with a space.
fn describe_modifier(modifier: &Modifier, count: u32) -> String {
    let mut terms = String::new();
    if modifier.flat != 0.0 {
        terms += &format!("{:+} ", for_display(modifier.flat * f64::from(count)));
    }
    if modifier.percent != 0.0 {
        terms += &format!("{:+}% ", for_display(modifier.percent * f64::from(count)));
    }
    if modifier.times != 1.0 {
        terms += &format!("×{} ", for_display(modifier.times.powi(count as i32)));
    }
    terms
}

fn describe_data(world: &World, data: &Data) -> String {
    match data {
        Data::Nil => "nil".into(),
        Data::Bool(value) => value.to_string(),
        Data::Number(value) => for_display(*value).to_string(),
        Data::Text(text) => text.to_string(),
        Data::Vector(point) => format!("({:.1}, {:.1})", point.x, point.y),
        Data::Handle(who) => world.def_of(*who).map_or("gone".into(), |def| world.content[def].id.to_string()),
        Data::Table(entries) => format!("a table of {}", entries.len()),
    }
}
