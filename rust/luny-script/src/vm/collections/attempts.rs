//! The work of each form. `None` means that nothing has changed, and that the native is to be called.

use luny_core::engine::Presence;
use luny_core::{List, Map, Value};
use luny_ir::Register;

use super::operands::{index, lend, list, map, number, put, shared};
use crate::state::{Access, Run};

/// A list that is longer is searched by the native, which charges for that.
const SHORT: usize = 64;

/// Writes `value` to `to`. The `loans` keep `value` borrowed, and end first, since writing can drop a resource.
macro_rules! give {
    ($run:ident, $to:expr, $value:expr, $loans:expr) => {
        give!($run, $to, $value, $loans, Text List Map)
    };
    ($run:ident, $to:expr, $value:expr, $loans:expr, $($shared:ident)*) => {{
        let to: Register = $to;
        match $value {
            &Value::Number(number) => {
                drop($loans);
                $run.write_number(to, number);
            }
            &Value::Vector2(vector) => {
                drop($loans);
                $run.write(to, vector.into());
            }
            &Value::Object(object) => {
                drop($loans);
                $run.write(to, object.into());
            }
            $(Value::$shared(reference) => {
                let reference = reference.clone();
                drop($loans);
                $run.store(to).share(to.word, || Value::$shared(reference));
            })*
            other => {
                let other = other.clone();
                drop($loans);
                $run.write(to, other);
            }
        }
    }};
}

/// Drops two loans, of which the first is of the second.
macro_rules! both {
    ($inner:ident, $outer:ident) => {{
        drop($inner);
        $outer
    }};
}

#[inline(always)]
pub(super) fn read_number(run: &Run, access: &Access) -> Option<()> {
    let index = index(run, access.key)?;
    let number = list(run, access.owner)?.number(index)?;
    put(run, access.result?, number)
}

#[inline(always)]
pub(super) fn read_item(run: &Run, access: &Access) -> Option<()> {
    let (list, index) = (list(run, access.owner)?, index(run, access.key)?);
    let items = list.items();
    give!(run, access.result?, items.get(index)?, both!(items, list));
    Some(())
}

#[inline(always)]
pub(super) fn read_entry(run: &Run, access: &Access) -> Option<()> {
    let map = map(run, access.owner)?;
    let found = lend(
        run,
        access.key,
        #[inline(always)]
        |key| map.lend(key),
    )?;
    give!(run, access.result?, &*found, both!(found, map));
    Some(())
}

#[inline(never)]
pub(super) fn get_entry(run: &Run, access: &Access) -> Option<()> {
    read_entry(run, access).or_else(|| {
        map(run, access.owner)?;
        run.copy(access.result?, access.value);
        Some(())
    })
}

#[inline(always)]
pub(super) fn next_number(run: &Run, access: &Access) -> Option<u32> {
    let (index, count) = (index(run, access.key)?, number(run, access.key));
    let item = list(run, access.owner)?.number(index)?;
    put(run, access.value, item)?;
    put(run, access.key, count + 1.0).map(|()| 1)
}

/// `key` counts the items that a loop has had. While there is another, the test of the result is passed over.
#[inline(always)]
pub(super) fn next_item(run: &Run, access: &Access) -> Option<u32> {
    let (list, index) = (list(run, access.owner)?, index(run, access.key)?);
    let items = list.items();
    let Some(item) = items.get(index) else {
        drop(both!(items, list));
        run.write(access.result?, false.into());
        return Some(0);
    };
    give!(run, access.value, item, both!(items, list));
    run.write_number(access.key, f64::from(index as u32 + 1));
    Some(1)
}

/// Like [`next_item`], in a loop over a group. The native passes over a member that is gone.
#[inline(always)]
pub(super) fn next_member(run: &Run, access: &Access) -> Option<u32> {
    let index = index(run, access.key)?;
    let member = list(run, access.members)?.items().get(index).map(Value::as_object);
    let Some(member) = member else {
        run.write(access.result?, false.into());
        return Some(0);
    };
    let member = member.filter(|member| run.engine().presence(*member) == Presence::Alive)?;
    run.write_number(access.key, f64::from(index as u32 + 1));
    run.write(access.value, member.into());
    Some(1)
}

#[inline(always)]
fn give_null(run: &Run, access: &Access) {
    if let Some(result) = access.result {
        run.write(result, Value::Null);
    }
}

#[inline(always)]
pub(super) fn write_number(run: &Run, access: &Access) -> Option<()> {
    let new = Some(number(run, access.value)).filter(|new| !new.is_nan() && access.result.is_none())?;
    list(run, access.owner)?.replace_number(index(run, access.key)?, new).then_some(())
}

#[inline(always)]
pub(super) fn write_item(run: &Run, access: &Access) -> Option<()> {
    let list = List::clone(&*list(run, access.owner)?);
    list.set(index(run, access.key)?, run.read(access.value)).ok()??;
    give_null(run, access);
    Some(())
}

#[inline(always)]
pub(super) fn write_entry(run: &Run, access: &Access) -> Option<()> {
    let (map, new) = (map(run, access.owner)?, number(run, access.value));
    if !new.is_nan()
        && lend(
            run,
            access.key,
            #[inline(always)]
            |key| map.replace_number(key, new),
        )
    {
        drop(map);
    } else {
        let own = Map::clone(&map);
        drop(map);
        own.insert(&run.read(access.key), run.read(access.value)).ok()?;
    }
    give_null(run, access);
    Some(())
}

#[inline(never)]
pub(super) fn has_number(run: &Run, access: &Access) -> Option<()> {
    let wanted = Some(number(run, access.key)).filter(|wanted| !wanted.is_nan())?;
    let has_it = {
        let list = list(run, access.owner).filter(|list| list.len() <= SHORT)?;
        list.items().iter().any(|item| matches!(item, Value::Number(number) if *number == wanted))
    };
    run.write(access.result?, has_it.into());
    Some(())
}

#[inline(never)]
pub(super) fn has_key(run: &Run, access: &Access) -> Option<()> {
    let map = map(run, access.owner)?;
    let has_it = lend(
        run,
        access.key,
        #[inline(always)]
        |key| map.lend(key).is_some(),
    );
    drop(map);
    run.write(access.result?, has_it.into());
    Some(())
}

#[inline(never)]
pub(super) fn erase_key(run: &Run, access: &Access) -> Option<()> {
    let (map, result) = (Map::clone(&*map(run, access.owner)?), access.result?);
    let had_it = map.remove(&run.read(access.key)).ok()?.is_some();
    run.write(result, had_it.into());
    Some(())
}

#[inline(never)]
pub(super) fn append(run: &Run, access: &Access) -> Option<()> {
    let (list, new) = (List::clone(&*list(run, access.owner)?), number(run, access.value));
    if new.is_nan() || !list.push_number(new) {
        list.push(run.read(access.value)).ok()?;
    }
    give_null(run, access);
    Some(())
}

#[inline(always)]
fn pop(run: &Run, access: &Access, index: impl FnOnce(&List) -> Option<usize>) -> Option<()> {
    let (list, result) = (List::clone(&*list(run, access.owner)?), access.result?);
    run.write(result, list.remove(index(&list)?).ok()??);
    Some(())
}

#[inline(never)]
pub(super) fn pop_back(run: &Run, access: &Access) -> Option<()> {
    pop(run, access, |list| list.len().checked_sub(1))
}

#[inline(never)]
pub(super) fn pop_front(run: &Run, access: &Access) -> Option<()> {
    pop(run, access, |_| Some(0))
}

#[inline(always)]
fn count(run: &Run, access: &Access) -> Option<u32> {
    match &*shared(run, access.owner)? {
        Value::List(list) => Some(list.len() as u32),
        Value::Map(map) => Some(map.len() as u32),
        _ => None,
    }
}

#[inline(always)]
pub(super) fn list_size(run: &Run, access: &Access) -> Option<()> {
    let size = list(run, access.owner)?.len() as u32;
    put(run, access.result?, size.into())
}

#[inline(always)]
pub(super) fn size(run: &Run, access: &Access) -> Option<()> {
    run.write_number(access.result?, count(run, access)?.into());
    Some(())
}

#[inline(never)]
pub(super) fn is_empty(run: &Run, access: &Access) -> Option<()> {
    run.write(access.result?, (count(run, access)? == 0).into());
    Some(())
}
