//! Batches of bot matches and their statistics.
