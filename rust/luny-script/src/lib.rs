//! Luny's programs, instances, runner and block registry.
