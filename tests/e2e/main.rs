//! End-to-end tests, which run the binary as a user would. None needs a display.

mod app;
mod arena;
mod arithmetic;
mod bench_paths;
mod classic;
mod command_line;
mod determinism;
mod fuzz;
mod lab;
#[cfg(target_os = "linux")]
mod limits;
mod lua_tests;
mod making;
mod manual;
mod maps;
mod navigation;
mod offers;
mod packs;
mod portable;
mod sandbox;
mod scene;
mod scope;
mod state;
mod support;
mod swap;
mod terrain;
mod travel;
mod world;
