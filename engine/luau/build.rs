//! Compiles Luau with `include/portable.h` read before each of its files, and with exact arithmetic.

use std::{env, path::Path};

const GNU_FLAGS: &str = "-include portable.h -fno-fast-math -ffp-contract=off -fno-math-errno -fwrapv -fsigned-char";

/// `portable.h` switches off fused multiply-adds for these compilers, since only a pragma does so in every version.
const MSVC_FLAGS: &str = "-FIportable.h -fp:precise";

fn main() {
    println!("cargo::rerun-if-changed=include");

    link_cpp_runtime();

    let is_msvc = cc::Build::new().cpp(true).get_compiler().is_like_msvc();
    let flags = if is_msvc { MSVC_FLAGS } else { GNU_FLAGS };
    // The flags in this variable come last on the command line, so they win over whatever else the user has set.
    let variable = format!("CXXFLAGS_{}", env::var("TARGET").expect("cargo names the target"));
    let users_flags = env::var(&variable).unwrap_or_default();
    let package = env::var_os("CARGO_MANIFEST_DIR").expect("cargo names the package's folder");
    #[expect(unsafe_code, reason = "luau0-src takes these settings only from the environment")]
    // SAFETY: no other thread has been started.
    unsafe {
        env::set_var(variable, format!("{users_flags} {flags}"));
        env::set_var("LUAU_INCLUDE_DIRS", Path::new(&package).join("include"));
    }

    let built = luau0_src::Build::new().build();
    println!("cargo::rustc-link-search=native={}", built.lib_dir().display());
    for library in built.libs() {
        // mlua may come after this crate on the linker's command line, and some linkers never look back.
        println!("cargo::rustc-link-lib=static:+whole-archive={library}");
    }
}

/// Links the C++ standard library that suits the target, which `cc` does for whatever C++ it compiles.
fn link_cpp_runtime() {
    let empty = Path::new(&env::var_os("OUT_DIR").expect("cargo names the output folder")).join("empty.cpp");
    std::fs::write(&empty, "").expect("the output folder can be written");
    cc::Build::new().cpp(true).file(empty).compile("empty");
}
