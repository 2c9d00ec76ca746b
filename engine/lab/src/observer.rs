//! What can be learnt of any match from outside, with no help from its rules.

use defs::{DefId, Spec};
use serde::{Deserialize, Serialize};
use sim::{Cue, Data, Offer, World};
use std::collections::{BTreeMap, BTreeSet};

/// All that was seen of one match.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Observations {
    /// The first body of each seat that had one.
    pub players: Vec<PlayerRecord>,
    /// The deaths of bodies that seats controlled, in order.
    pub deaths: Vec<Death>,
    /// Damage dealt, by the id of what dealt it.
    pub damage: BTreeMap<String, f64>,
    /// Deaths of anything, by the id of what caused them.
    pub kills: BTreeMap<String, u32>,
    /// Uses of each weapon and ability.
    pub casts: BTreeMap<String, u32>,
    /// How often each option was picked, by the kind of offer and then by the option's label.
    pub picks: BTreeMap<String, BTreeMap<String, Picked>>,
    /// The maps that it was played on, in the order in which it first reached them.
    #[serde(default)]
    pub maps: Vec<MapRecord>,
}

/// The time that a match spent on one map.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MapRecord {
    pub map: String,
    pub visits: u32,
    pub seconds: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlayerRecord {
    pub seat: u32,
    pub character: String,
    pub team: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Death {
    pub seat: u32,
    pub character: String,
    pub cause: Option<String>,
    pub seconds: f64,
    /// Where it died, to the nearest pixel.
    pub at: [i32; 2],
    /// The map that it died on, unless that is the one that the match began on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub map: Option<String>,
}

/// The number of offers that had an option, and the number in which it was the answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Picked {
    pub offered: u32,
    pub taken: u32,
}

impl Observations {
    /// When `player` first died.
    pub fn death_time(&self, player: &PlayerRecord) -> Option<f64> {
        self.deaths.iter().find(|death| death.seat == player.seat).map(|death| death.seconds)
    }
}

/// Watches a match step by step, and records what happens in it.
pub struct Observer {
    observed: Observations,
    /// For each seat, whether it has been recorded as a player yet.
    met: Vec<bool>,
    /// Casts by definition. An ability that a player holds starts at zero, so that it is reported even if never used.
    casts: Vec<Option<u32>>,
    /// The place of the current map in the list of maps, and the tick on which this visit began.
    visit: Option<(usize, u32)>,
}

impl Observer {
    pub fn new(world: &World) -> Self {
        let casts = vec![None; world.content.defs().len()];
        let mut observer = Self { observed: Observations::default(), met: Vec::new(), casts, visit: None };
        observer.watch(world);
        observer
    }

    /// Takes in the last step.
    pub fn watch(&mut self, world: &World) {
        if self.observed.players.len() < world.seats.len() {
            self.meet_players(world);
        }
        let id = |def: DefId| world.content[def].id.to_string();
        for cue in &world.cues {
            match *cue {
                Cue::Cast { def, .. } => *self.casts[def.0 as usize].get_or_insert(0) += 1,
                Cue::Answer { ref offer, option } => self.count_pick(world, offer, option as usize),
                Cue::Fall { seat, def, at, cause } => self.observed.deaths.push(Death {
                    seat,
                    character: id(def),
                    cause: cause.map(id),
                    seconds: world.time(),
                    at: at.round().as_ivec2().into(),
                    map: self.later_map(),
                }),
                Cue::MapStart { def } => self.begin_visit(world, id(def)),
                _ => {}
            }
        }
    }

    /// The current map, unless it is the one that the match began on.
    fn later_map(&self) -> Option<String> {
        let (place, _) = self.visit.filter(|&(place, _)| place > 0)?;
        Some(self.observed.maps[place].map.clone())
    }

    fn begin_visit(&mut self, world: &World, map: String) {
        self.end_visit(world);
        let maps = &mut self.observed.maps;
        let place = maps.iter().position(|record| record.map == map).unwrap_or(maps.len());
        if place == maps.len() {
            maps.push(MapRecord { map, visits: 0, seconds: 0.0 });
        }
        maps[place].visits += 1;
        self.visit = Some((place, world.tick));
    }

    fn end_visit(&mut self, world: &World) {
        if let Some((place, began)) = self.visit.take() {
            self.observed.maps[place].seconds += world.since(began);
        }
    }

    fn meet_players(&mut self, world: &World) {
        self.met.resize(world.seats.len(), false);
        for ((index, seat), met) in (0..).zip(world.seats.iter()).zip(&mut self.met) {
            if *met {
                continue;
            }
            let Some(id) = seat.entity() else { continue };
            let Some(body) = world.entity(id) else { continue };
            *met = true;
            self.observed.players.push(PlayerRecord {
                seat: index,
                character: world.content[body.def].id.to_string(),
                team: body.team().map(|team| world.teams.name(team).to_string()),
            });
            let carried = world.carried(id).iter().filter_map(|&id| world.attachment(id));
            for ability in carried.filter(|it| it.spec(&world.content).hint.is_some()) {
                self.casts[ability.def.0 as usize].get_or_insert(0);
            }
        }
    }

    fn count_pick(&mut self, world: &World, offer: &Offer, taken: usize) {
        let label = |at: usize| label(world, &offer.options[at]).unwrap_or_else(|| format!("option {}", at + 1));
        let picks = self.observed.picks.entry(offer.kind.to_string()).or_default();
        let offered: BTreeSet<_> = (0..offer.options.len()).map(label).collect();
        for option in offered {
            picks.entry(option).or_default().offered += 1;
        }
        picks.entry(label(taken)).or_default().taken += 1;
    }

    pub fn finish(mut self, world: &World) -> Observations {
        self.end_visit(world);
        for ((id, def), casts) in world.content.defs().zip(self.casts) {
            let tally = world.tally(id);
            if tally.damage > 0.0 {
                self.observed.damage.insert(def.id.to_string(), tally.damage.min(f64::MAX));
            }
            if tally.kills > 0 {
                self.observed.kills.insert(def.id.to_string(), tally.kills);
            }
            if let Some(casts) = casts {
                self.observed.casts.insert(def.id.to_string(), casts);
            }
        }
        self.observed
    }
}

/// A name for an option, whatever shape its rules gave it. A table is named by its one-word strings and then its ids,
/// as in `word pack:id`. Its numbers, prose and icons are left out, since they would split one choice into many.
fn label(world: &World, option: &Data) -> Option<String> {
    let content = &world.content;
    match option {
        Data::Text(text) => Some(text.to_string()),
        Data::Number(number) => Some(number.to_string()),
        Data::Bool(flag) => Some(flag.to_string()),
        Data::Handle(handle) => Some(content[world.def_of(*handle)?].id.to_string()),
        Data::Nil | Data::Vector(_) => None,
        Data::Table(fields) => {
            let named = fields.iter().filter(|(_, value)| matches!(value, Data::Text(_) | Data::Handle(_)));
            let mut words: Vec<_> = named.filter_map(|(_, value)| label(world, value)).collect();
            words.retain(|word| match content.find(word) {
                Some(def) => !matches!(content[def].spec, Spec::Sprite(_) | Spec::Sound(_) | Spec::Effect(_)),
                None => !word.is_empty() && word.chars().all(|letter| letter.is_alphanumeric() || letter == '_'),
            });
            words.sort_by_key(|word| word.contains(':'));
            words.dedup();
            (!words.is_empty()).then(|| words.join(" "))
        }
    }
}
