//! What standard error says of the user's code: all that an answer or a gate left unchecked.

use super::args::Args;
use super::exit::Exit;
use super::messages;
use super::policy_notes::PolicyNotes;
use crate::engine::Compared;
use crate::options::Gate;

/// It spans a whole run, as every pair of a series has the same user.
#[derive(Default)]
pub struct UseNotes {
    /// The packages whose uses were looked for.
    searched: Vec<String>,
    is_any_used: bool,
    is_any_used_by_dependents: bool,
    policy: PolicyNotes,
}

impl UseNotes {
    pub fn add(&mut self, compared: &Compared) {
        self.policy.add(compared);
        let package = &compared.outcome.package;
        for report in compared.reports() {
            let Some(summary) = &report.use_summary else { continue };
            self.searched.push(package.clone());
            self.is_any_used |= summary.own.uses > 0;
            self.is_any_used_by_dependents |= summary.uses > summary.own.uses;
            for problem in &summary.unread {
                messages::problem(problem, compared);
            }
            break;
        }
    }

    pub fn finish(self, args: &Args, exit: Exit) {
        self.policy.finish(&args.review, exit);
        let gates = args.gates();
        let is_unused = !self.searched.is_empty() && !self.is_any_used;
        // With only --dependents there is no path to have got wrong.
        if is_unused && !args.review.used_by.is_empty() {
            let package =
                if let [only] = &self.searched[..] { only } else { "any updated package" };
            messages::warning(&format!(
                "no use of {package} was found; check the path after --used-by"
            ));
        }
        let has_gate = gates.iter().any(|gate| matches!(gate, Gate::Uses(_)));
        if is_unused && !self.is_any_used_by_dependents && has_gate && exit == Exit::Complete {
            messages::note("note", "the gate passed without seeing any use");
        }
    }
}
