/// Which of the two rhythms a reading belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Beat {
    /// Frames.
    Frame,
    /// Physics steps.
    Step,
}
