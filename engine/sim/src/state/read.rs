//! From records to a world. They are outside input, so everything that the step relies on is checked here.

use super::{AttachmentState, Chase, EntityState, ExtrasState, HitState, Lookups, Name, SeatState, WorldState};
use crate::{
    Attachment, Blackboard, Data, Destination, Entity, Error, Extras, Handle, Hit, Hooks, MAX_ENTITIES, Map, Seat,
    Seats, Setup, World,
    attachment::MAX_CARRIED,
    damage::LARGEST_HIT,
    death::Death,
    entity::{Bases, Life},
    health::Health,
    index::Index,
    navigation::PathState,
    seat::MAX_SEATS,
    setup::find,
    slots::SlotMap,
    timer::Timers,
};
use defs::{BotDef, Colour, Content, DefId, EntityDef, Layer, Modifier, Stat};
use space::{
    Crowd, FARTHEST, Goal, Vec2,
    nav::{FlowField, Follower, PlanningBudget},
};
use std::{collections::BTreeMap, sync::Arc};

/// The most that the tick or any other counter may have reached. It is over a year of play, and far from overflow.
const HIGHEST_COUNT: u32 = 1 << 31;

/// No place, offset or direction that scripts can give is longer than this.
const LONGEST_VECTOR: f32 = 8.0 * FARTHEST;

/// No health, speed or modifier can come to this.
const LARGEST_NUMBER: f64 = 1e15;

/// The place among the deaths of a dying entity whose fatal hit has not been read yet.
const UNPLACED: u32 = u32::MAX;

impl World {
    /// The inverse of [`World::state`], for the `content` and `setup` that the world had. It runs no script.
    pub fn restore(
        content: Arc<Content>,
        setup: Arc<Setup>,
        state: &WorldState,
        lookups: &Lookups,
        hooks: &dyn Hooks,
    ) -> Result<Self, Error> {
        let mode = setup.resolve(&content)?.mode;
        let counters = [state.tick, state.offers_made, state.stuck.recoveries, state.stuck.teleports];
        Error::ensure(counters.iter().all(|&count| count < HIGHEST_COUNT), "a counter is out of range")?;
        Error::ensure(state.metrics.values().all(|metric| metric.is_finite()), "a metric is not finite")?;

        let map = Map::restore(&content, &state.map)?;
        let mut world = Self::empty(content, setup, map);
        world.tick = state.tick;
        world.root = state.root;
        world.outcome = state.outcome.clone();
        world.metrics = state.metrics.clone();
        world.ambient = state.ambient.map(Colour);
        world.explored = state.explored.clone();
        world.random = state.random.clone();
        world.timers = Timers::restore(&state.timers)?;
        for name in &lookups.teams {
            world.teams.find_or_add(name)?;
        }

        world.restore_entities(state, mode)?;
        world.restore_attachments(state)?;
        let attachments: Vec<_> = world.attachments().map(|(id, _)| id).collect();
        world.index = Index::restore(&state.index, |who| world.def_of(who).is_some(), &attachments);
        world.restore_seats(state)?;
        world.restore_rosters(state)?;
        world.restore_navigation(state, lookups)?;
        world.index_definitions(hooks)?;
        world.restore_pending_work(state)?;
        world.derive_the_rest(state)?;
        Ok(world)
    }

    fn restore_entities(&mut self, state: &WorldState, mode: DefId) -> Result<(), Error> {
        check_count(state.entities.len() + state.free_entity_ids.len(), MAX_ENTITIES, "entities")?;
        let mut entities = Vec::with_capacity(state.entities.len());
        for record in &state.entities {
            let entity = self.read_entity(record, mode);
            entities.push((record.id, entity.map_err(|error| error.within(format_args!("entity {:?}", record.id)))?));
        }
        self.entities = SlotMap::from_parts(entities, &state.free_entity_ids)?;
        Error::ensure(self.entities.get(self.root).is_some(), "the match's own entity is missing")
    }

    fn read_entity(&self, record: &EntityState, mode: DefId) -> Result<Entity, Error> {
        let def =
            if record.id == self.root { mode } else { find::<EntityDef>(&self.content, &record.def, "an entity")? };
        Error::ensure(record.born <= self.tick, "it appeared in the future")?;
        Error::ensure((0.5..2.0).contains(&record.facing.length()), "it faces no direction")?;
        Error::ensure(record.rehit_timers.is_sorted_by(|a, b| a.0 < b.0), "its `rehit` timers are out of order")?;
        let times = record.rehit_timers.iter().map(|&(_, until)| until);
        for number in times.chain([record.hp_rounding.remainder, record.hp_rounding.error]) {
            check_number(number)?;
        }
        let team = |name: &Name| self.teams.find(name).ok_or_else(|| Error::Not(name.to_string(), "a team"));
        Ok(Entity {
            health: Health { sum: check_number(record.hp)?, rounding: record.hp_rounding },
            owner: record.owner,
            weapon: record.weapon,
            target: record.target,
            facing: record.facing,
            team: record.team.as_ref().map(team).transpose()?,
            // Its fatal hit gives it its place.
            life: if record.dying { Life::Dying(UNPLACED) } else { Life::Alive },
            expires: record.expires,
            speed_gained: check_number(record.speed_gained.into())? as f32,
            touches: record.touches,
            rehit_timers: record.rehit_timers.iter().copied().collect(),
            bases: self.read_bases(&record.bases)?,
            extras: record.extras.as_ref().map(|extras| self.read_extras(extras).map(Box::new)).transpose()?,
            ..Entity::new(&self.content, def, record.born)
        })
    }

    fn read_extras(&self, record: &ExtrasState) -> Result<Extras, Error> {
        check_count(record.attachments.len(), MAX_CARRIED, "attachments on one entity")?;
        if let Some(dash) = record.dash {
            check_vector(dash.step)?;
        }
        if let Some(move_goal) = record.move_goal {
            check_number(move_goal.within.into())?;
            if let Destination::Point(point) = move_goal.to {
                check_vector(point)?;
            }
        }
        let mut path = None;
        if let Some(record) = &record.path {
            Error::ensure(record.last.is_none_or(|(goal, _)| goal.is_finite()), "its last goal is not finite")?;
            let follower = Follower::restore(&record.follower)?;
            path = Some(Box::new(PathState { follower, last: record.last, terrain: record.terrain }));
        }
        Ok(Extras {
            heading: check_vector(record.heading)?,
            blackboard: read_blackboard(&record.blackboard)?,
            look: self.read_optional_def(&record.look)?,
            tint: record.tint.map(Colour),
            look_changes: {
                let is_sound = record.look_changes.as_ref().is_none_or(|changes| changes.fault().is_none());
                Error::ensure(is_sound, "a light or a line is out of range")?;
                record.look_changes.clone()
            },
            playing: record.playing.clone(),
            visibility: record.visibility,
            busy_until: check_number(record.busy_until)?,
            dash: record.dash,
            chase: match &record.chase {
                Chase::AsDefined => None,
                Chase::Nothing => Some(None),
                Chase::Tag(tag) => Some(Some(tag.clone())),
            },
            move_goal: record.move_goal,
            path,
            attachments: record.attachments.clone(),
            ..Extras::default()
        })
    }

    fn restore_attachments(&mut self, state: &WorldState) -> Result<(), Error> {
        check_count(state.attachments.len() + state.free_attachment_ids.len(), MAX_ENTITIES, "attachments")?;
        let mut attachments = Vec::with_capacity(state.attachments.len());
        for record in &state.attachments {
            let place = |error: Error| error.within(format_args!("attachment {:?}", record.id));
            attachments.push((record.id, self.read_attachment(record).map_err(place)?));
        }
        self.attachments = SlotMap::from_parts(attachments, &state.free_attachment_ids)?;
        // Each is among what its carrier lists, so if the counts agree, the carriers list nothing else.
        let listed: usize = self.entities.iter().map(|(id, _)| self.carried(id).len()).sum();
        Error::ensure(listed == self.attachments.len(), "an entity lists an attachment that it does not carry")
    }

    fn read_attachment(&self, record: &AttachmentState) -> Result<Attachment, Error> {
        let def = self.read_def(&record.def)?;
        self.check_carriable(record.carrier, def)?;
        Error::ensure(self.carried(record.carrier).contains(&record.id), "its carrier does not list it")?;
        Error::ensure(record.born <= self.tick, "it was given in the future")?;
        Error::ensure((1..=self.content[def].levels.len() as u32).contains(&record.level), "it has no such level")?;
        Error::ensure(record.cooling.is_finite() && record.cooling >= -1.0, "its cooldown is out of range")?;
        let mut modifiers = BTreeMap::new();
        for (stat, modifier) in &record.modifiers {
            let modifier = Modifier {
                flat: check_number(modifier.flat)?,
                percent: check_number(modifier.percent)?,
                times: check_number(modifier.times)?,
                of: modifier.of.clone(),
            };
            modifiers.insert(self.read_stat(stat)?, modifier);
        }
        Ok(Attachment {
            giver: record.giver,
            remaining: record.remaining.map(check_number).transpose()?,
            cooling: record.cooling,
            began_mid_tick: record.began_mid_tick,
            winding: record.winding,
            blackboard: read_blackboard(&record.blackboard)?,
            bases: self.read_bases(&record.bases)?,
            modifiers,
            made: record.made.clone(),
            ..Attachment::new(&self.content, def, record.level, record.carrier, record.born)
        })
    }

    fn restore_seats(&mut self, state: &WorldState) -> Result<(), Error> {
        check_count(state.seats.len(), MAX_SEATS, "seats")?;
        Error::ensure(state.seats.len() >= self.setup.seats.len(), "a seat of the setup is missing")?;
        let mut seats = Vec::new();
        for (index, record) in (0..).zip(&state.seats) {
            seats
                .push(self.read_seat(index, record).map_err(|error| error.within(format_args!("seat {}", index + 1)))?);
        }
        self.seats = Seats::from_parts(seats, state.offers_made);
        Ok(())
    }

    fn read_seat(&mut self, index: u32, record: &SeatState) -> Result<Seat, Error> {
        if let Some(id) = record.entity {
            let was_free = self.extras_mut(id).is_some_and(|extras| extras.seat.replace(index).is_none());
            Error::ensure(was_free, "its entity is missing, or is another seat's")?;
        }
        Error::ensure(record.offers.is_sorted_by(|a, b| a.number < b.number), "its offers are out of order")?;
        for offer in &record.offers {
            Error::ensure(!offer.options.is_empty(), "an offer has no options")?;
            offer.options.iter().try_for_each(check_data)?;
        }
        let profile = self.setup.seats.get(index as usize).map(|seat| seat.profile.clone());
        let input = record.input.to_input(&self.content);
        let points = [Some(input.movement), input.destination, input.aim];
        Error::ensure(points.into_iter().flatten().all(Vec2::is_finite), "its input is not finite")?;
        Ok(Seat {
            character: self.read_optional_def(&record.character)?,
            bot: record.bot.as_ref().map(|id| find::<BotDef>(&self.content, id, "a bot")).transpose()?,
            input,
            saved: record.saved.clone().restore(profile.unwrap_or_default())?,
            offers: record.offers.clone(),
            entity: record.entity,
            held_before: record.held_before.iter().map(|id| self.read_def(id)).collect::<Result<_, _>>()?,
        })
    }

    fn restore_rosters(&mut self, state: &WorldState) -> Result<(), Error> {
        let on_a_team = self.entities.iter().filter(|(_, entity)| entity.layer == Layer::Body && entity.team.is_some());
        let mut unlisted: BTreeMap<u32, _> = on_a_team.map(|(id, body)| (id.slot(), (id, body.team))).collect();
        for slot in state.rosters.values().flatten() {
            let (id, team) = unlisted.remove(slot).ok_or(Error::Invalid("a team lists a body that it lacks".into()))?;
            self.teams.transfer(id, None, team);
        }
        Error::ensure(unlisted.is_empty(), "a team does not list all its bodies")
    }

    fn restore_navigation(&mut self, state: &WorldState, lookups: &Lookups) -> Result<(), Error> {
        self.navigation.stuck = state.stuck;
        self.navigation.budget = PlanningBudget::spent(state.longest_wait);
        self.navigation.jams = state.jams.iter().copied().collect();
        for (tag, points) in &lookups.chased_tags {
            Error::ensure(points.iter().all(|point| point.is_finite()), "a chased place is not finite")?;
            self.track_tag(tag, Goal { points: points.clone(), fields: Vec::new() })?;
        }
        for (tag, fields) in &state.fields {
            let goal = self.navigation.goal_for(tag).ok_or_else(|| Error::Not(tag.to_string(), "a chased tag"))?;
            for record in fields {
                Error::ensure(self.map.terrain_numbers().contains(&record.terrain), "a flow field has no terrain")?;
                let field = FlowField::restore(&record.field, self.map.for_routes(record.terrain))?;
                self.navigation.add_field(goal, record.terrain, field)?;
            }
        }
        Ok(())
    }

    fn restore_pending_work(&mut self, state: &WorldState) -> Result<(), Error> {
        if let Some(at) = state.travel.pending.as_ref().and_then(|(_, change)| change.at) {
            check_vector(at)?;
        }
        self.travel = state.travel.clone();
        for &(id, offset) in &state.shoves {
            let is_body = self.entities.get(id).is_none_or(|entity| entity.layer == Layer::Body);
            Error::ensure(is_body, "something that is no body is shoved")?;
            self.shoves.push((id, check_vector(offset)?));
        }
        for record in &state.fatal_hits {
            let HitState { amount, victim, source, attacker, weapon, direction, ref cause, told, removed } = *record;
            Error::ensure(amount.abs() <= LARGEST_HIT && direction.is_finite(), "a hit is out of range")?;
            let cause = self.read_optional_def(cause)?;
            if self.is_dying(victim) {
                let hit = Hit { amount, victim, source, attacker, weapon, direction, cause };
                self.begin_death(Death { hit, told, removed });
            }
        }
        let all_placed = self.entities.iter().all(|(_, entity)| entity.life != Life::Dying(UNPLACED));
        Error::ensure(all_placed, "an entity is dying of no hit")?;
        for (id, &tally) in &state.tallies {
            Error::ensure(tally.damage.is_finite(), "a tally is not finite")?;
            self.defs.counts_mut(self.read_def(id)?).tally = tally;
        }
        Ok(())
    }

    /// Works out all that the records leave out: stats, counts, expiries, indexes and the crowds.
    fn derive_the_rest(&mut self, state: &WorldState) -> Result<(), Error> {
        for record in &state.attachments {
            let stats = self.compute_attachment_stats(record.id).expect("it has been restored");
            let held = self.is_action_held(record.id) != record.action_changed;
            let attachment = self.attachments.get_mut(record.id).expect("as above");
            attachment.stats = stats;
            attachment.held = held;
            self.defs.counts_mut(attachment.def).living += 1;
        }
        let mut members: [Vec<_>; 3] = Default::default();
        for record in &state.entities {
            let id = record.id;
            let def = self.def_of(Handle::Entity(id)).expect("it has been restored");
            self.defs.counts_mut(def).living += u32::from(!record.dying);
            if let Some(tick) = record.expires {
                self.timers.add_expiry(tick, id);
            }
            if record.extras.is_some() {
                self.index.add_with_extras(id);
            }
            self.cache_entity_stats(id);
            let (layer, traits) = self.index_entity(id);
            members[layer as usize].push((id.slot(), record.position, traits));
        }
        for ((crowd, layout), members) in self.layers.iter_mut().zip(&state.crowds).zip(&mut members) {
            members.sort_by_key(|&(slot, ..)| slot);
            *crowd = Crowd::restore(layout, members)?;
        }
        Ok(())
    }

    fn read_bases(&self, bases: &BTreeMap<Name, f64>) -> Result<Bases, Error> {
        let base =
            |(name, &value): (&Name, &f64)| self.read_stat(name).map(|stat| (stat, self.clamp_stat(stat, value)));
        bases.iter().map(base).collect()
    }

    fn read_stat(&self, name: &str) -> Result<Stat, Error> {
        self.content.stat(name).ok_or_else(|| Error::Not(name.into(), "a stat"))
    }

    fn read_def(&self, id: &str) -> Result<DefId, Error> {
        self.content.find(id).ok_or_else(|| Error::Not(id.into(), "defined"))
    }

    fn read_optional_def(&self, id: &Option<Name>) -> Result<Option<DefId>, Error> {
        id.as_ref().map(|id| self.read_def(id)).transpose()
    }
}

fn read_blackboard(blackboard: &Blackboard) -> Result<Blackboard, Error> {
    blackboard.values().try_for_each(check_data)?;
    Ok(blackboard.clone())
}

fn check_data(data: &Data) -> Result<(), Error> {
    data.check_plain().map_err(Error::Invalid)
}

fn check_count(count: usize, limit: usize, what: &str) -> Result<(), Error> {
    if count > limit {
        return Err(Error::Invalid(format!("it has more than the limit of {limit} {what}")));
    }
    Ok(())
}

fn check_number(number: f64) -> Result<f64, Error> {
    Error::ensure(number.abs() <= LARGEST_NUMBER, "a number is out of range")?;
    Ok(number)
}

fn check_vector(vector: Vec2) -> Result<Vec2, Error> {
    Error::ensure(vector.abs().cmple(Vec2::splat(LONGEST_VECTOR)).all(), "a vector is out of range")?;
    Ok(vector)
}
