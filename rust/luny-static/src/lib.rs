//! Luny as a static library, for platforms that load no shared ones. `docs/platforms.md` has the steps.

luny_godot::entry_point!(luny_static_init);
