//! Memory for instances, taken a batch at a time so that those of one script lie side by side.
//!
//! Allocated one by one they would lie between the engine's much larger nodes, and a phase would spend most of
//! its time waiting for memory.

use std::rc::{Rc, Weak};

use luny_core::ObjectId;
use luny_core::engine::HostId;

use crate::state::{Game, Handle, Instance, InstancePool, Program, Store};

const LARGEST_BATCH: usize = 256;

fn batch(program: &Program, stand_in: &Rc<Program>, count: usize) -> Vec<Rc<Instance>> {
    let mut spares: Vec<_> = (0..count).map(|_| Rc::new(Instance::blank(stand_in.clone()))).collect();
    for spare in spares.iter_mut().filter_map(Rc::get_mut) {
        spare.store = Store::new(&program.layout.first_words);
    }
    spares.reverse();
    spares
}

impl Game {
    /// A dormant instance with its variables' constant first values.
    pub(super) fn new_instance(
        &self,
        program: Rc<Program>,
        id: HostId,
        node: ObjectId,
        handle: Weak<Handle>,
    ) -> Rc<Instance> {
        let InstancePool { spares, last_batch } = &program.pool;
        if spares.borrow().is_empty() {
            let stand_in = self.program(None);
            let count = if Rc::ptr_eq(&stand_in, &program) {
                1
            } else {
                (2 * last_batch.get()).clamp(1, LARGEST_BATCH)
            };
            last_batch.set(count);
            spares.replace(batch(&program, &stand_in, count));
        }
        let mut instance = spares.borrow_mut().pop().expect("the pool was just filled");
        let blank = Rc::get_mut(&mut instance).expect("a spare has one owner");
        (blank.program, blank.id, blank.node, blank.handle) = (program, id, node, handle);
        for variable in &instance.program.variables.all {
            variable.new_first().into_iter().for_each(|first| instance.store.set(variable.slot.0, first));
        }
        instance
    }
}
