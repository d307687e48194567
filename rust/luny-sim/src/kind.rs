macro_rules! kinds {
    ($($kind:ident)*) => {
        /// The classes of node that the simulated engine has. Each stands for Godot's class of that name.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Kind {
            $(#[doc = concat!("`", stringify!($kind), "`.")] $kind,)*
        }

        impl Kind {
            /// The kind that stands for Godot's class `name`.
            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $(stringify!($kind) => Some(Self::$kind),)*
                    _ => None,
                }
            }
        }
    };
}

kinds! {
    Node Node2D Node3D Control Label Button ProgressBar
    Area2D StaticBody2D CharacterBody2D RigidBody2D Camera2D
    Area3D StaticBody3D CharacterBody3D RigidBody3D Camera3D
    AnimationPlayer AudioStreamPlayer LunyBehaviour
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dimension {
    Flat,
    Solid,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Collider {
    Area,
    Static,
    Character,
    Rigid,
}

impl Kind {
    pub(crate) fn dimension(self) -> Option<Dimension> {
        match self {
            Self::Node | Self::AnimationPlayer | Self::AudioStreamPlayer | Self::LunyBehaviour => None,
            Self::Node3D
            | Self::Area3D
            | Self::StaticBody3D
            | Self::CharacterBody3D
            | Self::RigidBody3D
            | Self::Camera3D => Some(Dimension::Solid),
            _ => Some(Dimension::Flat),
        }
    }

    pub(crate) fn collider(self) -> Option<Collider> {
        match self {
            Self::Area2D | Self::Area3D => Some(Collider::Area),
            Self::StaticBody2D | Self::StaticBody3D => Some(Collider::Static),
            Self::CharacterBody2D | Self::CharacterBody3D => Some(Collider::Character),
            Self::RigidBody2D | Self::RigidBody3D => Some(Collider::Rigid),
            _ => None,
        }
    }

    pub(crate) fn has_signal(self, signal: &str) -> bool {
        match signal {
            "ready" | "tree_entered" | "tree_exiting" => true,
            "emitted" | "state_changed" | "destroyed" => self == Self::LunyBehaviour,
            "pressed" => self == Self::Button,
            _ => false,
        }
    }
}
