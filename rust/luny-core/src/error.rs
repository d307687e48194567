//! How the engine, or one of its values, refuses a request.

/// Why the engine refused something, in words for the author of the script.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
#[expect(clippy::box_collection, reason = "in one word, it leaves a result no larger than its value")]
pub struct EngineError(Box<String>);

impl EngineError {
    /// An error with a message that starts in lower case and has no full stop.
    #[cold]
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(message.into()))
    }
}

/// The outcome of a request to the engine.
pub type EngineResult<T = ()> = Result<T, EngineError>;
