//! What loading produces: [`Content`], its definitions, and the struct of each built-in kind.
//!
//! These types know nothing of RON or of packs. Those that name something, such as [`Link`], ask for it through
//! [`request`].

mod asset;
mod colour;
mod content;
mod def;
mod diff;
mod fields;
mod font_file;
mod hash;
pub(crate) mod kinds;
mod link;
mod recording;
pub(crate) mod request;
mod spec;
pub(crate) mod sprite;
mod stat;
mod text;
pub mod tilemap;
mod value;
mod wav;

pub use asset::Asset;
pub use colour::Colour;
pub use content::{Content, PackInfo};
pub use def::{Def, ScriptUse};
pub use fields::FIELDS;
pub use link::{DefId, Link};
pub use recording::DecodedSound;
pub use spec::{Family, Spec};
pub use stat::{Stat, StatInfo, Stats};
pub use text::{Template, Text, TextArguments, TextSpan, TextValue};
pub use value::Value;

pub(crate) use asset::PENDING_ASSET;
pub(crate) use kinds::{
    Depth, FontDef, KINDS, Light, LinkDef, Look, MapDef, ModeDef, SettingDef, SoundDef, SpriteDef, TileDef, WavesDef,
    widest,
};
pub(crate) use text::{Choice, PLURAL_CATEGORIES, Part, Plurals, Selector};
