//! Virtual methods that Godot may call inside one another.

/// Implements an interface whose methods take the object as a `Gd`, so that none holds a binding. The two lists are
/// the methods that gdext declares with `&self` and with `&mut self`.
///
/// gdext moves a `gd_self` method out of the trait, so a required one needs a twin there. Godot is given the first.
macro_rules! reentrant_virtuals {
    (
        impl $interface:ident for $class:ident;
        shared { $($(#[$shared_safety:ident])? fn $shared:ident($this:ident $(, $a:ident: $a_type:ty)*) $(-> $result:ty)? { $($body:tt)* })* }
        exclusive { $($(#[$safety:ident])? fn $name:ident($that:ident $(, $b:ident: $b_type:ty)*) $(-> $outcome:ty)? { $($work:tt)* })* }
    ) => {
        #[godot_api]
        #[allow(unsafe_code)]
        impl $interface for $class {
            $(
                #[func(gd_self)]
                fn $shared($this: Gd<Self> $(, $a: $a_type)*) $(-> $result)? { $($body)* }

                $($shared_safety)? fn $shared(&self $(, $a: $a_type)*) $(-> $result)? {
                    unreachable!()
                }
            )*
            $(
                #[func(gd_self)]
                fn $name($that: Gd<Self> $(, $b: $b_type)*) $(-> $outcome)? { $($work)* }

                $($safety)? fn $name(&mut self $(, $b: $b_type)*) $(-> $outcome)? {
                    unreachable!()
                }
            )*
        }
    };
}

pub(crate) use reentrant_virtuals;
