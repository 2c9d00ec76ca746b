//! The window, with its OpenGL context.

use crate::{Error, layout::Layout};
use glutin::{
    config::{Config, ConfigTemplateBuilder},
    context::{ContextApi, ContextAttributesBuilder, GlProfile, PossiblyCurrentContext, Version},
    display::GetGlDisplay,
    prelude::*,
    surface::{Surface, SurfaceAttributesBuilder, SwapInterval, WindowSurface},
};
use glutin_winit::{DisplayBuilder, GlWindow as _};
use notan::app::{CursorIcon, DeviceBackend, WindowBackend, WindowConfig};
use std::{ffi::CString, num::NonZeroU32};
use view::Rect;
use winit::{
    dpi::{LogicalPosition, LogicalSize, PhysicalPosition, PhysicalSize},
    event_loop::ActiveEventLoop,
    raw_window_handle::{HasWindowHandle, RawWindowHandle},
    window::{Fullscreen, Window},
};

/// Its fields are dropped in order, and each needs the window that comes last.
pub(super) struct GlWindow {
    pub layout: Layout,
    surface: Surface<WindowSurface>,
    context: PossiblyCurrentContext,
    title: String,
    /// The size that it last reported. To ask it instead would wait for the display.
    size: PhysicalSize<u32>,
    /// Where the input method was last told that the caret is.
    caret: Option<Rect>,
    pub winit: Window,
}

impl GlWindow {
    pub fn open(event_loop: &ActiveEventLoop, config: &WindowConfig) -> Result<Self, Error> {
        let mut attributes = Window::default_attributes()
            .with_title(&config.title)
            .with_inner_size(LogicalSize::new(config.width, config.height));
        attributes.min_inner_size = config.min_size.map(|size| LogicalSize::<u32>::from(size).into());
        #[cfg(target_os = "linux")]
        let attributes =
            winit::platform::wayland::WindowAttributesExtWayland::with_name(attributes, &config.app_id, &config.app_id);

        let builder = DisplayBuilder::new().with_window_attributes(Some(attributes));
        let template = ConfigTemplateBuilder::new().with_depth_size(0).with_stencil_size(0);
        let Ok((Some(winit), format)) = builder.build(event_loop, template, plainest_format) else {
            return Err(Error::NoOpenGl);
        };
        let (surface, context) = start_opengl(&winit, &format).map_err(|_| Error::NoOpenGl)?;
        let layout = Layout::open(&winit);
        Ok(Self { layout, surface, context, title: config.title.clone(), size: winit.inner_size(), caret: None, winit })
    }

    /// What notan draws through.
    pub fn device(&self) -> Box<dyn DeviceBackend> {
        let display = self.context.display();
        let find = |name: &str| display.get_proc_address(&CString::new(name).unwrap_or_default());
        Box::new(notan_glow::GlowBackend::new(find).expect("the context is current"))
    }

    pub fn resized(&mut self, size: PhysicalSize<u32>) {
        self.size = size;
        if let Some((width, height)) = NonZeroU32::new(size.width).zip(NonZeroU32::new(size.height)) {
            self.surface.resize(&self.context, width, height);
        }
    }

    pub fn set_caret(&mut self, caret: Option<Rect>) {
        let before = std::mem::replace(&mut self.caret, caret);
        if before.is_some() != caret.is_some() {
            self.winit.set_ime_allowed(caret.is_some());
        }
        if let Some(Rect { min, size }) = caret.filter(|_| caret != before) {
            // X11 takes only the point at which the choices go, which would cover the line if it were its top.
            let top = if self.is_x11() { min.y + size.y } else { min.y };
            self.winit.set_ime_cursor_area(LogicalPosition::new(min.x, top), LogicalSize::new(size.x, size.y));
        }
    }

    fn is_x11(&self) -> bool {
        let handle = self.winit.window_handle().map(|handle| handle.as_raw());
        matches!(handle, Ok(RawWindowHandle::Xlib(_) | RawWindowHandle::Xcb(_)))
    }

    /// Whether it is minimised, or has no size. One that has the focus is not asked, since that waits for the display.
    pub fn is_minimised(&self) -> bool {
        let has_no_size = self.size.width == 0 || self.size.height == 0;
        has_no_size || (!self.winit.has_focus() && self.winit.is_minimized() == Some(true))
    }

    /// Shows what has been drawn.
    pub fn present(&self) -> Result<(), Error> {
        self.winit.pre_present_notify();
        self.surface.swap_buffers(&self.context).map_err(|_| Error::DisplayLost)
    }
}

/// The format that is opaque and has the fewest samples. A depth buffer would go unused, and slows llvmpipe down.
fn plainest_format(formats: Box<dyn Iterator<Item = Config> + '_>) -> Config {
    let cost = |format: &Config| {
        (
            format.supports_transparency() == Some(true),
            format.num_samples(),
            format.depth_size() + format.stencil_size(),
        )
    };
    formats.min_by_key(cost).expect("glutin fails before it offers no format")
}

#[expect(unsafe_code, reason = "glutin takes the window by its raw handle")]
fn start_opengl(
    window: &Window,
    format: &Config,
) -> Result<(Surface<WindowSurface>, PossiblyCurrentContext), Box<dyn std::error::Error>> {
    let handle = window.window_handle()?.as_raw();
    let version = ContextApi::OpenGl(Some(Version::new(3, 3)));
    let context = ContextAttributesBuilder::new().with_profile(GlProfile::Core).with_context_api(version);
    let surface = window.build_surface_attributes(SurfaceAttributesBuilder::new())?;
    // SAFETY: the handle is that of `window`, which `GlWindow` drops after the context.
    let context = unsafe { format.display().create_context(format, &context.build(Some(handle)))? };
    // SAFETY: the same holds for the surface.
    let surface = unsafe { format.display().create_window_surface(format, &surface)? };
    let context = context.make_current(&surface)?;

    // On Wayland a swap that waits would block for as long as the window is hidden, so winit paces the frames there.
    let is_wayland = matches!(handle, RawWindowHandle::Wayland(_));
    let interval = if is_wayland { SwapInterval::DontWait } else { SwapInterval::Wait(NonZeroU32::MIN) };
    // The game runs without vsync if the driver refuses it.
    surface.set_swap_interval(&context, interval).ok();
    Ok((surface, context))
}

impl WindowBackend for GlWindow {
    fn id(&self) -> u64 {
        self.winit.id().into()
    }

    fn dpi(&self) -> f64 {
        self.winit.scale_factor()
    }

    fn size(&self) -> (u32, u32) {
        self.size.to_logical::<u32>(self.dpi()).into()
    }

    fn set_size(&mut self, width: u32, height: u32) {
        if let Some(size) = self.winit.request_inner_size(LogicalSize::new(width, height)) {
            self.resized(size);
        }
    }

    fn screen_size(&self) -> (i32, i32) {
        let size = self.winit.current_monitor().map(|monitor| monitor.size()).unwrap_or_default();
        size.to_logical::<i32>(self.dpi()).into()
    }

    fn position(&self) -> (i32, i32) {
        self.winit.outer_position().unwrap_or_default().into()
    }

    fn set_position(&mut self, x: i32, y: i32) {
        self.winit.set_outer_position(PhysicalPosition::new(x, y));
    }

    fn is_fullscreen(&self) -> bool {
        self.winit.fullscreen().is_some()
    }

    fn set_fullscreen(&mut self, on: bool) {
        self.winit.set_fullscreen(on.then_some(Fullscreen::Borderless(None)));
    }

    fn is_focused(&self) -> bool {
        self.winit.has_focus()
    }

    fn visible(&self) -> bool {
        self.winit.is_visible().unwrap_or(true)
    }

    fn set_visible(&mut self, visible: bool) {
        self.winit.set_visible(visible);
    }

    fn title(&self) -> &str {
        &self.title
    }

    fn set_title(&mut self, title: &str) {
        self.title = title.into();
        self.winit.set_title(title);
    }

    fn set_cursor_position(&mut self, x: f32, y: f32) {
        self.winit.set_cursor_position(LogicalPosition::new(x, y)).ok();
    }

    fn request_frame(&mut self) {
        self.winit.request_redraw();
    }

    // The rest are options that this window does not have. Each reads as off, and stays off.
    fn cursor(&self) -> CursorIcon {
        CursorIcon::Default
    }

    fn set_cursor(&mut self, _: CursorIcon) {}

    fn capture_cursor(&self) -> bool {
        false
    }

    fn set_capture_cursor(&mut self, _: bool) {}

    fn is_always_on_top(&self) -> bool {
        false
    }

    fn set_always_on_top(&mut self, _: bool) {}

    fn lazy_loop(&self) -> bool {
        false
    }

    fn set_lazy_loop(&mut self, _: bool) {}

    fn mouse_passthrough(&mut self) -> bool {
        false
    }

    fn set_mouse_passthrough(&mut self, _: bool) {}

    fn touch_as_mouse(&self) -> bool {
        false
    }

    fn set_touch_as_mouse(&mut self, _: bool) {}
}
