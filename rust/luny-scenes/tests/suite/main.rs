//! The check of a whole project, from the text of its files and with no Godot.

mod completion;
mod mutation;
mod project;
mod reading;
mod warnings;
