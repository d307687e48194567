//! Finds the name that was probably meant.

/// Longer names are not typing mistakes, and comparing them takes quadratic time.
const LONGEST_NAME: usize = 100;
const MOST_LISTED: usize = 8;

fn distance(typed: &str, candidate: &str) -> usize {
    let plain =
        |name: &str| name.chars().take(LONGEST_NAME).collect::<String>().to_lowercase().replace('_', "");
    strsim::osa_distance(&plain(typed), &plain(candidate))
}

/// The candidate closest to `typed`, if one is close enough to be a slip. Case and underscores cost nothing.
///
/// ```
/// assert_eq!(luny_core::suggest::nearest("updaet", ["Awake", "Update"]), Some("Update"));
/// assert_eq!(luny_core::suggest::nearest("banana", ["Awake", "Update"]), None);
/// ```
pub fn nearest<S: AsRef<str>>(typed: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    let allowed = typed.chars().count().div_ceil(3);
    candidates
        .into_iter()
        .map(|candidate| (distance(typed, candidate.as_ref()), candidate))
        .filter(|(distance, candidate)| *distance <= allowed && candidate.as_ref() != typed)
        .min_by(|a, b| (a.0, a.1.as_ref()).cmp(&(b.0, b.1.as_ref())))
        .map(|(_, candidate)| candidate)
}

/// Whether two names differ by no more than one letter, or by two that have changed places.
pub fn is_one_slip(typed: &str, meant: &str) -> bool {
    distance(typed, meant) <= 1
}

/// The end of a message about an unknown name: the nearest candidate, else the closest few, else nothing.
///
/// ```
/// use luny_core::suggest::hint;
/// assert_eq!(hint("Fier", ["fire", "jump"]), "; did you mean \"fire\"?");
/// assert_eq!(hint("Crouch", ["fire"]), "; there is \"fire\"");
/// ```
pub fn hint<S: AsRef<str>>(typed: &str, candidates: impl IntoIterator<Item = S>) -> String {
    let mut names: Vec<String> = candidates.into_iter().map(|name| name.as_ref().to_owned()).collect();
    if let Some(name) = nearest(typed, &names) {
        return format!("; did you mean \"{name}\"?");
    }
    names.sort_by_cached_key(|name| (distance(typed, name), name.clone()));
    names.dedup();
    let listed: Vec<String> = names.iter().take(MOST_LISTED).map(|name| format!("\"{name}\"")).collect();
    match names.len() {
        0 => String::new(),
        1 => format!("; there is {}", listed[0]),
        2..=MOST_LISTED => format!("; there are {}", listed.join(", ")),
        count => format!("; there are {} and {} more", listed.join(", "), count - MOST_LISTED),
    }
}

/// Whether the function `name` takes `given` arguments. The error says how many it does take.
pub fn argument_count(
    name: &str,
    taken: std::ops::RangeInclusive<usize>,
    given: usize,
) -> Result<(), String> {
    let count = match taken.clone().into_inner() {
        _ if taken.contains(&given) => return Ok(()),
        (0, 0) => "no arguments".to_owned(),
        (1, 1) => "1 argument".to_owned(),
        (1, usize::MAX) => "at least 1 argument".to_owned(),
        (least, usize::MAX) => format!("at least {least} arguments"),
        (least, most) if least == most => format!("{most} arguments"),
        (least, most) => format!("{least} to {most} arguments"),
    };
    Err(format!("`{name}` takes {count}, not {given}"))
}
