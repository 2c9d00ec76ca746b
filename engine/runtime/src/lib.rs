//! Matches, scenes, seats, saves and reloading.
