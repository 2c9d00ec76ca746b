//! The finished content: every definition, merged, checked and linked.

use crate::{Diagnostic, Place, kinds::*, pack::Scripts, request, stat::*, value::*};
use schemars::SchemaGenerator;
use serde::Deserialize;
use std::{
    collections::{BTreeMap, HashMap},
    marker::PhantomData,
    ops::Index,
    sync::Arc,
};

/// The place of a definition in one [`Content`]. It means nothing in another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DefId(pub u32);

/// An id in a RON field, checked to name a definition whose [`Spec`] holds a `T`.
#[derive(Debug)]
pub struct Link<T> {
    /// The definition that it names.
    pub id: DefId,
    kind: PhantomData<fn() -> T>,
}

impl<T> Clone for Link<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Link<T> {}

impl<'de, T: Family> Deserialize<'de> for Link<T> {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        request::resolve(from, request::LINK, const { &[T::NAME] })
            .map(|index| Self { id: DefId(index), kind: PhantomData })
    }
}

/// A loaded pack.
#[derive(Clone, Debug)]
pub struct PackInfo {
    /// The first half of its definitions' ids.
    pub id: Arc<str>,
    /// What players see.
    pub name: Text,
    /// The version in its `mod.ron`.
    pub version: semver::Version,
    /// The packs that its `mod.ron` needs, or can use if they are there.
    pub needs: Vec<Arc<str>>,
}

/// One script that a definition runs.
#[derive(Clone, Debug)]
pub struct ScriptUse {
    /// Its key under `behaviours`, or empty for the main `script`.
    pub name: Arc<str>,
    /// Its key in [`Content::scripts`].
    pub path: Arc<str>,
    /// A map, with ids written in full.
    pub params: Value,
}

/// One definition: what every kind has, and the [`Spec`] of its own kind.
#[derive(Clone, Debug)]
pub struct Def {
    /// `pack:name`.
    pub id: Arc<str>,
    /// The kind as it was written, such as `Enemy`.
    pub kind: Arc<str>,
    /// The pack that defined it.
    pub pack: Arc<str>,
    /// What players see it called.
    pub name: Text,
    /// Labels that pools, spawn tables and queries select by.
    pub tags: Vec<String>,
    /// The main script, if any, then the behaviours in the order of their keys.
    pub scripts: Vec<ScriptUse>,
    /// Its stats at levels 1, 2, …. There is always a first.
    pub levels: Vec<Stats>,
    /// Every field as plain data, ids written in full: what scripts read.
    pub data: Value,
    /// The fields of its kind.
    pub spec: Spec,
}

impl Def {
    /// Whether it is labelled `tag`.
    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags.iter().any(|own| own == tag)
    }

    /// Its stats at `level`, or at the nearest level that it has.
    pub fn stats(&self, level: u32) -> &Stats {
        &self.levels[(level as usize).clamp(1, self.levels.len()) - 1]
    }
}

/// A struct that one variant of [`Spec`] holds.
pub trait Family: Sized {
    /// The variant's name.
    const NAME: &'static str;

    /// The struct in `spec`, if `spec` is that variant.
    fn of(spec: &Spec) -> Option<&Self>;
}

macro_rules! specs {
    ($($(#[$doc:meta])* $name:ident($def:ty),)*) => {
        /// The fields particular to a kind. Several RON kinds may share one variant.
        #[derive(Clone, Debug)]
        pub enum Spec {
            $($(#[$doc])* $name(Box<$def>),)*
            /// A kind that only scripts read, through [`Def::data`].
            Data,
        }

        impl Spec {
            pub(crate) fn read<'de, D: serde::Deserializer<'de>>(family: &str, from: D) -> Result<Self, D::Error> {
                match family {
                    $(stringify!($name) => Deserialize::deserialize(from).map(Self::$name),)*
                    _ => Ok(Self::Data),
                }
            }

            /// The schema of each family's struct, by the family's name.
            pub(crate) fn schemas(generator: &mut SchemaGenerator) -> Vec<(&'static str, schemars::Schema)> {
                vec![$((stringify!($name), generator.subschema_for::<$def>()),)*]
            }

            /// The names of the fields in the struct of `family`.
            pub(crate) fn fields(family: &str) -> &'static [&'static str] {
                match family {
                    $(stringify!($name) => request::fields_of::<$def>(),)*
                    _ => &[],
                }
            }
        }

        $(impl Family for $def {
            const NAME: &'static str = stringify!($name);

            #[inline]
            fn of(spec: &Spec) -> Option<&Self> {
                if let Spec::$name(def) = spec { Some(def) } else { None }
            }
        })*
    };
}

specs! {
    /// `Character`, `Enemy`, `Prop`, `Shot`, `Zone` and `Pickup`.
    Entity(EntityDef),
    /// `Weapon`, `Ability`, `Passive` and `Status`.
    Attachment(AttachmentDef),
    /// `Mode`.
    Mode(ModeDef),
    /// `Map`.
    Map(MapDef),
    /// `Waves`.
    Waves(WavesDef),
    /// `Bot`.
    Bot(BotDef),
    /// `Action`.
    Action(ActionDef),
    /// `Screen`.
    Screen(ScreenDef),
    /// `Setting`.
    Setting(SettingDef),
    /// `Sprite`.
    Sprite(SpriteDef),
    /// `Sound`.
    Sound(SoundDef),
    /// `Effect`.
    Effect(EffectDef),
}

/// Everything that a set of packs defines. Abstract and disabled definitions are left out.
#[derive(Debug, Default)]
pub struct Content {
    /// In load order.
    pub packs: Vec<PackInfo>,
    /// Indexed by [`Stat`]: the built-in stats, then those that packs declare.
    pub stats: Vec<StatInfo>,
    /// The source of every script, by `pack/path/file.luau`. The library's pack is `scripts`.
    pub scripts: BTreeMap<Arc<str>, Arc<str>>,
    /// Covers values, scripts and assets, but not where packs lie or how their RON is laid out.
    pub hash: u64,
    pub(crate) script_files: Scripts,
    /// The hash of each asset that a definition names.
    pub(crate) assets: BTreeMap<Arc<str>, u64>,
    pub(crate) defs: Vec<Def>,
    pub(crate) by_id: HashMap<Arc<str>, DefId>,
}

impl Content {
    /// Every definition, in load order.
    pub fn defs(&self) -> impl ExactSizeIterator<Item = (DefId, &Def)> {
        self.defs.iter().enumerate().map(|(index, def)| (DefId(index as u32), def))
    }

    /// The definition with the full id `id`.
    pub fn find(&self, id: &str) -> Option<DefId> {
        self.by_id.get(id).copied()
    }

    /// The fields of `id`, if it is of `T`'s family.
    #[inline]
    pub fn get<T: Family>(&self, id: DefId) -> Option<&T> {
        T::of(&self[id].spec)
    }

    /// Every definition of `T`'s family, in load order.
    pub fn all<'a, T: Family + 'a>(&'a self) -> impl Iterator<Item = (DefId, &'a T)> {
        self.defs().filter_map(|(id, def)| Some((id, T::of(&def.spec)?)))
    }

    /// Line `line` of the script whose key is `script`, in its real file.
    pub fn script_place(&self, script: &str, line: usize) -> Place {
        self.script_files
            .get(script)
            .map_or_else(|| Place { line, ..Place::whole(script) }, |file| file.line(line).place())
    }

    /// An error in a script, which is shown like any other.
    pub fn script_error(&self, script: &str, line: usize, message: &str) -> Diagnostic {
        Diagnostic::error(self.script_place(script, line), message)
    }

    /// The stat that RON and scripts call `name`.
    pub fn stat(&self, name: &str) -> Option<Stat> {
        self.stats.iter().position(|stat| *stat.name == *name).map(|index| Stat(index as u16))
    }
}

impl Index<DefId> for Content {
    type Output = Def;

    #[inline]
    fn index(&self, id: DefId) -> &Def {
        &self.defs[id.0 as usize]
    }
}

impl<T: Family> Index<Link<T>> for Content {
    type Output = T;

    fn index(&self, link: Link<T>) -> &T {
        self.get(link.id).expect("links are checked as content loads")
    }
}
