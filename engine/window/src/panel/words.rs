//! The panel's labels, in the player's language.

use std::cell::RefCell;

thread_local! {
    /// Set as each frame begins. Every label of every page needs it, often while its `Ui` is borrowed.
    pub(super) static LANGUAGE: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Translates a message into the player's language. It takes the arguments of [`runtime::message`].
macro_rules! say {
    ($($message:tt)*) => {
        $crate::panel::words::LANGUAGE.with_borrow(|language| runtime::message!($($message)*).get(language))
    };
}
pub(super) use say;
