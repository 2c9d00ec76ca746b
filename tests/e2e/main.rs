//! End-to-end tests, which run the binary as a user would. None needs a display.

mod support;

mod bench_paths;
mod navigation;
mod packs;
