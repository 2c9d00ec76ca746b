//! The fields of each built-in kind. Stats are not among them: see [`Def::levels`](crate::Def::levels).

mod attachment;
mod entity;
mod font;
mod interface;
mod light;
mod link;
mod look;
mod map;
mod mode;
mod setting;
mod sound;
mod sprite;

pub use attachment::*;
pub use entity::*;
pub use font::*;
pub use interface::*;
pub use light::*;
pub use link::LinkDef;
pub use look::*;
pub use map::*;
pub use mode::*;
pub use setting::*;
pub use sound::*;
pub use sprite::*;

/// Each built-in kind: its name, its [`Family`](crate::Family), and the fields that it starts from.
pub const KINDS: &[(&str, &str, &str)] = &[
    ("Character", "Entity", "(layer: Body, edge: Stop)"),
    ("Enemy", "Entity", "(layer: Body, touches: Foes, continuous: true)"),
    ("Prop", "Entity", "(layer: Body, solid: false)"),
    ("Shot", "Entity", "(layer: Shot, touches: Foes, pierce: 1, rehit: 1000000, walls: Remove, edge: Remove)"),
    ("Zone", "Entity", "(layer: Shot, touches: Foes, rehit: 1, walls: Ignore)"),
    ("Pickup", "Entity", "(layer: Pickup, walls: Ignore)"),
    ("Weapon", "Attachment", "(automatic: true)"),
    ("Ability", "Attachment", "()"),
    ("Passive", "Attachment", "()"),
    ("Status", "Attachment", "(stacking: Refresh)"),
    ("Mode", "Mode", "()"),
    ("Map", "Map", "()"),
    ("Waves", "Waves", "(script: \"@scripts/waves.luau\")"),
    ("Bot", "Bot", "()"),
    ("Action", "Action", "()"),
    ("Screen", "Screen", "()"),
    ("Setting", "Setting", "()"),
    ("Sprite", "Sprite", "()"),
    ("Font", "Font", "()"),
    ("Sound", "Sound", "()"),
    ("Effect", "Effect", "()"),
];
