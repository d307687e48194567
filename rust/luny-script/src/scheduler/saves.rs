//! A block's way to save slots.

use luny_ir::{Fault, Severity, Site};

use crate::snapshot;
use crate::state::Run;

impl Run<'_> {
    /// `Save.Write(slot)`. What goes wrong is reported at `site`.
    pub fn write_slot(&self, slot: &str, site: Site) {
        for problem in snapshot::write_slot(self.game, slot) {
            self.report_slot(site, problem);
        }
    }

    /// `Save.Read(slot)`. What goes wrong is reported at `site`, and changes nothing.
    pub fn read_slot(&self, slot: &str, site: Site) {
        match snapshot::read_slot(self.game, Some(self.instance), slot) {
            Ok(were_reset) => self.game.compute_globals(&were_reset),
            Err(problem) => self.report_slot(site, problem),
        }
    }

    /// `Save.Delete(slot)`. What goes wrong is reported at `site`.
    pub fn delete_slot(&self, slot: &str, site: Site) {
        if let Err(problem) = snapshot::delete_slot(self.game, slot) {
            self.report_slot(site, problem);
        }
    }

    /// `Save.Reset()`.
    pub fn reset_saved_globals(&self) {
        self.game.compute_globals(&snapshot::reset_saved(self.game));
    }

    /// A place reports only once, but one `Save.Write` serves many slots and globals.
    fn report_slot(&self, site: Site, problem: String) {
        if self.game.globals.slots.reported.borrow_mut().insert(problem.clone()) {
            self.instance.program.sites[site.0 as usize].1[Severity::Error as usize].set(false);
        }
        self.report(site, Fault::new(problem));
    }
}
