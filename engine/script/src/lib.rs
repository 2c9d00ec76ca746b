//! The Lua sandbox and its API.
