//! Running the scripts of a match: the world's hooks, and the bots.

use crate::{
    Vm,
    api::OfferOptions,
    context::{Access, CallFrame, ScriptId},
    convert::{Give, Take},
    fault::{Fault, unknown},
};
use defs::{Content, DefId, Spec};
use mlua::{Error, Function, Result, Value, Variadic};
use sim::{Args, Callback, Data, Handle, Handler, Handlers, Hit, Hooks, Input, World};
use std::sync::Arc;

impl Vm {
    /// Loads every script that the world of a match can run. One that fails to load is switched off.
    pub fn for_rules(content: Arc<Content>) -> Self {
        Self::with_scripts(content, 0, |spec| !matches!(spec, Spec::Screen(_) | Spec::Bot(_)))
    }

    /// Loads the bots' scripts. They have a VM of their own, so a match goes the same when a recording replaces them.
    pub fn for_bots(content: Arc<Content>, seed: u64) -> Self {
        Self::with_scripts(content, seed, |spec| matches!(spec, Spec::Bot(_)))
    }

    fn with_scripts(content: Arc<Content>, seed: u64, wanted: impl Fn(&Spec) -> bool) -> Self {
        let vm = Self::open(content, seed, |_| Ok(()));
        for (def, _) in vm.content.defs().filter(|(_, def)| wanted(&def.spec)) {
            for id in vm.scripts_of(def) {
                let Some(module) = vm.handlers_of(id) else { continue };
                let handlers = Handler::ALL.iter().map(|&(_, name)| module.raw_get(name).ok()).collect();
                vm.script(id).handlers.get_or_init(|| handlers);
            }
        }
        vm.collect();
        vm
    }

    /// Whether the main script of `def` has been switched off.
    pub fn has_failed(&self, def: DefId) -> bool {
        self.scripts_of(def).any(|id| self.usage(id).name.is_empty() && self.script(id).off.get())
    }

    /// Starts the scripts that have not started yet: those that a reload has added to live things, or has fixed.
    pub fn resume(&self, world: &mut World) {
        // They are all listed first, since one that starts may read another's state and so make it look started.
        let scripts = world.everything().flat_map(|(who, def)| self.scripts_of(def).map(move |id| (who, id)));
        let waiting: Vec<_> = scripts.filter(|&(who, id)| !self.has_started(who, id)).collect();
        for (who, id) in waiting {
            self.start(world, CallFrame { access: Access::Act, script: Some(id), who: Some(who) });
        }
    }

    /// Lets the bot of `seat` change `input`, which holds what it decided last.
    pub fn think(&self, world: &mut World, seat: u32, input: &mut Input) {
        let who = Handle::Seat(seat);
        self.decision.replace(std::mem::take(input));
        if let Some(bot) = world.def_of(who) {
            for id in self.scripts_of(bot) {
                let frame = CallFrame { access: Access::Watch, script: Some(id), who: Some(who) };
                if !self.has_started(who, id) {
                    self.start(world, frame);
                }
                self.run_handler(world, frame, Handler::Think, &mut Args::None);
            }
        }
        *input = self.decision.take();
    }

    /// Whether the script `id` of `who` has started, which is known by its having a state.
    fn has_started(&self, who: Handle, id: ScriptId) -> bool {
        self.handler(id, Handler::Start).is_none() || self.has_state(who, &self.usage(id).name)
    }

    /// Runs the script's `start` handler. One that fails is left with no state, so that a reload starts it again.
    fn start(&self, world: &mut World, frame: CallFrame) {
        let CallFrame { script: Some(id), who: Some(who), .. } = frame else { return };
        let name = &self.usage(id).name;
        if self.handler(id, Handler::Start).is_some() && world.def_of(who).is_some() {
            self.run_handler(world, frame, Handler::Start, &mut Args::None);
            if self.script(id).off.get() {
                self.drop_state(who, name);
            }
        }
    }

    /// Runs one handler of one script. Returns false if the handler may refuse what is happening, and did.
    fn run_handler(&self, world: &mut World, frame: CallFrame, handler: Handler, args: &mut Args) -> bool {
        let CallFrame { script: Some(id), who: Some(who), .. } = frame else { return true };
        let Some(function) = self.handler(id, handler) else { return true };
        let refusable = matches!(
            handler,
            Handler::BeforeCast
                | Handler::Cast
                | Handler::Touch
                | Handler::HitWall
                | Handler::BeforeDeal
                | Handler::BeforeDamage
                | Handler::AnyBeforeDamage
                | Handler::BeforeOffer
        );
        let answer = self.invoke(frame, Some(world), function, || {
            if handler == Handler::Start {
                // Creating the state marks the script as started.
                self.state(who, &self.usage(id).name)?;
            }
            self.call_with_args(function, who.give(self)?, args, refusable)
        });
        !refusable || !matches!(answer, Some(Value::Boolean(false)))
    }

    /// Calls `function` with `args` in their Lua form, and reads back what it may change: an offer, and
    /// a hit's amount if that is `changeable`.
    fn call_with_args(&self, function: &Function, this: Value, args: &mut Args, changeable: bool) -> Result<Value> {
        match args {
            Args::None => function.call(this),
            Args::Other(other) => function.call((this, other.give(self)?)),
            Args::Normal(normal) => function.call((this, normal.give(self)?)),
            Args::Crossing(id, link) => function.call((this, id.give(self)?, *link)),
            Args::Power(power) => function.call((this, *power)),
            Args::Signal(name, data) => function.call((this, *name, (*data).give(self)?)),
            Args::Arrivals(from, arrivals) => function.call((this, from.give(self)?, arrivals.to_vec().give(self)?)),
            Args::Order(seat, order) => {
                function.call((this, Handle::Seat(*seat).give(self)?, &*order.name, (&order.data).give(self)?))
            }
            Args::Hit(hit) => {
                let Hit { amount, victim, source, attacker, weapon, direction, .. } = **hit;
                let victim = victim.give(self)?;
                let direction = direction.give(self)?;
                let source = source.give(self)?;
                let attacker = attacker.give(self)?;
                let weapon = weapon.give(self)?;
                let args = (function, this, amount, victim, source, attacker, weapon, direction);
                let (answer, new_amount, is_the_same): (_, _, bool) = self.prelude.pass_hit.call(args)?;
                let new_amount = f64::field(self, "amount", new_amount)?;
                if !is_the_same {
                    return Err(Error::runtime("only the `amount` of a hit can be set"));
                }
                if !changeable && new_amount != amount {
                    return Err(Error::runtime("the hit has landed: set its `amount` in a `before` handler"));
                }
                hit.amount = new_amount;
                Ok(answer)
            }
            Args::Offer(seat, offer) => {
                let options = offer.options.iter().collect::<Vec<_>>().give(self)?;
                let fields =
                    [("kind", (&offer.kind).give(self)?), ("options", options), ("pauses", offer.pauses.give(self)?)];
                let table = fields.give(self)?;
                let answer = function.call((this, Handle::Seat(*seat).give(self)?, &table))?;
                let OfferOptions { kind, options, pauses } = OfferOptions::field(self, "the offer", table)?;
                offer.kind = kind.unwrap_or_else(|| offer.then.name.clone());
                offer.options = options.unwrap_or_default();
                offer.pauses = pauses.unwrap_or(false);
                Ok(answer)
            }
        }
    }

    /// The function `name` of a script, if it has one.
    pub(crate) fn function(&self, id: ScriptId, name: &str) -> Option<Function> {
        self.handlers_of(id)?.raw_get(name).ok()
    }

    /// The running script's function `name`, in a form that outlives the call.
    pub(crate) fn callback(&self, name: Arc<str>) -> Result<Callback> {
        let CallFrame { script: Some(id), who: Some(who), .. } = self.frame.get() else {
            return Err(Error::runtime("only a handler can name a function to be called later"));
        };
        match self.handlers_of(id) {
            Some(module) if self.function(id, &name).is_none() => {
                let known: Vec<String> = module.pairs::<String, Function>().flatten().map(|(name, _)| name).collect();
                Err(unknown("function in this script called", &name, known.iter().map(String::as_str)))
            }
            _ => Ok(Callback { who, script: self.usage(id).name.clone(), name }),
        }
    }

    /// Runs the function `name` of one script of `who`, and returns what it returned.
    pub(crate) fn call_by_name(
        &self,
        world: &mut World,
        who: Handle,
        id: ScriptId,
        name: &str,
        args: &[Data],
    ) -> Option<Data> {
        let function = self.function(id, name)?;
        self.invoke(CallFrame { access: Access::Act, script: Some(id), who: Some(who) }, Some(world), &function, || {
            let args: Variadic<Value> = args.iter().map(|arg| arg.give(self)).collect::<Result<_>>()?;
            Data::field(self, "the value returned", function.call((who.give(self)?, args))?)
        })
    }
}

impl Hooks for Vm {
    fn handlers(&self, def: DefId) -> Handlers {
        let mut present = Handlers::default();
        for &(handler, _) in Handler::ALL {
            if self.scripts_of(def).any(|id| self.handler(id, handler).is_some()) {
                present = present.with(handler);
            }
        }
        present
    }

    fn dispatch(&self, world: &mut World, who: Handle, handler: Handler, args: &mut Args) -> bool {
        let Some(def) = world.def_of(who) else { return true };
        for id in self.scripts_of(def) {
            let frame = CallFrame { access: Access::Act, script: Some(id), who: Some(who) };
            if handler == Handler::Start {
                self.start(world, frame);
                continue;
            }
            // An earlier script may have removed `who`.
            if world.def_of(who).is_some() && !self.run_handler(world, frame, handler, args) {
                return false;
            }
        }
        true
    }

    fn call(&self, world: &mut World, def: DefId, callback: &Callback, args: &[Data]) {
        if let Some(id) = self.named(def, &callback.script) {
            self.call_by_name(world, callback.who, id, &callback.name, args);
        }
    }

    fn forget(&self, who: Handle) {
        for name in self.states.borrow().keys() {
            self.drop_state(who, name);
        }
    }

    fn report_map_error(&self, map: DefId, error: &sim::Error) {
        let map = &self.content[map];
        let message = format!("this map could not be started whole: {error}");
        self.record(Fault { pack: map.pack.clone(), file: map.id.clone(), line: 1, message });
    }
}
