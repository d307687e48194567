//! Luny's dispatcher, modules, values, input service and engine traits.
