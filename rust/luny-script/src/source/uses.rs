//! The names that a script shares with the rest of its project, and what its blocks tell of their values.

use std::sync::Arc;

use luny_ir::Span;

/// One place that gives or needs a name which the script cannot check by itself.
#[derive(Clone, Debug, PartialEq)]
pub struct Use {
    /// What it does with the name.
    pub role: Role,
    /// The name, which may be computed.
    pub name: Origin,
    /// Where the name is given.
    pub span: Span,
}

/// What a [`Use`] does with its name.
#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    /// It raises an event.
    SendsEvent,
    /// It hears an event.
    HandlesEvent,
    /// It reads a global.
    ReadsGlobal,
    /// It assigns to a global.
    SetsGlobal,
    /// It gives a global its first value.
    DefinesGlobal,
    /// It asks about a group.
    ReadsGroup,
    /// It puts a node into a group.
    JoinsGroup,
    /// It looks for a node, starting at this one.
    FindsNode(Search, Origin),
    /// It gives this node the name.
    NamesNode(Origin),
    /// It reaches a member of this object.
    Member(Access, Origin),
    /// It adds a signal to the host.
    DefinesSignal,
    /// It adds a variable to the scripts of some object.
    AddsVariable,
    /// It adds a signal to some object.
    AddsSignal,
    /// It puts a node that it has got from anywhere into the tree. The name means nothing.
    AddsNode,
    /// It plays a clip on this player.
    PlaysClip(Origin),
    /// It spawns a scene under this node, or else in the current scene.
    Spawns(Option<Origin>),
    /// It makes a scene the current one.
    OpensScene,
    /// It loads a file, to do anything with.
    Loads,
    /// It makes an object of a class.
    MakesObject,
    /// It asks whether an object has this member or child, or is of this class, and so expects that it may not.
    Tests,
    /// It lets code in another file set this variable or call this function.
    Shares,
    /// It changes what the scenes say. The name means nothing.
    Changes(Aspect),
}

/// How a node is looked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Search {
    /// By its path.
    Path,
    /// By its name, at any depth.
    Descendant,
    /// By its name in the current scene, or its path from that scene's root.
    Scene,
}

/// How a member is reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// It is read, and the owner may be a map.
    Read,
    /// It is written, and the owner may be a map.
    Write,
    /// It is called with so many arguments.
    Call(usize),
    /// It is emitted or heard.
    Signal,
    /// It is a variable of the owner's scripts, and is read.
    ReadVariable,
    /// It is a variable of the owner's scripts, and is written.
    WriteVariable,
}

/// What a running game may change about its scenes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Aspect {
    /// Which node lies under which.
    Parents,
    /// The clips of players.
    Clips,
    /// The scripts of nodes.
    Scripts,
    /// The members of objects that are no nodes: some, such as a plug-in's, answer to any name.
    Members,
    /// The properties of objects: one with `_get` or `_set` answers to any name.
    Properties,
}

/// Where a value comes from, as far as its blocks tell.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Origin {
    /// It may be anything.
    #[default]
    Unknown,
    /// Null.
    Nothing,
    /// A constant string, and where it is written.
    Text(Arc<str>, Span),
    /// These, printed one after another.
    Joined(Arc<[Origin]>),
    /// One of these.
    Either(Arc<[Origin]>),
    /// Whatever is put there; see [`Flow`].
    Held(Holder),
    /// What code outside the file passes to the function of this name.
    Passed(Arc<str>),
    /// What scenes store for the exported string of this name.
    Stored(Arc<str>),
    /// The host.
    Host,
    /// An object of this class, or of one that extends it.
    Object(Arc<str>),
    /// The same, for a holder that takes nothing else.
    Declared(Arc<str>),
    /// The singleton or autoload of this name.
    Singleton(Arc<Origin>),
    /// The node that a search from the first finds by the second.
    Node(Search, Arc<[Origin; 2]>),
    /// The first player of clips at or below the host.
    Player,
    /// A member of the group of this name.
    Group(Arc<Origin>),
    /// The root of a new instance of this scene.
    Instance(Arc<Origin>),
    /// An object's property, or the result of its method.
    Member(Arc<Origin>, Arc<str>),
    /// A list of these.
    List(Arc<Origin>),
    /// An item of this list, or a member of the group of this name.
    Item(Arc<Origin>),
}

/// What keeps a value for later.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Holder {
    /// A variable of the instance.
    Variable(Arc<str>),
    /// A local or a parameter, by a number that no other in the script has.
    Local(usize),
    /// The result of a function.
    Result(Arc<str>),
    /// The item of any loop.
    LoopItem,
}

/// One value that a script puts into a holder.
#[derive(Clone, Debug, PartialEq)]
pub struct Flow {
    /// Where it goes.
    pub holder: Holder,
    /// Where it comes from.
    pub origin: Origin,
}

impl Origin {
    /// Any node.
    pub fn any_node() -> Self {
        Self::Object("Node".into())
    }

    /// The node that `search` finds by `name`, starting at this one.
    pub fn find(self, search: Search, name: Self) -> Self {
        Self::Node(search, Arc::new([self, name]))
    }

    /// A string that is written nowhere.
    pub fn text(text: &str) -> Self {
        Self::Text(text.into(), Span::default())
    }
}
