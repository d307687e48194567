//! The addon's entry point. It keeps from gdext the calls for a `LunyBehaviour` that would do nothing.
//!
//! gdext locks a node for every notification, with two system calls, and a node gets about a dozen in its life. Its
//! callbacks cannot be chosen, so they are replaced as it registers the class with Godot.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_char};
use std::mem::transmute;
use std::sync::OnceLock;

use godot::init::{__gdext_load_library, is_editor_hint};
use godot::prelude::*;
use godot::sys::{self, GodotFfi};

use crate::behaviour::{LunyBehaviour, classes};

type Lookup = unsafe extern "C" fn(*const c_char) -> sys::GDExtensionInterfaceFunctionPtr;
type Register = unsafe extern "C" fn(
    sys::GDExtensionClassLibraryPtr,
    sys::GDExtensionConstStringNamePtr,
    sys::GDExtensionConstStringNamePtr,
    *const sys::GDExtensionClassCreationInfo4,
);

const REGISTER: &CStr = c"classdb_register_extension_class4";

static GODOTS_LOOKUP: OnceLock<Lookup> = OnceLock::new();

struct Addon;

// SAFETY: Luny keeps to gdext's rules for objects, and runs scripts on the main thread alone.
// The attribute's own entry point is not used, but it also brings what gdext needs to be unloaded.
#[gdextension(entry_symbol = luny_unfiltered_init)]
unsafe impl ExtensionLibrary for Addon {
    fn on_stage_init(stage: InitStage) {
        crate::on_stage_init(stage);
    }

    fn on_stage_deinit(stage: InitStage) {
        crate::on_stage_deinit(stage);
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn luny_init(
    godots_lookup: Lookup,
    library: sys::GDExtensionClassLibraryPtr,
    initialization: *mut sys::GDExtensionInitialization,
) -> sys::GDExtensionBool {
    GODOTS_LOOKUP.get_or_init(|| godots_lookup);
    // SAFETY: these are Godot's own arguments, and `lookup` answers as Godot's does.
    unsafe { __gdext_load_library::<Addon>(Some(lookup), library, initialization) }
}

unsafe extern "C" fn lookup(name: *const c_char) -> sys::GDExtensionInterfaceFunctionPtr {
    // SAFETY: `name` is a C string, and whoever asks for `REGISTER` calls it as a `Register`.
    unsafe {
        let godots = GODOTS_LOOKUP.get()?(name)?;
        let is_register = CStr::from_ptr(name) == REGISTER;
        Some(if is_register { transmute::<Register, unsafe extern "C" fn()>(register) } else { godots })
    }
}

unsafe extern "C" fn register(
    library: sys::GDExtensionClassLibraryPtr,
    class: sys::GDExtensionConstStringNamePtr,
    parent: sys::GDExtensionConstStringNamePtr,
    info: *const sys::GDExtensionClassCreationInfo4,
) {
    // SAFETY: the arguments are those of Godot's function, which copies the table.
    unsafe {
        let Some(godots) = GODOTS_LOOKUP.get().and_then(|lookup| lookup(REGISTER.as_ptr())) else { return };
        let mut info = *info;
        if StringName::new_from_sys(class.cast()) == LunyBehaviour::class_id().to_string_name() {
            info.notification_func = Some(classes::notify_if_heeded);
            // Its only virtual method is for the editor, and Godot asks anew for each node.
            info.get_virtual_func = info.get_virtual_func.filter(|_| is_editor_hint());
        }
        transmute::<unsafe extern "C" fn(), Register>(godots)(library, class, parent, &info);
    }
}
