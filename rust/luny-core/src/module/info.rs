pub use semver::Version;

/// What a module says about itself.
///
/// ```
/// use luny_core::module::{Dependency, ModuleInfo, Version};
///
/// let info = ModuleInfo::new("game.saves")
///     .version(Version::new(1, 2, 0))
///     .depends_on(Dependency::hard("luny.script").at_least(Version::new(0, 1, 0)));
/// assert_eq!(info.name, "game.saves");
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ModuleInfo {
    /// Unique in the game.
    pub id: String,
    /// For people. The id by default.
    pub name: String,
    /// 1.0.0 by default.
    pub version: Version,
    /// What it is for.
    pub description: String,
    /// Among modules that do not depend on each other, the lower runs first. Zero by default.
    pub priority: i64,
    /// The modules it needs or can use.
    pub dependencies: Vec<Dependency>,
}

impl ModuleInfo {
    /// The defaults for a module with this id.
    pub fn new(id: impl Into<String>) -> Self {
        let id = id.into();
        let version = Version::new(1, 0, 0);
        Self {
            name: id.clone(),
            id,
            version,
            description: String::new(),
            priority: 0,
            dependencies: Vec::new(),
        }
    }

    /// The defaults for one of Luny's own modules, which have Luny's version.
    #[doc(hidden)]
    pub fn built_in(id: &str) -> Self {
        Self::new(id).version(env!("CARGO_PKG_VERSION").parse().expect("Cargo checks the version"))
    }

    /// Sets the display name.
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Sets the version.
    pub fn version(self, version: Version) -> Self {
        Self { version, ..self }
    }

    /// Sets the description.
    pub fn description(self, description: impl Into<String>) -> Self {
        Self { description: description.into(), ..self }
    }

    /// Sets the priority.
    pub fn priority(self, priority: i64) -> Self {
        Self { priority, ..self }
    }

    /// Adds a dependency.
    pub fn depends_on(mut self, dependency: Dependency) -> Self {
        self.dependencies.push(dependency);
        self
    }
}

/// How much one module needs another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DependencyKind {
    /// Start-up is aborted without it.
    Hard,
    /// It comes first if it is there and new enough, and counts as absent otherwise.
    Soft,
    /// The two exchange events. This is documentation and changes nothing.
    EventBased,
}

/// One module's need for another.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Dependency {
    /// The other module.
    pub id: String,
    /// How much it is needed.
    pub kind: DependencyKind,
    /// The oldest version that will do.
    pub min_version: Option<Version>,
}

impl Dependency {
    /// A dependency on any version.
    pub fn new(id: impl Into<String>, kind: DependencyKind) -> Self {
        Self { id: id.into(), kind, min_version: None }
    }

    /// See [`DependencyKind::Hard`].
    pub fn hard(id: impl Into<String>) -> Self {
        Self::new(id, DependencyKind::Hard)
    }

    /// See [`DependencyKind::Soft`].
    pub fn soft(id: impl Into<String>) -> Self {
        Self::new(id, DependencyKind::Soft)
    }

    /// See [`DependencyKind::EventBased`].
    pub fn event_based(id: impl Into<String>) -> Self {
        Self::new(id, DependencyKind::EventBased)
    }

    /// Sets the oldest version that will do.
    pub fn at_least(self, version: Version) -> Self {
        Self { min_version: Some(version), ..self }
    }

    pub(super) fn accepts(&self, other: &ModuleInfo) -> bool {
        other.id == self.id && self.min_version.as_ref().is_none_or(|oldest| other.version >= *oldest)
    }
}
