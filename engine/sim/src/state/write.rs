//! From a world to its records.
//!
//! Each function takes its live type apart with no `..`, so a new field does not compile until it is either written
//! here or marked as derived with `_`.

use super::{
    AttachmentState, Chase, EntityState, ExtrasState, FieldState, HitState, Lookups, ModifierState, Name, PathRecord,
    SeatState, WorldState,
};
use crate::{
    Attachment, AttachmentId, Entity, EntityId, Extras, Hit, RecordedInput, Seat, Tally, World,
    death::Death,
    entity::{Bases, Life, rehit_timer_counts},
    navigation::PathState,
};
use defs::{DefId, Modifier, Stat};
use std::collections::BTreeMap;

impl World {
    /// The world as plain data. It must be between two steps.
    pub fn state(&self) -> (WorldState, Lookups) {
        let Self {
            content,
            setup: _,
            tick,
            root,
            outcome,
            metrics,
            cues: _,
            simd: _,
            map,
            seats,
            teams,
            navigation,
            entities,
            attachments,
            layers,
            defs,
            index,
            timers,
            random,
            shoves,
            deaths: _,
            travel,
            ambient,
            explored,
            is_mid_tick: _,
        } = self;
        let tallies = content.defs().map(|(id, def)| (&def.id, defs.counts(id).tally));
        let rosters = teams.rosters().filter(|(_, bodies)| !bodies.is_empty());
        let mut flow_fields = BTreeMap::new();
        for (tag, goal) in navigation.tags().filter(|(_, goal)| !goal.fields.is_empty()) {
            let fields = goal
                .fields
                .iter()
                .map(|&(terrain, ref field)| FieldState { terrain, field: field.state(map.for_routes(terrain)) });
            flow_fields.insert(tag.clone(), fields.collect());
        }
        let state = WorldState {
            tick: *tick,
            outcome: outcome.clone(),
            entities: entities.iter().map(|(id, entity)| self.entity_state(id, entity)).collect(),
            attachments: attachments.iter().map(|(id, attachment)| self.attachment_state(id, attachment)).collect(),
            seats: seats.iter().map(|seat| self.seat_state(seat)).collect(),
            offers_made: seats.offers_made(),
            metrics: metrics.clone(),
            tallies: tallies.filter(|(_, tally)| *tally != Tally::default()).map(|(id, it)| (id.clone(), it)).collect(),
            random: random.clone(),
            timers: timers.state(),
            map: map.state(),
            travel: travel.clone(),
            ambient: ambient.map(|colour| colour.0),
            explored: explored.clone(),
            shoves: shoves.clone(),
            fatal_hits: self.pending_deaths().map(|death| self.hit_state(death)).collect(),
            stuck: navigation.stuck,
            longest_wait: navigation.budget.longest_wait(),
            jams: navigation.jams.iter().map(|(&id, &jam)| (id, jam)).collect(),
            root: *root,
            free_entity_ids: entities.free_ids(),
            free_attachment_ids: attachments.free_ids(),
            rosters: rosters
                .map(|(team, bodies)| (teams.name(team).clone(), bodies.iter().map(|id| id.slot()).collect()))
                .collect(),
            index: index.state(|who| self.def_of(who).is_some()),
            crowds: layers.each_ref().map(|crowd| crowd.layout()),
            fields: flow_fields,
        };
        let lookups = Lookups {
            teams: teams.rosters().map(|(team, _)| teams.name(team).clone()).collect(),
            chased_tags: navigation.tags().map(|(tag, goal)| (tag.clone(), goal.points.clone())).collect(),
        };
        (state, lookups)
    }

    fn entity_state(&self, id: EntityId, entity: &Entity) -> EntityState {
        let Entity {
            def,
            health,
            owner,
            weapon,
            born,
            target,
            facing,
            layer,
            team,
            life,
            terrain: _,
            expires,
            speed_gained,
            touches,
            ref rehit_timers,
            ref bases,
            ref extras,
        } = *entity;
        EntityState {
            id,
            def: self.def_name(def),
            position: self.layer(layer).position(id.slot()),
            facing,
            hp: health.sum,
            born,
            hp_rounding: health.rounding,
            dying: matches!(life, Life::Dying(_)),
            team: team.map(|team| self.teams.name(team).clone()),
            owner,
            weapon,
            target,
            expires,
            speed_gained,
            touches,
            // When the timers that have run out are dropped depends on the list's capacity, so they are left out.
            rehit_timers: rehit_timers
                .iter()
                .copied()
                .filter(|&(_, until)| rehit_timer_counts(until, self.tick))
                .collect(),
            bases: self.bases_state(bases),
            extras: extras.as_ref().map(|extras| Box::new(self.extras_state(extras))),
        }
    }

    fn extras_state(&self, extras: &Extras) -> ExtrasState {
        let Extras {
            heading,
            ref blackboard,
            look,
            tint,
            ref look_changes,
            ref playing,
            visibility,
            busy_until,
            dash,
            seat: _,
            ref chase,
            move_goal,
            ref path,
            ref attachments,
            stats: _,
            cannot_move: _,
            cannot_cast: _,
        } = *extras;
        let path_record = |&PathState { ref follower, last, terrain }: &PathState| {
            Box::new(PathRecord { follower: follower.state(), last, terrain })
        };
        ExtrasState {
            heading,
            blackboard: blackboard.clone(),
            attachments: attachments.clone(),
            look: look.map(|def| self.def_name(def)),
            tint: tint.map(|colour| colour.0),
            look_changes: look_changes.clone(),
            playing: playing.clone(),
            visibility,
            busy_until,
            dash,
            chase: match chase {
                None => Chase::AsDefined,
                Some(None) => Chase::Nothing,
                Some(Some(tag)) => Chase::Tag(tag.clone()),
            },
            move_goal,
            path: path.as_deref().map(path_record),
        }
    }

    fn attachment_state(&self, id: AttachmentId, attachment: &Attachment) -> AttachmentState {
        let Attachment {
            def,
            carrier,
            giver,
            born,
            remaining,
            cooling,
            winding,
            ref blackboard,
            level,
            ref bases,
            stats: _,
            ref modifiers,
            ref made,
            began_mid_tick,
            held,
            leaving: _,
        } = *attachment;
        let modifier_state = |(&stat, &Modifier { flat, percent, times, ref of }): (&Stat, &Modifier)| {
            (self.stat_name(stat), ModifierState { flat, percent, times, of: of.clone() })
        };
        AttachmentState {
            id,
            def: self.def_name(def),
            carrier,
            level,
            born,
            cooling,
            action_changed: held != self.is_action_held(id),
            began_mid_tick,
            winding,
            remaining,
            giver,
            blackboard: blackboard.clone(),
            bases: self.bases_state(bases),
            modifiers: modifiers.iter().map(modifier_state).collect(),
            made: made.iter().copied().filter(|&entity| self.entities.get(entity).is_some()).collect(),
        }
    }

    fn seat_state(&self, seat: &Seat) -> SeatState {
        let Seat { character, bot, input, saved, offers, entity, held_before } = seat;
        SeatState {
            character: character.map(|def| self.def_name(def)),
            bot: bot.map(|def| self.def_name(def)),
            entity: *entity,
            input: RecordedInput::new(input, &self.content),
            held_before: held_before.iter().map(|&action| self.def_name(action)).collect(),
            offers: offers.clone(),
            saved: saved.clone(),
        }
    }

    fn hit_state(&self, death: &Death) -> HitState {
        let Death { hit: Hit { amount, victim, source, attacker, weapon, direction, cause }, told, removed } = *death;
        let cause = cause.map(|def| self.def_name(def));
        HitState { amount, victim, source, attacker, weapon, direction, cause, told, removed }
    }

    fn bases_state(&self, bases: &Bases) -> BTreeMap<Name, f64> {
        bases.iter().map(|&(stat, base)| (self.stat_name(stat), base)).collect()
    }

    fn def_name(&self, def: DefId) -> Name {
        self.content[def].id.clone()
    }

    fn stat_name(&self, stat: Stat) -> Name {
        self.content.stats[stat.0 as usize].name.clone()
    }
}
