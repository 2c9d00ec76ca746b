//! Portals, ladders and jump pads: which a map has, and taking bodies and shots through them.

use crate::{Args, Cue, Dash, EntityId, Error, Handler, Hooks, World};
use defs::{Barrier, Layer, LinkDef, MapDef, Stat, limits};
use space::Vec2;
use std::{collections::BTreeMap, sync::Arc};

/// What scripts have done to a map's links, by name. `None` takes one away.
pub(crate) type LinkEdits = BTreeMap<Arc<str>, Option<LinkDef>>;

/// The links of the map being played.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Links {
    now: Arc<BTreeMap<Arc<str>, LinkDef>>,
    edits: Arc<LinkEdits>,
}

impl Links {
    /// Those of `map` as its author made them.
    pub fn of(map: &MapDef) -> Self {
        let now = map.links.iter().map(|(name, link)| (name.as_str().into(), link.clone())).collect();
        Self { now: Arc::new(now), edits: Arc::default() }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Arc<str>, &LinkDef)> {
        self.now.iter()
    }

    pub fn get(&self, name: &str) -> Option<&LinkDef> {
        self.now.get(name)
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.now.is_empty()
    }

    pub fn edits(&self) -> &Arc<LinkEdits> {
        &self.edits
    }

    /// Makes, changes or takes away a link of `map`.
    pub fn set(&mut self, map: &MapDef, name: &Arc<str>, link: Option<LinkDef>) -> Result<(), Error> {
        if let Some((_, why)) = link.as_ref().and_then(|link| link.fault(map.extent())) {
            return Err(Error::Invalid(why));
        }
        if link.is_some() && !self.now.contains_key(name) {
            Error::check_room(self.now.len(), limits::LINKS, "links")?;
        }
        let edits = Arc::make_mut(&mut self.edits);
        if link.as_ref() == map.links.get(&**name) {
            edits.remove(name);
        } else {
            edits.insert(name.clone(), link.clone());
        }
        let now = Arc::make_mut(&mut self.now);
        match link {
            Some(link) => now.insert(name.clone(), link),
            None => now.remove(name),
        };
        Ok(())
    }
}

impl World {
    /// Makes or changes the link called `name`, or with `None` takes it away. Returns how much work that was.
    pub fn set_link(&mut self, name: &Arc<str>, link: Option<LinkDef>) -> Result<usize, Error> {
        let is_new_exception = self.map.set_link(name, link)?;
        let mut work = self.map.links().count() * self.map.terrain_numbers().len();
        if is_new_exception {
            work += self.entities.len();
            for id in self.entities.iter().map(|(id, _)| id).collect::<Vec<_>>() {
                self.sync_entity(id);
            }
        }
        Ok(work)
    }

    /// Sends a body through the link of its terrain that has this index, to come out at `exit`.
    pub(crate) fn cross(&mut self, id: EntityId, link: usize, exit: Vec2) {
        let Some(at) = self.position(id) else { return };
        let name = self.map.terrain(self.terrain_of(Some(id))).link_name(link).clone();
        let seconds = self.map.link(&name).map_or(0.0, |link| link.seconds);
        if seconds > 0.0 {
            self.face(id, exit - at);
            self.set_dash(id, Some(Dash { is_airborne: true, ..Dash::new(exit - at, defs::widen(seconds)) }));
        } else {
            self.layers[Layer::Body as usize].place(id.slot(), exit);
            self.cues.push(Cue::Jump { id });
        }
        self.navigation.crossings.push((id, name));
    }

    /// Sends a body that is steered or dashing through the first link that it has stepped onto since it was at `from`.
    pub(crate) fn cross_if_stepped_on(&mut self, id: EntityId, from: Vec2) {
        let (Some(entity), Some(to)) = (self.entities.get(id), self.position(id)) else { return };
        let heeds_walls = entity.spec(&self.content).walls != Barrier::Ignore;
        let radius = if heeds_walls { self.stat_f32(entity, Stat::RADIUS) } else { 0.0 };
        let (routes, planner) = self.ground(Some(id));
        let tiles = self.map.tiles();
        // The middle of a wide body may not be able to get onto a tile beside a wall.
        let entered = self.map.terrain(entity.terrain).links_entered(tiles, [from, to], radius.max(tiles.side() / 2.0));
        let usable = entered
            .filter_map(|(link, along)| Some((link, along, planner.link_end(routes, routes.links[link].to, radius)?)));
        if let Some((link, _, exit)) = usable.min_by(|a, b| a.1.total_cmp(&b.1)) {
            self.cross(id, link, exit);
        }
    }

    /// Sends each chaser that stands at a link through it, if its flow field leads that way.
    pub(crate) fn cross_chasers(&mut self) {
        let bodies = self.layer(Layer::Body);
        let mut crossing = BTreeMap::new();
        for number in self.map.terrain_numbers().filter(|&number| self.navigation.has_field_on(number)) {
            let terrain = self.map.for_routes(number);
            for (index, link) in terrain.links.iter().enumerate().filter(|(_, link)| terrain.is_link_open(link)) {
                let centre = terrain.tiles.centre(link.from);
                let half = terrain.tiles.side() / 2.0;
                bodies.each_in_box(centre - half, centre + half, |found| {
                    let traits = bodies.traits(found.id);
                    let field =
                        self.navigation.field_for(&traits, terrain.tiles).filter(|_| traits.ground == Some(number));
                    if let Some(exit) = field.and_then(|field| field.exit_by(link, found.at))
                        && terrain.tiles.fits(exit, found.radius)
                    {
                        // Of two links between the same tiles, it takes the cheaper.
                        let best = crossing.entry(found.id).or_insert((index, exit));
                        if link.cost < terrain.links[best.0].cost {
                            *best = (index, exit);
                        }
                    }
                });
            }
        }
        for (slot, (link, exit)) in crossing {
            if let Some((id, _)) = self.entities.in_slot(slot) {
                self.cross(id, link, exit);
            }
        }
    }

    /// If a shot's move enters a link that lets shots through, notes that. Returns how far along the move it is, and
    /// where the shot comes out.
    pub(crate) fn cross_in_flight(&mut self, id: EntityId, from: Vec2, to: Vec2) -> Option<(f32, Vec2)> {
        let number = self.terrain_of(Some(id));
        let terrain = self.map.terrain(number);
        let tiles = self.map.tiles();
        let entered = terrain.links_entered(tiles, [from, to], tiles.side() / 2.0);
        let usable = entered.filter(|&(link, _)| self.map.link(terrain.link_name(link)).is_some_and(|link| link.shots));
        let (link, along) = usable.min_by(|a, b| a.1.total_cmp(&b.1))?;
        self.cues.push(Cue::Jump { id });
        self.navigation.crossings.push((id, terrain.link_name(link).clone()));
        Some((along, tiles.centre(self.map.for_routes(number).links[link].to)))
    }

    /// Tells the scripts of all that has gone into a link in this tick.
    pub(crate) fn announce_crossings(&mut self, hooks: &dyn Hooks) {
        for (id, name) in std::mem::take(&mut self.navigation.crossings) {
            if self.entities.get(id).is_some() {
                self.broadcast(hooks, Handler::AnyCrossed, &mut Args::Crossing(id, &name));
            }
        }
    }
}
