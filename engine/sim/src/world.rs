//! All the state of a match, and the ways to look things up in it.

use crate::{
    Attach, Attachment, AttachmentId, Cue, Entity, EntityId, Error, Extras, Handle, Hooks, Map, Navigation, SavedData,
    Seat, Seats, Setup, Spawn, Stream, Tally, Team, Teams,
    death::Deaths,
    def_table::{DefInfo, DefTable},
    index::Index,
    random::Generators,
    seconds,
    slots::SlotMap,
    timer::Timers,
    travel::Travel,
};
use defs::{AttachmentDef, Content, DefId, EntityDef, Layer, ModeDef};
use rand_pcg::Pcg32;
use space::{Crowd, Goal, Simd, Vec2};
use std::{collections::BTreeMap, sync::Arc};

/// The most entities that can live at once, and likewise attachments and timers.
pub const MAX_ENTITIES: usize = 250_000;

/// A match at one moment. A clone is a snapshot of all but the scripts' own state.
///
/// A new field is also written in `state`, whose code does not compile until it is.
#[derive(Clone)]
pub struct World {
    /// What it is made of.
    pub content: Arc<Content>,
    /// How it began.
    pub setup: Arc<Setup>,
    /// Ticks played. It stands still while the match is paused.
    pub tick: u32,
    /// The entity that stands for the match. It runs the mode's scripts, and carries the map.
    pub root: EntityId,
    /// How it ended.
    pub outcome: Option<Arc<str>>,
    /// Figures that the rules keep, for screens and the lab.
    pub metrics: BTreeMap<Arc<str>, f64>,
    /// What happened in the last step.
    pub cues: Vec<Cue>,
    /// The instructions to compute with. Results do not depend on them.
    pub simd: Simd,

    /// The ground that it is played on.
    pub map: Map,
    /// Whoever gives input.
    pub seats: Seats,
    /// The sides.
    pub teams: Teams,
    /// What chasers steer at, and how often bodies were stuck.
    pub navigation: Navigation,

    pub(crate) entities: SlotMap<Entity>,
    pub(crate) attachments: SlotMap<Attachment>,
    /// Where the entities are, by [`Layer`].
    pub(crate) layers: [Crowd; 3],
    pub(crate) defs: DefTable,
    pub(crate) index: Index,
    pub(crate) timers: Timers,
    pub(crate) random: Generators,
    /// The pushes that bodies will be given in the next movement phase.
    pub(crate) shoves: Vec<(EntityId, Vec2)>,
    pub(crate) deaths: Deaths,
    pub(crate) travel: Travel,
    /// The ambient light that a script has set, until the match moves to another map.
    pub ambient: Option<defs::Colour>,
    /// What each seat has seen of this map, by the seat's number.
    pub(crate) explored: BTreeMap<u32, crate::Explored>,
    /// Whether attachments have been counted down for a tick that has yet to end.
    pub(crate) is_mid_tick: bool,
}

impl World {
    /// Begins a match. The map's scripts start first, then the mode's, then those of the mode's attachments.
    pub fn new(content: Arc<Content>, setup: Setup, hooks: &dyn Hooks) -> Result<Self, Error> {
        let resolved = setup.resolve(&content)?;
        let rules: &ModeDef = content.get(resolved.mode).expect("the setup has checked it");
        let seats = setup.seats.iter().zip(resolved.characters).map(|(seat, character)| Seat {
            character,
            bot: rules.bot.filter(|_| seat.bot).map(|link| link.id),
            saved: SavedData::new(seat.profile.clone()),
            ..Seat::default()
        });
        let seats = Seats::from_parts(seats.collect(), 0);
        let mut world = Self::empty(content.clone(), Arc::new(setup), Map::new(&content, resolved.map));
        world.seats = seats;
        world.index_definitions(hooks)?;
        world.root = world.insert(resolved.mode, &Spawn::default())?;
        world.start_map(hooks)?;
        world.start(hooks, world.root)?;
        world.change_map(hooks);
        for def in rules.attachments() {
            world.attach(hooks, world.root, def, Attach::default())?;
        }
        Ok(world)
    }

    /// A world with no seats and no entities, not even its root.
    pub(crate) fn empty(content: Arc<Content>, setup: Arc<Setup>, map: Map) -> Self {
        Self {
            random: Generators::new(setup.seed),
            content,
            setup,
            tick: 0,
            root: EntityId::from_bits(1).expect("the first id that a slot map gives"),
            outcome: None,
            metrics: BTreeMap::new(),
            cues: Vec::new(),
            simd: Simd::best(),
            map,
            seats: Seats::default(),
            teams: Teams::default(),
            navigation: Navigation::default(),
            entities: SlotMap::default(),
            attachments: SlotMap::default(),
            layers: Default::default(),
            defs: DefTable::default(),
            index: Index::default(),
            timers: Timers::default(),
            shoves: Vec::new(),
            deaths: Deaths::default(),
            travel: Travel::default(),
            ambient: None,
            explored: BTreeMap::new(),
            is_mid_tick: false,
        }
    }

    /// Fills the table of definitions, and adds the teams and the chased tags that the content names.
    pub(crate) fn index_definitions(&mut self, hooks: &dyn Hooks) -> Result<(), Error> {
        let content = self.content.clone();
        let mut infos = Vec::with_capacity(content.defs().len());
        for (def, _) in content.defs() {
            let mut info = DefInfo { handlers: hooks.handlers(def), ..DefInfo::default() };
            if let Some(spec) = content.get::<EntityDef>(def) {
                if let Some(tag) = &spec.chase {
                    self.track_tag(tag, Goal::default())?;
                }
                info.team = spec.team.as_ref().map(|name| self.teams.find_or_add(name)).transpose()?;
            }
            if let Some(spec) = content.get::<AttachmentDef>(def) {
                info.automatic = spec.automatic;
                info.action = spec.action.map(|link| link.id);
            }
            infos.push(info);
        }
        self.defs.set_infos(infos);
        Ok(())
    }

    /// Seconds played.
    pub fn time(&self) -> f64 {
        seconds(self.tick)
    }

    /// Seconds since `tick`.
    pub fn since(&self, tick: u32) -> f64 {
        seconds(self.tick - tick)
    }

    /// The `Mode` being played.
    pub fn mode(&self) -> DefId {
        self.entities.get(self.root).expect("the match is never removed").def
    }

    /// The mode's own fields.
    pub fn rules(&self) -> &ModeDef {
        self.content.get(self.mode()).expect("the match is made from a mode")
    }

    /// Ends the match after this tick. The first outcome stands.
    pub fn finish(&mut self, outcome: &str) -> Result<(), Error> {
        if !self.rules().outcomes.iter().any(|known| known == outcome) {
            return Err(Error::Not(outcome.into(), "one of the mode's `outcomes`"));
        }
        self.outcome.get_or_insert_with(|| outcome.into());
        Ok(())
    }

    /// The generator behind `stream`.
    pub fn rng(&mut self, stream: Stream) -> &mut Pcg32 {
        self.random.get_mut(stream)
    }

    /// The entity that `id` names, if it is still here.
    #[inline]
    pub fn entity(&self, id: EntityId) -> Option<&Entity> {
        self.entities.get(id)
    }

    /// The same, to change.
    #[inline]
    pub fn entity_mut(&mut self, id: EntityId) -> Option<&mut Entity> {
        self.entities.get_mut(id)
    }

    /// The entity that a crowd's `slot` stands for.
    #[inline]
    pub fn in_slot(&self, slot: u32) -> Option<(EntityId, &Entity)> {
        self.entities.in_slot(slot)
    }

    /// Every entity, in order of slot.
    pub fn entities(&self) -> impl Iterator<Item = (EntityId, &Entity)> {
        self.entities.iter()
    }

    /// The extras of `id`, which is given some if it had none.
    pub fn extras_mut(&mut self, id: EntityId) -> Option<&mut Extras> {
        let entity = self.entities.get_mut(id)?;
        Some(entity.extras.get_or_insert_with(|| {
            self.index.add_with_extras(id);
            Box::default()
        }))
    }

    /// The attachment that `id` names, if it is still here.
    #[inline]
    pub fn attachment(&self, id: AttachmentId) -> Option<&Attachment> {
        self.attachments.get(id)
    }

    /// The same, to change.
    pub fn attachment_mut(&mut self, id: AttachmentId) -> Option<&mut Attachment> {
        self.attachments.get_mut(id)
    }

    /// Every attachment, in order of slot.
    pub fn attachments(&self) -> impl Iterator<Item = (AttachmentId, &Attachment)> {
        self.attachments.iter()
    }

    /// Every entity and then every attachment, with what it is made from.
    pub fn everything(&self) -> impl Iterator<Item = (Handle, DefId)> {
        let entities = self.entities.iter().map(|(id, entity)| (id.into(), entity.def));
        let attachments = self.attachments.iter().map(|(id, attachment)| (id.into(), attachment.def));
        entities.chain(attachments)
    }

    /// What `who` is made from, if it lives. A seat's definition is its bot.
    #[inline]
    pub fn def_of(&self, who: Handle) -> Option<DefId> {
        match who {
            Handle::Entity(id) => self.entities.get(id).map(|entity| entity.def),
            Handle::Attachment(id) => self.attachments.get(id).map(|attachment| attachment.def),
            Handle::Seat(seat) => self.seats.get(seat as usize)?.bot,
        }
    }

    /// The entity that `who` is, is carried by, or controls.
    pub fn body_of(&self, who: Handle) -> Option<EntityId> {
        match who {
            Handle::Entity(id) => self.entities.get(id).map(|_| id),
            Handle::Attachment(id) => self.attachments.get(id).map(|attachment| attachment.carrier),
            Handle::Seat(seat) => self.seats.get(seat as usize)?.entity(),
        }
    }

    /// The side of [`World::body_of`].
    pub fn team_of(&self, who: Handle) -> Option<Team> {
        self.entities.get(self.body_of(who)?)?.team
    }

    /// Whether `id` has `tag`, from its definition or from something that it carries.
    pub fn has_tag(&self, id: EntityId, tag: &str) -> bool {
        self.entities.get(id).is_some_and(|entity| self.content[entity.def].has_tag(tag))
            || self.carried_specs(id).any(|(_, spec)| spec.carrier_tags.iter().any(|given| given == tag))
    }

    /// How many entities or attachments of `def` live.
    pub fn count(&self, def: DefId) -> u32 {
        self.defs.counts(def).living
    }

    /// What the hits of `def` have come to.
    pub fn tally(&self, def: DefId) -> Tally {
        self.defs.counts(def).tally
    }

    /// The places of the entities of one layer, each named by its id's slot.
    #[inline]
    pub fn layer(&self, layer: Layer) -> &Crowd {
        &self.layers[layer as usize]
    }
}
