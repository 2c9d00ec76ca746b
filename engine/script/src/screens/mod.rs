//! Screens: scripts that turn what they can read into widgets, in a VM that can't change the world.

mod app;
mod app_state;
mod command;
mod map_widget;
mod packs;
pub(crate) mod properties;
mod spans;
mod text;
mod widgets;

pub use app_state::{AppState, ButtonLabels, DeviceKind, Notice, Stick, SuspendedMatch};
pub use command::Command;
pub use packs::PackStatus;

use crate::{
    Fault, Vm,
    context::{Access, CallFrame, ScriptId},
    convert::{Give, Take},
    meter::CALL_WORK,
};
use defs::{Content, DefId, ScreenDef};
use mlua::{Function, Lua, Result, Table, Value};
use sim::{Data, World};
use std::sync::Arc;
use view::{Anchor, Argument, Trigger, UiLayer, Widget};
use widgets::WidgetReader;

/// What screens can see in one frame.
pub struct ScreenContext<'a> {
    /// The match, if one is being played. Screens never change it, but the sandbox can lend only a `&mut`.
    pub world: Option<&'a mut World>,
    /// The state of the rest of the program.
    pub app_state: AppState<'a>,
}

/// The screens that are open, lowest first.
pub struct Screens {
    vm: Vm,
    open: Vec<OpenScreen>,
    /// The font of screens that name none.
    font: Option<DefId>,
    /// The functions of the last frame's widgets, which hold indices into this.
    callbacks: Vec<WidgetCallback>,
}

/// A Lua function that a widget calls, and the script that drew the widget.
struct WidgetCallback {
    script: ScriptId,
    function: Function,
}

struct OpenScreen {
    def: DefId,
    args: Data,
    /// When it was first drawn.
    first_drawn: Option<f64>,
    /// Whether the scene opened it, and not a script.
    opened_by_scene: bool,
    /// The `self` of each of its scripts, once that has started.
    selves: Vec<Option<Table>>,
    /// The `self.state` that each of its scripts had before a reload, by behaviour name.
    kept_states: Vec<(Arc<str>, Data)>,
}

/// Adds the globals that only screens have.
pub(crate) fn install(lua: &Lua) -> Result<()> {
    app::install(lua)?;
    text::install(lua)
}

impl Screens {
    /// Loads every screen's script, and opens those of `mode`, or the home screen if there is no mode. Their
    /// `random` starts from `seed`.
    pub fn new(content: Arc<Content>, mode: Option<DefId>, seed: u64) -> Self {
        let vm = Vm::open(content.clone(), seed, install);
        for (def, _) in content.all::<ScreenDef>() {
            for id in vm.scripts_of(def) {
                // This loads the file, and records a fault if that fails.
                vm.handlers_of(id);
            }
        }

        let mut screens = Self { vm, font: scene_font(&content, mode), open: Vec::new(), callbacks: Vec::new() };
        for def in initial_screens(&content, mode) {
            screens.open(def, Data::Nil);
        }
        for open in &mut screens.open {
            open.opened_by_scene = true;
        }
        screens
    }

    /// Carries on from `old`, which ran the content before a reload: the same screens are open, with their state.
    pub fn carry_on_from(&mut self, old: &Self) {
        for previous in &old.open {
            let Some(def) = self.vm.content.find(&old.vm.content[previous.def].id) else { continue };
            if !previous.opened_by_scene {
                self.open(def, previous.args.clone());
            }
            if let Some(open) = self.open.iter_mut().find(|open| open.def == def) {
                open.first_drawn = previous.first_drawn;
                open.kept_states = previous.copy_states(&old.vm);
            }
        }
    }

    /// Opens the screen `def` unless it is open. Its scripts read `args` as `self.args`.
    pub fn open(&mut self, def: DefId, args: Data) {
        let order = |def| self.vm.content.get::<ScreenDef>(def).map(|screen| screen.order);
        if let Some(open) = self.open.iter_mut().find(|open| open.def == def) {
            if args != Data::Nil && args != open.args {
                open.set_args(&self.vm, args);
            }
        } else if order(def).is_some() {
            let at = self.open.partition_point(|open| order(open.def) <= order(def));
            let selves = self.vm.scripts_of(def).map(|_| None).collect();
            self.open.insert(
                at,
                OpenScreen { def, args, first_drawn: None, opened_by_scene: false, selves, kept_states: Vec::new() },
            );
        }
    }

    /// Closes the screen `def`.
    pub fn close(&mut self, def: DefId) {
        self.open.retain(|open| open.def != def);
    }

    /// Whether an open screen pauses the match. A screen that has failed does not, since it could never be closed.
    pub fn pause(&self) -> bool {
        let pauses = |def| self.vm.content.get::<ScreenDef>(def).is_some_and(|screen| screen.pauses);
        self.open.iter().any(|open| pauses(open.def) && !self.vm.has_failed(open.def))
    }

    /// A layer for each open screen that draws anything.
    pub fn draw(&mut self, context: &mut ScreenContext) -> Vec<UiLayer> {
        self.vm.begin_step();
        self.callbacks.clear();
        command::queue(&self.vm).open = self.open.iter().map(|open| open.def).collect();
        let mut layers = Vec::new();
        for open in &mut self.open {
            if let Some(mut layer) = open.draw(&self.vm, context, &mut self.callbacks) {
                layer.root.font = layer.root.font.or(self.font);
                layers.push(layer);
            }
        }
        layers
    }

    /// Calls the function behind a widget of the last frame.
    pub fn trigger(&mut self, context: &mut ScreenContext, trigger: Trigger) {
        if let Some(WidgetCallback { script, function }) = self.callbacks.get(trigger.handler as usize) {
            call(&self.vm, context, *script, function, || match trigger.argument {
                Argument::Nothing => function.call::<()>(()),
                Argument::Value(value) => function.call(value),
                Argument::Button(button) => function.call(button.name()),
                Argument::Text(text) => function.call(&*text),
            });
        }
    }

    /// Tells every screen that the window has lost the focus.
    pub fn blur(&mut self, context: &mut ScreenContext) {
        for open in &mut self.open {
            for id in self.vm.scripts_of(open.def) {
                let Some(this) = open.script_self(&self.vm, context, id) else { continue };
                let Some(blur) = self.vm.function(id, "blur") else { continue };
                call(&self.vm, context, id, &blur, || blur.call::<()>(this));
            }
        }
    }

    /// What scripts have asked for since this was last called.
    pub fn take_commands(&mut self) -> Vec<Command> {
        std::mem::take(&mut command::queue(&self.vm).commands)
    }

    /// The faults since this was last called.
    pub fn take_faults(&self) -> Vec<Fault> {
        self.vm.take_faults()
    }
}

/// The screens that a scene starts with: those of its mode or else the home screen, and then those that are `always`
/// open.
fn initial_screens(content: &Content, mode: Option<DefId>) -> Vec<DefId> {
    let mut screens = Vec::new();
    if let Some(mode) = mode.and_then(|mode| content.get::<defs::ModeDef>(mode)) {
        screens.extend(mode.screens.values().map(|link| link.id));
    } else if let Some((home, _)) = home_screen(content) {
        screens.push(home);
    }
    screens.extend(content.all::<ScreenDef>().filter(|(_, screen)| screen.always).map(|(def, _)| def));
    screens
}

fn home_screen(content: &Content) -> Option<(DefId, &ScreenDef)> {
    content.all::<ScreenDef>().filter(|(_, screen)| screen.home).last()
}

/// The font of a scene's mode, or else of the home screen.
fn scene_font(content: &Content, mode: Option<DefId>) -> Option<DefId> {
    let font = match mode {
        Some(mode) => content.get::<defs::ModeDef>(mode)?.font,
        None => home_screen(content)?.1.font,
    };
    font.map(|font| font.id)
}

impl OpenScreen {
    /// Runs the `draw` of each of its scripts. Returns their widgets as one layer, if there are any.
    fn draw(&mut self, vm: &Vm, context: &mut ScreenContext, callbacks: &mut Vec<WidgetCallback>) -> Option<UiLayer> {
        let now = context.app_state.time;
        let age = now - *self.first_drawn.get_or_insert(now);
        let mut children = Vec::new();
        for id in vm.scripts_of(self.def) {
            let Some(this) = self.script_self(vm, context, id) else { continue };
            let Some(draw) = vm.function(id, "draw") else { continue };
            let drawn = call(vm, context, id, &draw, || {
                this.raw_set("age", age)?;
                WidgetReader::new(vm, id, callbacks).root(draw.call(this)?)
            });
            let Some(mut widget) = drawn.flatten() else { continue };
            if widget.world.is_none() {
                widget.anchor.get_or_insert(Anchor::Fill);
            }
            children.push(widget);
        }
        let key = children.first()?.key;
        let screen = vm.content.get::<ScreenDef>(self.def)?;
        let font = screen.font.map(|font| font.id);
        Some(UiLayer { root: Widget { key, children, font, ..Widget::default() }, modal: screen.modal })
    }

    /// The `self` of one of its scripts, which is started if it has not been yet.
    fn script_self(&mut self, vm: &Vm, context: &mut ScreenContext, id: ScriptId) -> Option<Table> {
        if self.selves[id.index].is_none() {
            self.selves[id.index] = self.start_script(vm, context, id);
        }
        self.selves[id.index].clone()
    }

    /// Makes the `self` of a script, and runs its `start` unless its state was kept from before a reload.
    fn start_script(&self, vm: &Vm, context: &mut ScreenContext, id: ScriptId) -> Option<Table> {
        let start = vm.function(id, "start");
        let blamed = start.clone().or_else(|| vm.function(id, "draw"))?;
        let kept = self.kept_states.iter().find(|(name, _)| *name == vm.usage(id).name).map(|(_, state)| state);
        call(vm, context, id, &blamed, || {
            let args = give_or_empty_table(vm, &self.args)?;
            let this = vm.lua.create_table_from([
                ("state", give_or_empty_table(vm, kept.unwrap_or(&Data::Nil))?),
                ("params", vm.params(id)?),
                ("args", args),
                ("age", 0u32.give(vm)?),
            ])?;
            if let Some(start) = start
                && kept.is_none()
            {
                start.call::<()>(&this)?;
            }
            Ok(this)
        })
    }

    /// Gives its scripts other `args`. One for which there is no memory keeps the old.
    fn set_args(&mut self, vm: &Vm, args: Data) {
        self.args = args;
        for this in self.selves.iter().flatten() {
            _ = vm.run(CallFrame::default(), None, CALL_WORK, || this.raw_set("args", (&self.args).give(vm)?));
        }
    }

    /// Copies out each `self.state` that is plain data, by behaviour name, to be kept across a reload.
    fn copy_states(&self, vm: &Vm) -> Vec<(Arc<str>, Data)> {
        let mut states = Vec::new();
        for (id, this) in vm.scripts_of(self.def).zip(&self.selves) {
            let Some(this) = this else { continue };
            let (copied, _) = vm.run(CallFrame::default(), None, CALL_WORK, || Data::take(vm, this.raw_get("state")?));
            if let Ok(state) = copied
                && state != Data::Nil
            {
                states.push((vm.usage(id).name.clone(), state));
            }
        }
        // A script that has not started since the reload before still has its state from then.
        states.extend(self.kept_states.iter().cloned());
        states
    }
}

fn give_or_empty_table(vm: &Vm, data: &Data) -> Result<Value> {
    match data {
        Data::Nil => vm.lua.create_table()?.give(vm),
        data => data.give(vm),
    }
}

/// Runs `work`, which calls `function` of the script `id`, with the scene lent to the API. If it fails, the commands
/// that it queued are dropped.
fn call<R>(
    vm: &Vm,
    context: &mut ScreenContext,
    id: ScriptId,
    function: &Function,
    work: impl FnOnce() -> Result<R>,
) -> Option<R> {
    let frame = CallFrame { access: Access::Watch, script: Some(id), who: None };
    let queued_before = command::queue(vm).commands.len();
    let result =
        app_state::set_app_state(&context.app_state, || vm.invoke(frame, context.world.as_deref_mut(), function, work));
    if result.is_none() {
        command::queue(vm).commands.truncate(queued_before);
    }
    result
}
