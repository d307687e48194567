use std::rc::Rc;

use luny_core::{Text, Value};
use luny_script::Script;

use crate::{Kind, Node};

pub(crate) type Method = Rc<dyn Fn(&Node, &[Value]) -> Value>;

/// The text of a `.luny` file, or a script that is built already.
pub trait IntoScript {
    /// The script. Text is built as the file `res://<name>.luny`.
    fn into_script(self, name: &str) -> Script;
}

impl IntoScript for &str {
    fn into_script(self, name: &str) -> Script {
        crate::Files::default().add(name, self)
    }
}

impl IntoScript for &String {
    fn into_script(self, name: &str) -> Script {
        self.as_str().into_script(name)
    }
}

impl IntoScript for String {
    fn into_script(self, name: &str) -> Script {
        self.as_str().into_script(name)
    }
}

impl IntoScript for Script {
    fn into_script(self, _name: &str) -> Script {
        self
    }
}

impl IntoScript for &Script {
    fn into_script(self, _name: &str) -> Script {
        self.clone()
    }
}

/// A description of a node and everything below it. Its clones share their scripts, as the
/// instances of a scene do.
#[derive(Clone)]
#[must_use = "a blueprint does nothing until it is added"]
pub struct Blueprint {
    pub(crate) name: Text,
    pub(crate) kind: Kind,
    pub(crate) script: Option<Script>,
    pub(crate) overrides: Vec<(Text, Value)>,
    pub(crate) properties: Vec<(Text, Value)>,
    pub(crate) groups: Vec<Text>,
    pub(crate) signals: Vec<Text>,
    pub(crate) methods: Vec<(Text, Method)>,
    pub(crate) clips: Vec<Text>,
    pub(crate) radius: Option<f32>,
    pub(crate) children: Vec<Blueprint>,
}

impl Blueprint {
    /// A plain node of that kind.
    pub fn new(name: &str, kind: Kind) -> Self {
        Self {
            name: name.into(),
            kind,
            script: None,
            overrides: Vec::new(),
            properties: Vec::new(),
            groups: Vec::new(),
            signals: Vec::new(),
            methods: Vec::new(),
            clips: Vec::new(),
            radius: None,
            children: Vec::new(),
        }
    }

    /// Adds a behaviour with this script, as a child named `Luny`, then `Luny2` and so on.
    /// On a [`Kind::LunyBehaviour`] it sets the script.
    pub fn script(mut self, script: impl IntoScript) -> Self {
        let script = script.into_script(&self.name);
        if self.kind == Kind::LunyBehaviour {
            self.script = Some(script);
            return self;
        }
        let name = match self.children.iter().filter(|child| child.kind == Kind::LunyBehaviour).count() {
            0 => "Luny".to_owned(),
            earlier => format!("Luny{}", earlier + 1),
        };
        self.child(Self::new(&name, Kind::LunyBehaviour).script(script))
    }

    /// Overrides a variable of the last script, as the inspector does.
    #[track_caller]
    pub fn var(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.last_behaviour().overrides.push((name.into(), value.into()));
        self
    }

    /// Sets `enabled`, `order`, `input_device` or `input_pattern` on the behaviour of the last script.
    #[track_caller]
    pub fn option(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.last_behaviour().properties.push((name.into(), value.into()));
        self
    }

    #[track_caller]
    fn last_behaviour(&mut self) -> &mut Self {
        if self.kind == Kind::LunyBehaviour {
            return self;
        }
        let last = self.children.iter_mut().rfind(|child| child.kind == Kind::LunyBehaviour);
        last.expect("give the blueprint a script first")
    }

    /// Sets a property such as `position`, or gives the node a new one.
    pub fn set(mut self, property: &str, value: impl Into<Value>) -> Self {
        self.properties.push((property.into(), value.into()));
        self
    }

    /// Puts the node in a group.
    pub fn group(mut self, group: &str) -> Self {
        self.groups.push(group.into());
        self
    }

    /// Gives the node a signal.
    pub fn signal(mut self, signal: &str) -> Self {
        self.signals.push(signal.into());
        self
    }

    /// Gives the node a method, which gets the node and the arguments and may do anything to the game.
    /// The engine calls `_ready`, `_physics_process` and `_process` as Godot does.
    pub fn method<R: Into<Value>>(
        mut self,
        name: &str,
        body: impl Fn(&Node, &[Value]) -> R + 'static,
    ) -> Self {
        self.methods.push((name.into(), Rc::new(move |node, arguments| body(node, arguments).into())));
        self
    }

    /// Gives an area or a body the shape of a circle or a sphere.
    pub fn radius(mut self, radius: f32) -> Self {
        self.radius = Some(radius);
        self
    }

    /// Gives a [`Kind::AnimationPlayer`] a clip.
    pub fn clip(mut self, clip: &str) -> Self {
        self.clips.push(clip.into());
        self
    }

    /// Adds a child.
    pub fn child(mut self, child: Self) -> Self {
        self.children.push(child);
        self
    }
}
