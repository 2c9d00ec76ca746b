//! All that is seen and heard, worked out as plain data: a [`DrawList`] of quads and a list of [`AudioCommand`] commands.
//!
//! It reads the world and can't change it. This crate knows nothing of Lua or of any window library.

mod animator;
mod atlas;
mod camera;
mod chart;
mod crowd_lod;
mod darkness;
mod draw;
mod draw_queue;
mod effects;
mod ground;
mod light;
mod looks;
mod match_view;
mod mixer;
mod placement;
mod settings;
mod sounds;
mod stroke;
mod text;
mod ui;

pub use atlas::{Atlas, Shelves};
pub use camera::Camera;
pub use chart::{Chart, Dot};
pub use draw::{DrawList, Quad, QuadKind, Rect, Transform};
pub use light::LightMap;
pub use match_view::MatchView;
pub use mixer::{Mixer, PlaySound};
pub use settings::Settings;
pub use sounds::{AudioCommand, Sounds};
pub use text::{ShapedText, Styling};
pub use ui::{Align, Anchor, Argument, Edit, HandlerId, Highlight, Motion, Trigger, Ui, UiLayer, Widget};
