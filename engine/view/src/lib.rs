//! Widgets, camera, particles and sound cues, as a plain draw list.
