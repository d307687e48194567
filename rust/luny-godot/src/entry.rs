//! The function that Godot calls first.
#![allow(unsafe_code)]

/// Defines Luny's entry point under the name `$symbol`.
#[doc(hidden)]
#[macro_export]
macro_rules! entry_point {
    ($symbol:ident) => {
        use ::godot::init::{ExtensionLibrary, InitStage, gdextension};
        use ::godot::sys;

        struct Addon;

        // SAFETY: Luny keeps to gdext's rules for objects, and runs scripts on the main thread alone.
        #[gdextension(entry_symbol = luny_bindings_init)]
        unsafe impl ExtensionLibrary for Addon {
            fn on_stage_init(stage: InitStage) {
                $crate::on_stage_init(stage);
            }

            fn on_stage_deinit(stage: InitStage) {
                $crate::on_stage_deinit(stage);
            }
        }

        #[unsafe(no_mangle)]
        unsafe extern "C" fn $symbol(
            interface: sys::GDExtensionInterfaceGetProcAddress,
            library: sys::GDExtensionClassLibraryPtr,
            initialization: *mut sys::GDExtensionInitialization,
        ) -> sys::GDExtensionBool {
            // SAFETY: the arguments are Godot's.
            unsafe { luny_bindings_init($crate::adapt_interface(interface), library, initialization) }
        }
    };
}

#[cfg(feature = "entry")]
entry_point!(luny_init);
