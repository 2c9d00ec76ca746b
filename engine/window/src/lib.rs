//! The window, renderer, sound and input devices.
