//! Node classes that extend `LunyBehaviour` and have a script built in.
//!
//! gdext cannot derive one Rust class from another, so these are registered with Godot directly. An instance is
//! a `LunyBehaviour` that Godot knows under another class name.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::ptr;
use std::sync::OnceLock;

use godot::classes::ClassDb;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use godot::private::callbacks;
use godot::register::info::PropertyUsageFlags;
use godot::sys::{self, GodotFfi, interface_fn};
use luny_core::panics;
use luny_script::Script;
use parking_lot::Mutex;

use super::LunyBehaviour;

/// Makes a script a node class that extends `LunyBehaviour`: `node_class!(Patrol = patrol());`.
///
/// The class shows in the Create Node dialog, and the script's `Var.export`s are its properties. The expression
/// is evaluated once, when the first such node needs it.
#[macro_export]
macro_rules! node_class {
    ($class:ident = $script:expr) => {
        const _: () = {
            static SCRIPT: ::std::sync::OnceLock<Option<$crate::luny_script::Script>> =
                ::std::sync::OnceLock::new();
            $crate::luny_core::inventory::submit!($crate::NodeClass {
                name: stringify!($class),
                build: || $script,
                script: &SCRIPT,
            });
        };
    };
}

#[doc(hidden)]
pub struct NodeClass {
    pub name: &'static str,
    pub build: fn() -> Script,
    pub script: &'static OnceLock<Option<Script>>,
}

inventory::collect!(NodeClass);

/// Those that Godot has, each with its name as Godot compares it.
static REGISTERED: Mutex<Vec<(StringName, &'static NodeClass)>> = Mutex::new(Vec::new());

/// The script of the node's class.
pub(super) fn script_of(node: &Gd<LunyBehaviour>) -> Option<Script> {
    let is_its_class = |(name, _): &&(StringName, _)| *name == StringName::from(&node.get_class());
    let (_, class) = *REGISTERED.lock().iter().find(is_its_class)?;
    let complain =
        |panic: &String| tracing::error!("building the script of {} panicked: {panic}", class.name);
    class.script.get_or_init(|| panics::catch(class.build).inspect_err(complain).ok()).clone()
}

pub(crate) fn register() {
    for class in inventory::iter::<NodeClass> {
        let name = StringName::from(class.name);
        if ClassDb::singleton().class_exists(&name) {
            tracing::error!("node_class!({name} = …) is left out, because there is a class {name} already");
            continue;
        }
        // Godot asks only the last class of an object for these, but every class for its list of properties.
        let info = sys::GDExtensionClassCreationInfo4 {
            is_exposed: sys::conv::SYS_TRUE,
            create_instance_func: Some(create),
            free_instance_func: Some(callbacks::free::<LunyBehaviour>),
            notification_func: Some(callbacks::notification::<LunyBehaviour>),
            get_virtual_func: Some(callbacks::get_virtual::<LunyBehaviour>),
            get_func: Some(callbacks::get::<LunyBehaviour>),
            set_func: Some(callbacks::set::<LunyBehaviour>),
            property_can_revert_func: Some(callbacks::property_can_revert::<LunyBehaviour>),
            property_get_revert_func: Some(callbacks::property_get_revert::<LunyBehaviour>),
            validate_property_func: Some(hide_script),
            class_userdata: ptr::from_ref(class).cast_mut().cast(),
            // SAFETY: the other fields are flags, and pointers that may be null.
            ..unsafe { std::mem::zeroed() }
        };
        let parent = LunyBehaviour::class_id().to_string_name();
        // SAFETY: Godot copies the names and the table, and `class` is static.
        unsafe {
            interface_fn!(classdb_register_extension_class4)(
                sys::get_library(),
                name.sys().cast(),
                parent.sys().cast(),
                &info,
            );
        }
        REGISTERED.lock().push((name, class));
    }
}

/// Godot wants a class gone before the one it extends.
pub(crate) fn unregister() {
    for (name, _) in std::mem::take(&mut *REGISTERED.lock()) {
        // SAFETY: this library registered the class.
        unsafe { interface_fn!(classdb_unregister_extension_class)(sys::get_library(), name.sys().cast()) };
    }
}

unsafe extern "C" fn create(class: *mut c_void, notifies: sys::GDExtensionBool) -> sys::GDExtensionObjectPtr {
    // SAFETY: `class` is the static that `register` gave Godot. gdext keeps the Rust side of an object as this
    // library's instance binding, which exists, so the callbacks for making one are not needed.
    unsafe {
        let name = StringName::from((*class.cast::<NodeClass>()).name);
        let object = callbacks::create::<LunyBehaviour>(ptr::null_mut(), sys::conv::SYS_FALSE);
        let token = sys::get_library().cast();
        let instance = interface_fn!(object_get_instance_binding)(object, token, ptr::null());
        interface_fn!(object_set_instance)(object, name.sys().cast(), instance.cast());
        if sys::conv::bool_from_sys(notifies) {
            let id = InstanceId::from_i64(interface_fn!(object_get_instance_id)(object) as i64);
            Gd::<Node>::from_instance_id(id).notify(NodeNotification::POSTINITIALIZE);
        }
        object
    }
}

unsafe extern "C" fn hide_script(
    _instance: sys::GDExtensionClassInstancePtr,
    property: *mut sys::GDExtensionPropertyInfo,
) -> sys::GDExtensionBool {
    // SAFETY: Godot lends a whole description, whose name is a `StringName`.
    unsafe {
        let is_script = StringName::new_from_sys((*property).name.cast()) == "luny_script";
        if is_script {
            (*property).usage = PropertyUsageFlags::NO_EDITOR.ord() as u32;
        }
        sys::conv::bool_to_sys(is_script)
    }
}
