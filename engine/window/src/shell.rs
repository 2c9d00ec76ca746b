//! One frame at the window: the game is asked for a picture, and that is drawn.

use crate::{
    backend::WinitBackend,
    link::{GameLink, Message, WindowState},
    panel::MeshRenderer,
    renderer::Renderer,
};
use notan::prelude::{AppState, Graphics};
use space::vec2;
use std::rc::Rc;

pub(crate) struct Renderers {
    scene: Renderer,
    panel: MeshRenderer,
}

impl Renderers {
    pub fn new(graphics: &mut Graphics) -> Result<Self, String> {
        Ok(Self { scene: Renderer::new(graphics)?, panel: MeshRenderer::new(graphics)? })
    }
}

pub(crate) struct Shell {
    game: Rc<GameLink>,
    /// `None` if they could not be made, in which case the first frame is the last.
    renderers: Option<Renderers>,
}

impl AppState for Shell {}

impl Shell {
    pub fn new(game: Rc<GameLink>, renderers: Option<Renderers>) -> Self {
        if renderers.is_some() {
            game.send(Message::Opened);
        }
        Self { game, renderers }
    }

    pub fn frame(host: &mut notan::app::App, graphics: &mut Graphics, shell: &mut Self) {
        let Some(renderers) = &mut shell.renderers else { return host.exit() };
        let (width, height) = graphics.size();
        let window = WindowState {
            size: vec2(width as f32, height as f32),
            scale: graphics.dpi() as f32,
            is_fullscreen: host.window().is_fullscreen(),
        };
        let Some(picture) = shell.game.frame(window) else { return host.exit() };
        if let Some(on) = picture.set_fullscreen {
            host.window().set_fullscreen(on);
        }
        if let Ok(backend) = host.backend::<WinitBackend>() {
            backend.set_caret(picture.caret);
        }
        renderers.scene.draw(graphics, &picture.scene);
        if let Some(meshes) = picture.panel {
            renderers.panel.paint(graphics, meshes);
        }
    }
}
