//! Decides whether the packs are built into the binary, and gives it as much stack on Windows as elsewhere.

use std::{env, path::Path};

fn main() {
    println!("cargo::rerun-if-changed=engine/cli/build.rs");
    // The compiler alone would not notice a new file in the game that `new` writes.
    println!("cargo::rerun-if-changed=engine/cli/game");

    // A development build leaves the packs out, or each edit to a pack would link it again. `cargo install --debug`
    // keeps them in, since cargo may delete the sources that it fetched. It marks those with `.cargo-ok`.
    println!("cargo::rustc-check-cfg=cfg(built_in_packs)");
    if env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_none() || Path::new(".cargo-ok").exists() {
        println!("cargo::rustc-cfg=built_in_packs");
        // The compiler alone would not notice a new file among them.
        println!("cargo::rerun-if-changed=content");
        println!("cargo::rerun-if-changed=scripts");
    }

    // The limits on nesting allow for more than the 1 MiB that Microsoft's linker gives the main thread.
    if env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|toolchain| toolchain == "msvc") {
        println!("cargo::rustc-link-arg-bins=/STACK:{}", 8 << 20);
    }
}
