//! The values of exported variables, as the properties of a node have them.

use godot::prelude::*;
use luny_script::{Export, Holder, Script};

use crate::engine::values::whole;

/// The most items that are copied. Godot's collections can contain themselves.
const MOST_ITEMS: usize = 1_000_000;
const DEEPEST: usize = 128;

pub(crate) fn export_named<'a>(program: &'a Script, name: &StringName) -> Option<&'a Export> {
    program.outline().exports.iter().find(|export| *name == export.name.as_str())
}

/// `value` as the property of `export` has it. A `Whole()` one drops a fraction, as an `int` does.
pub(crate) fn shown(value: Variant, export: Option<&Export>) -> Variant {
    match value.get_type() {
        _ if !export.is_some_and(|export| export.is_whole) => value,
        VariantType::FLOAT => integer(value),
        _ => with_integers(&value, DEEPEST, &mut { MOST_ITEMS }).unwrap_or(value),
    }
}

/// A number without its fraction, as an `int`. Anything else stays as it is.
pub(crate) fn integer(value: Variant) -> Variant {
    let number = (value.get_type() == VariantType::FLOAT).then(|| whole(value.to::<f64>().trunc()));
    number.flatten().map_or(value, |number| number.to_variant())
}

/// `value` as GDScript has the variable or the result that it is of.
pub(crate) fn as_declared(value: Variant, program: &Script, holder: &Holder) -> Variant {
    let outline = program.outline();
    match holder {
        _ if outline.integers.contains(holder) => integer(value),
        Holder::Variable(name) => shown(value, outline.exports.iter().find(|export| *export.name == **name)),
        _ => value,
    }
}

fn with_integers(value: &Variant, levels: usize, items: &mut usize) -> Option<Variant> {
    *items = items.checked_sub(1)?;
    let mut inner = |item: &Variant| with_integers(item, levels.checked_sub(1)?, items);
    Some(match value.get_type() {
        VariantType::FLOAT => whole(value.to()).map_or_else(|| value.clone(), |number| number.to_variant()),
        VariantType::ARRAY => {
            let list = value.to::<AnyArray>();
            let copy: VarArray = list.iter_shared().map(|item| inner(&item)).collect::<Option<_>>()?;
            if list.is_read_only() { copy.into_read_only() } else { copy }.to_variant()
        }
        VariantType::DICTIONARY => {
            let (map, mut copy) = (value.to::<AnyDictionary>(), VarDictionary::new());
            for (key, item) in map.iter_shared() {
                copy.set(&inner(&key)?, &inner(&item)?);
            }
            if map.is_read_only() { copy.into_read_only() } else { copy }.to_variant()
        }
        _ => value.clone(),
    })
}
