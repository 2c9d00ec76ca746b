//! The families of built-in kinds, and the struct that each is read into.

use super::{
    kinds::{
        ActionDef, AttachmentDef, BotDef, EffectDef, EntityDef, FontDef, MapDef, ModeDef, ScreenDef, SettingDef,
        SoundDef, SpriteDef, WavesDef,
    },
    link::{DefId, Link},
    request,
};
use schemars::SchemaGenerator;
use serde::{Deserialize, Deserializer};
use std::marker::PhantomData;

/// A struct that one variant of [`Spec`] holds.
pub trait Family: Sized {
    /// The variant's name.
    const NAME: &'static str;

    /// The struct in `spec`, if `spec` is that variant.
    fn of(spec: &Spec) -> Option<&Self>;
}

impl<'de, T: Family> Deserialize<'de> for Link<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let index = request::resolve(from, request::LINK, const { &[T::NAME] })?;
        Ok(Self { id: DefId(index), kind: PhantomData })
    }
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
            /// Reads the struct of `family`. A family that has no struct gives [`Spec::Data`].
            pub(crate) fn read<'de, D: Deserializer<'de>>(family: &str, from: D) -> Result<Self, D::Error> {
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
    /// `Font`.
    Font(FontDef),
    /// `Sound`.
    Sound(SoundDef),
    /// `Effect`.
    Effect(EffectDef),
}
