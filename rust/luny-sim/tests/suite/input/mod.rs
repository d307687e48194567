//! The input service, as a module sees it.

mod examples;
mod model;
