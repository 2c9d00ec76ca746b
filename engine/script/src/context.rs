//! What an API call can reach: the VM that is running, the script that called, and the world.

use crate::Vm;
use defs::DefId;
use mlua::{Error, Result};
use scoped_tls_hkt::scoped_thread_local;
use sim::{Handle, World};

// These are scoped so that calls can nest: a script hurts an entity, the world runs that entity's handler, and so on.
scoped_thread_local!(static VM: Vm);
scoped_thread_local!(static mut WORLD: World);

/// What a running script may do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Access {
    /// The top level of a file may only read content.
    #[default]
    Load,
    /// A screen or a bot may also read the world.
    Watch,
    /// The rules may also change the world.
    Act,
}

/// One script of one definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ScriptId {
    pub def: DefId,
    /// Its index in `Def::scripts`.
    pub index: usize,
}

/// The call that is running.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CallFrame {
    pub access: Access,
    pub script: Option<ScriptId>,
    /// The script's `self`.
    pub who: Option<Handle>,
}

/// Makes `vm`, and `world` if there is one, reachable for the length of `call`.
pub(crate) fn set_context<R>(vm: &Vm, world: Option<&mut World>, call: impl FnOnce() -> R) -> R {
    VM.set(vm, || match world {
        Some(world) => WORLD.set(world, call),
        None => call(),
    })
}

/// Runs `call`, which is the engine's side of a call from Lua, with the VM whose script is calling.
#[inline]
pub(crate) fn with_vm<R>(call: impl FnOnce(&Vm) -> Result<R>) -> Result<R> {
    VM.with(|vm| vm.holding_panics(|| call(vm)))
}

/// Runs `call` with the VM that is running, if there is one. Unlike [`with_vm`], it does nothing about a panic.
#[inline]
pub(crate) fn with_running_vm<R>(call: impl FnOnce(&Vm) -> R) -> Option<R> {
    VM.is_set().then(|| VM.with(call))
}

/// Runs `call` with the world. It is an error if there is none, or if the calling script lacks `access`.
#[inline]
pub(crate) fn with_world<R>(vm: &Vm, access: Access, call: impl FnOnce(&mut World) -> Result<R>) -> Result<R> {
    match (vm.frame.get().access, access) {
        (Access::Load, _) => Err(Error::runtime("there is no world while a file loads: do this in a handler")),
        (Access::Watch, Access::Act) => {
            Err(Error::runtime("screens and bots can't change the world: send an order, or answer an offer"))
        }
        _ if !WORLD.is_set() => Err(Error::runtime("no match is being played")),
        _ => WORLD.with(call),
    }
}
