//! Screens: scripts that turn what they can read into widgets, in a VM that can't change the world.

pub(crate) mod app;
mod packs;
mod text;
mod widgets;

pub use app::{AppState, Command, DeviceKind, Notice, Stick, SuspendedMatch};
pub use packs::Packs;

use crate::{
    Fault, Vm,
    context::{Frame, Power, ScriptId},
    convert::{Give, Take},
    meter::CALL_WORK,
};
use defs::{Content, DefId, ScreenDef};
use mlua::{Function, Lua, Result, Table, Value};
use sim::{Data, World};
use std::sync::Arc;
use view::{Anchor, Argument, Layer, Trigger, Widget};
use widgets::Reader;

/// What screens can see in one frame.
pub struct Scene<'a> {
    /// The match, if one is being played. The borrow is the sandbox's way of lending it: nothing here changes it.
    pub world: Option<&'a mut World>,
    /// All the rest.
    pub around: AppState<'a>,
}

/// The screens that are open, lowest first.
pub struct Screens {
    vm: Vm,
    open: Vec<Open>,
    /// The functions of the last frame's widgets.
    handlers: Vec<(ScriptId, Function)>,
}

struct Open {
    def: DefId,
    args: Data,
    /// When it was first drawn.
    since: Option<f64>,
    /// Whether the scene opened it, and not a script.
    standing: bool,
    /// The `self` of each of its scripts, once that has started.
    selves: Vec<Option<Table>>,
    /// By behaviour name, the `self.state` that each had before a reload.
    kept: Vec<(Arc<str>, Data)>,
}

/// Adds the globals that only screens have.
pub(crate) fn install(lua: &Lua) -> Result<()> {
    app::install(lua)?;
    text::install(lua)
}

impl Screens {
    /// Loads every screen's script, and opens those of `mode`, or with none the home screen.
    pub fn new(content: Arc<Content>, mode: Option<DefId>) -> Self {
        let vm = Vm::open(content.clone(), 0, install);
        let all = || content.all::<ScreenDef>();
        all().flat_map(|(def, _)| vm.scripts_of(def)).for_each(|id| _ = vm.handlers_of(id));

        let mut screens = Self { vm, open: Vec::new(), handlers: Vec::new() };
        let own: Vec<_> = match mode.and_then(|mode| content.get::<defs::ModeDef>(mode)) {
            Some(mode) => mode.screens.values().map(|link| link.id).collect(),
            None => all().filter(|(_, screen)| screen.home).map(|(def, _)| def).last().into_iter().collect(),
        };
        for def in own.into_iter().chain(all().filter(|(_, screen)| screen.always).map(|(def, _)| def)) {
            screens.open(def, Data::Nil);
        }
        screens.open.iter_mut().for_each(|open| open.standing = true);
        screens
    }

    /// Carries on from `old`, which ran the content before a reload: the same screens are open, with their state.
    pub fn succeed(&mut self, old: &Self) {
        for was in &old.open {
            let Some(def) = self.vm.content.find(&old.vm.content[was.def].id) else { continue };
            if !was.standing {
                self.open(def, was.args.clone());
            }
            if let Some(open) = self.open.iter_mut().find(|open| open.def == def) {
                let states = old.vm.scripts_of(was.def).zip(&was.selves).filter_map(|(id, this)| {
                    let copy =
                        || Data::take(&old.vm, this.as_ref().map_or(Ok(Value::Nil), |this| this.raw_get("state"))?);
                    let state = old
                        .vm
                        .run(Frame::default(), None, CALL_WORK, copy)
                        .0
                        .ok()
                        .filter(|state| *state != Data::Nil)?;
                    Some((old.vm.usage(id).name.clone(), state))
                });
                (open.since, open.kept) = (was.since, states.chain(was.kept.clone()).collect());
            }
        }
    }

    /// Opens the screen `def` unless it is open. Its scripts read `args` as `self.args`.
    pub fn open(&mut self, def: DefId, args: Data) {
        let order = |def| self.vm.content.get::<ScreenDef>(def).map(|screen| screen.order);
        if order(def).is_some() && self.open.iter().all(|open| open.def != def) {
            let at = self.open.partition_point(|open| order(open.def) <= order(def));
            let selves = self.vm.scripts_of(def).map(|_| None).collect();
            self.open.insert(at, Open { def, args, since: None, standing: false, selves, kept: Vec::new() });
        }
    }

    /// Closes it.
    pub fn close(&mut self, def: DefId) {
        self.open.retain(|open| open.def != def);
    }

    /// Whether an open screen holds the match still. One that has failed could never be closed, so it does not.
    pub fn pause(&self) -> bool {
        let pauses = |def| self.vm.content.get::<ScreenDef>(def).is_some_and(|screen| screen.pauses);
        self.open.iter().any(|open| pauses(open.def) && !self.vm.has_failed(open.def))
    }

    /// A layer for each open screen that draws anything.
    pub fn draw(&mut self, scene: &mut Scene) -> Vec<Layer> {
        self.vm.begin_step();
        self.handlers.clear();
        self.tell_open();
        let (vm, mut layers) = (&self.vm, Vec::new());
        for open in &mut self.open {
            let age = scene.around.time - *open.since.get_or_insert(scene.around.time);
            let mut parts = Vec::new();
            for id in vm.scripts_of(open.def) {
                let Some((this, draw)) = open.this(vm, scene, id).zip(vm.function(id, "draw")) else { continue };
                parts.extend(
                    call(vm, scene, id, &draw, || {
                        this.raw_set("age", age)?;
                        Reader::new(vm, id, &mut self.handlers).root(draw.call(this)?)
                    })
                    .flatten(),
                );
            }
            if let Some(key) = parts.first().map(|part| part.key) {
                for part in parts.iter_mut().filter(|part| part.world.is_none()) {
                    part.anchor.get_or_insert(Anchor::Fill);
                }
                let modal = vm.content.get::<ScreenDef>(open.def).is_some_and(|screen| screen.modal);
                layers.push(Layer { root: Widget { key, children: parts, ..Widget::default() }, modal });
            }
        }
        layers
    }

    /// Calls the function behind a widget of the last frame.
    pub fn trigger(&mut self, scene: &mut Scene, trigger: Trigger) {
        if let Some((id, function)) = self.handlers.get(trigger.handler as usize) {
            call(&self.vm, scene, *id, function, || match trigger.argument {
                Argument::Nothing => function.call::<()>(()),
                Argument::Value(value) => function.call(value),
                Argument::Button(button) => function.call(button.name()),
            });
        }
    }

    /// Tells every screen that the window has lost the focus.
    pub fn blur(&mut self, scene: &mut Scene) {
        for open in &mut self.open {
            for id in self.vm.scripts_of(open.def) {
                if let Some((this, blur)) = open.this(&self.vm, scene, id).zip(self.vm.function(id, "blur")) {
                    call(&self.vm, scene, id, &blur, || blur.call::<()>(this));
                }
            }
        }
    }

    /// What scripts have asked for since this was last called.
    pub fn take_commands(&mut self) -> Vec<Command> {
        std::mem::take(&mut app::queue(&self.vm).commands)
    }

    /// The faults since this was last called.
    pub fn take_faults(&self) -> Vec<Fault> {
        self.vm.take_faults()
    }

    fn tell_open(&self) {
        app::queue(&self.vm).open = self.open.iter().map(|open| open.def).collect();
    }
}

impl Open {
    /// The `self` of one of its scripts. The first time, that makes it and runs `start`, unless a state was kept.
    fn this(&mut self, vm: &Vm, scene: &mut Scene, id: ScriptId) -> Option<Table> {
        if self.selves[id.index].is_none() {
            let start = vm.function(id, "start");
            let kept = self.kept.iter().find(|(name, _)| *name == vm.usage(id).name).map(|(_, state)| state);
            self.selves[id.index] = call(vm, scene, id, &start.clone().or_else(|| vm.function(id, "draw"))?, || {
                let table =
                    |data: Option<&Data>| data.map_or_else(|| vm.lua.create_table()?.give(vm), |data| data.give(vm));
                let args = table(Some(&self.args).filter(|args| **args != Data::Nil))?;
                let this = vm.lua.create_table_from([
                    ("state", table(kept)?),
                    ("params", vm.params(id)?),
                    ("args", args),
                    ("age", 0u32.give(vm)?),
                ])?;
                start.filter(|_| kept.is_none()).map(|start| start.call::<()>(&this)).transpose()?;
                Ok(this)
            });
        }
        self.selves[id.index].clone()
    }
}

/// Runs `work`, which calls `function` of the script `id`, with the scene lent to the API. If it fails, what it
/// asked for is not done.
fn call<R>(
    vm: &Vm,
    scene: &mut Scene,
    id: ScriptId,
    function: &Function,
    work: impl FnOnce() -> Result<R>,
) -> Option<R> {
    let frame = Frame { power: Power::Watch, script: Some(id), who: None };
    let asked = app::queue(vm).commands.len();
    let result = app::lend(&scene.around, || vm.invoke(frame, scene.world.as_deref_mut(), function, work));
    if result.is_none() {
        app::queue(vm).commands.truncate(asked);
    }
    result
}
