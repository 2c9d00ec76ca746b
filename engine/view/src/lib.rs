//! All that is seen and heard, worked out as plain data: a [`DrawList`] of quads and a list of [`Audio`] commands.
//!
//! It reads the world and can't change it. This crate knows nothing of Lua or of any window library.

mod atlas;
mod camera;
mod crowd_lod;
mod darkness;
mod draw;
mod effects;
mod ground;
mod looks;
mod mixer;
mod settings;
mod sounds;
mod stage;
mod text;
mod ui;

pub use atlas::Atlas;
pub use camera::Camera;
pub use draw::{DrawList, Quad, Rect, Transform};
pub use mixer::{Mixer, Playing};
pub use settings::Settings;
pub use sounds::{Audio, Sounds};
pub use stage::Stage;
pub use ui::{Align, Anchor, Argument, Handler, Highlight, Layer, Trigger, Ui, Widget};
