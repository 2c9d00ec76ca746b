//! A release binary has the packs built in, and the compiler alone would not notice a new file among them.

fn main() {
    println!("cargo::rerun-if-changed=engine/cli/build.rs");
    if std::env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_none() {
        println!("cargo::rerun-if-changed=content");
        println!("cargo::rerun-if-changed=scripts");
    }
}
