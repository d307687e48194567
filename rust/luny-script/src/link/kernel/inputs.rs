//! What a kernel reads before it computes: the instances' numbers, what they share, and where things are.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use luny_core::engine::{HostId, Space, Target};
use luny_core::{ObjectId, Point, Value};
use smallvec::SmallVec;

use super::sheet::{DUE, Lane, Mask, Sheet};
use crate::runner::{Flags, Global};
use crate::{Crowd, Operand, Slot, Unit};

/// A crowd that looks at more objects than this has targets of its own, and is left to the closures.
const MOST_WATCHED: usize = 4;

type Watched = SmallVec<[ObjectId; MOST_WATCHED]>;

/// A variable or a field of the instances.
#[derive(Clone, Copy)]
pub(super) struct Stored {
    pub word: usize,
    pub lane: Lane,
    /// A field always holds a number.
    pub is_variable: bool,
    pub is_written: bool,
}

/// A number that is the same for all.
pub(super) enum Common {
    Global(Rc<Global>),
    /// The game's clock, as routines see it in their turn.
    Time(Unit),
}

/// Where an object or a point comes from.
pub(super) enum Sight {
    Own(Slot),
    Global(Rc<Global>),
    Shared(Operand<Value>),
}

#[derive(Default)]
pub(super) struct Inputs {
    pub stored: Vec<Stored>,
    pub common: Vec<(Common, Lane)>,
    /// One for each of the sheet's columns of places, with the condition that there is no place.
    pub sights: Vec<(Sight, Mask)>,
}

/// The members of the crowd that is in the sheet.
pub(super) struct Rows<'a> {
    pub words: [&'a [Cell<f64>]; 64],
    pub hosts: [HostId; 64],
}

impl<'a> Rows<'a> {
    pub fn new() -> Self {
        Self { words: [&[]; 64], hosts: [HostId(0); 64] }
    }
}

/// Does `work` for each number of `stored` in these rows and the word that it stands for.
#[inline(always)]
pub(super) fn exchange(
    stored: &[Stored],
    sheet: &mut Sheet,
    words: &[&[Cell<f64>]; 64],
    rows: Range<usize>,
    work: impl Fn(&mut f64, &Cell<f64>),
) {
    // Finding a row's words costs more than copying one, so each pass takes several.
    let (fours, rest) = stored.as_chunks::<4>();
    let (twos, rest) = rest.as_chunks::<2>();
    fours.iter().for_each(|stored| pass(stored, sheet, words, rows.clone(), &work));
    twos.iter().for_each(|stored| pass(stored, sheet, words, rows.clone(), &work));
    rest.as_chunks::<1>().0.iter().for_each(|stored| pass(stored, sheet, words, rows.clone(), &work));
}

#[inline(always)]
fn pass<const N: usize>(
    stored: &[Stored; N],
    sheet: &mut Sheet,
    words: &[&[Cell<f64>]; 64],
    rows: Range<usize>,
    work: impl Fn(&mut f64, &Cell<f64>),
) {
    let lanes = stored.each_ref().map(|stored| stored.lane.0);
    let mut columns = sheet.columns.get_disjoint_mut(lanes).expect("each word has a column of its own");
    let places = stored.each_ref().map(|stored| stored.word);
    let last = places.into_iter().fold(0, usize::max);
    for row in rows.start..rows.end.min(64) {
        let words = &words[row][..=last];
        columns.iter_mut().zip(places).for_each(|(column, place)| work(&mut column[row], &words[place]));
    }
}

impl Inputs {
    /// Fills the sheet with as many of the crowd as are plain, from its first on.
    pub fn load<'a>(&self, crowd: &Crowd<'a>, sheet: &mut Sheet, rows: &mut Rows<'a>) {
        // The second behaviour of a host must see where the first has moved it.
        let twins = if self.sights.is_empty() { Flags::NONE } else { Flags::HAS_TWIN };
        // The debugger shows how each task of a watched one went.
        let barred = twins | Flags::WATCHED;
        let (due, mut due_rows, mut count) = (Flags::due(crowd.beat), 0, 0);
        for run in crowd.clone().take(64).take_while(|run| !run.instance.has(barred)) {
            (rows.words[count], rows.hosts[count]) = (run.words, run.instance.id);
            (due_rows, count) = (due_rows | u64::from(run.instance.has(due)) << count, count + 1);
        }
        (sheet.count, sheet.masks[DUE.0]) = (count, due_rows);
        exchange(&self.stored, sheet, &rows.words, 0..count, |number, word| *number = word.get());
        self.stored
            .iter()
            .filter(|stored| stored.is_variable)
            .for_each(|stored| sheet.cut_at_nan(stored.lane));
        for (common, lane) in &self.common {
            sheet[*lane].fill(match common {
                Common::Global(global) => match *global.value.borrow() {
                    Value::Number(number) => number,
                    _ => f64::NAN,
                },
                Common::Time(unit) => crowd.game.clocks.now(*unit),
            });
        }
        if !self.sights.is_empty() && sheet.count > 0 {
            let (watched, count) = (self.look(crowd, sheet), sheet.count);
            sheet.count = crowd.game.engine.survey(&rows.hosts[..count], &watched, &mut sheet.hosts[..count]);
        }
    }

    /// Fills the columns of places, and returns the objects that they are of.
    fn look(&self, crowd: &Crowd, sheet: &mut Sheet) -> Watched {
        let (mut watched, mut positions) = (Watched::new(), [None; MOST_WATCHED]);
        let mut locate = |value: Value| -> Option<Point> {
            let Value::Object(object) = value else { return value.as_point() };
            if let Some(index) = watched.iter().position(|known| *known == object) {
                return positions[index];
            }
            let position = positions.get_mut(watched.len())?;
            watched.push(object);
            *position = crowd.game.engine.position(Target::Object(object), Space::World);
            *position
        };
        for ((sight, missing), places) in self.sights.iter().zip(&mut sheet.places) {
            let missing = &mut sheet.masks[missing.0];
            *missing = 0;
            let shared = match sight {
                Sight::Own(slot) => {
                    for (row, run) in crowd.clone().take(sheet.count).enumerate() {
                        match locate(slot.get(&run)) {
                            Some(place) => places[row] = place,
                            None => *missing |= 1 << row,
                        }
                    }
                    continue;
                }
                Sight::Global(global) => Some(global.value.borrow().clone()),
                Sight::Shared(operand) => crowd.clone().next().and_then(|run| operand.get(&run).ok()),
            };
            match shared.and_then(&mut locate) {
                Some(place) => places.fill(place),
                None => *missing = u64::MAX,
            }
        }
        watched
    }
}
