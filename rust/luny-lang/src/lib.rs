//! Turns .luny text into a program.
