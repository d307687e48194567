use glam::{Vec2, Vec3};

/// A position, direction or scale in a 2D or a 3D world.
#[derive(Clone, Copy, Debug, PartialEq)]
// Keeps X and Y in one aligned word. A load that straddles two stores would stall every position handed back.
#[repr(u64)]
pub enum Point {
    /// In 2D, where Y points down.
    Flat(Vec2),
    /// In 3D, where Y points up and forward is -Z.
    Solid(Vec3),
}

impl Point {
    /// A copy that reads no more than was written. A plain copy of what a call has just returned stalls the processor.
    #[inline(always)]
    pub fn reread(&self) -> Self {
        match self {
            Self::Flat(point) => Self::Flat(Vec2::new(point.x, point.y)),
            Self::Solid(point) => Self::Solid(Vec3::new(point.x, point.y, point.z)),
        }
    }

    /// This point in a 2D world: a 3D one means (x, -y).
    #[inline]
    pub fn flat(self) -> Vec2 {
        match self {
            Self::Flat(point) => point,
            Self::Solid(point) => Vec2::new(point.x, -point.y),
        }
    }

    /// This point in a 3D world: a 2D one lies on the ground plane, with up as forward.
    #[inline]
    pub fn solid(self) -> Vec3 {
        match self {
            Self::Flat(point) => Vec3::new(point.x, 0.0, point.y),
            Self::Solid(point) => point,
        }
    }

    /// This point in the world that `other` is in.
    #[inline]
    pub fn like(self, other: Self) -> Self {
        match other {
            Self::Flat(_) => Self::Flat(self.flat()),
            Self::Solid(_) => Self::Solid(self.solid()),
        }
    }

    /// Of two points, the one that is in the world of this one.
    #[inline(always)]
    pub fn either(self, flat: Vec2, solid: Vec3) -> Self {
        match self {
            Self::Flat(_) => Self::Flat(flat),
            Self::Solid(_) => Self::Solid(solid),
        }
    }

    /// This point moved by the offset that is for its world.
    #[inline]
    pub fn moved_by(self, flat: Vec2, solid: Vec3) -> Self {
        match self {
            Self::Flat(point) => Self::Flat(point + flat),
            Self::Solid(point) => Self::Solid(point + solid),
        }
    }

    /// The way to `other`, in the world of this point.
    #[inline]
    pub fn offset_to(self, other: Self) -> Self {
        match self {
            Self::Flat(from) => Self::Flat(other.flat() - from),
            Self::Solid(from) => Self::Solid(other.solid() - from),
        }
    }

    /// This point moved by up to `reach` towards `goal`, and never past it.
    #[inline]
    pub fn towards(self, goal: Self, reach: f32) -> Self {
        match self {
            Self::Flat(from) => Self::Flat(from.move_towards(goal.flat(), reach)),
            Self::Solid(from) => Self::Solid(from.move_towards(goal.solid(), reach)),
        }
    }

    /// This direction with a length of 1, unless it has no length.
    #[inline]
    pub fn unit(self) -> Option<Self> {
        match self {
            Self::Flat(direction) => direction.try_normalize().map(Self::Flat),
            Self::Solid(direction) => direction.try_normalize().map(Self::Solid),
        }
    }

    /// Whether no component is NaN or infinite.
    #[inline]
    pub fn is_finite(self) -> bool {
        match self {
            Self::Flat(point) => point.is_finite(),
            Self::Solid(point) => point.is_finite(),
        }
    }
}
