//! Reporting how actions end, and listing those that run.

use temperament::{AgentId, Outcome, Ticket};

use crate::commands::{TM_COMMAND_START, TmCommands, TmTicket};
use crate::crowd::{TmCrowd, with_crowd, with_session};
use crate::pointers::{each, give, item, items};
use crate::status::{Failure, Result, TmStatus};
use crate::value::{TmAgent, TmValue};

impl TmTicket {
    #[inline]
    fn read(&self) -> Result<Ticket> {
        let serial = self.serial.try_into().map_err(|_| Failure::invalid("no command gave this ticket"))?;
        Ok(Ticket::from_parts(AgentId::from_bits(self.agent), serial))
    }
}

fn outcome(succeeded: bool) -> Outcome {
    if succeeded { Outcome::Success } else { Outcome::Failure }
}

/// Reports how an action ended. A ticket that was stopped or finished, or whose agent is gone, is ignored.
///
/// `value` may be null. If it is not, it goes to the action's `result` key on success, or its `reason` key on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_action_finish(
    crowd: *mut TmCrowd,
    ticket: *const TmTicket,
    succeeded: bool,
    value: *const TmValue,
) -> TmStatus {
    with_crowd(crowd, |crowd| unsafe {
        let ticket = item(ticket, "ticket")?.read()?;
        match value.as_ref() {
            Some(value) => crowd.finish_with(ticket, outcome(succeeded), value.read()?)?,
            None => crowd.finish(ticket, outcome(succeeded)),
        }
        Ok(())
    })
}

/// Reports that `count` actions ended in the same way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_crowd_finish_actions(
    crowd: *mut TmCrowd,
    tickets: *const TmTicket,
    count: usize,
    succeeded: bool,
) -> TmStatus {
    with_crowd(crowd, |crowd| {
        let tickets = unsafe { items(tickets, count, "tickets") }?;
        each(tickets, |ticket| ticket.read().map(|ticket| crowd.finish(ticket, outcome(succeeded))))
    })
}

/// An agent's running actions as start commands, oldest first, to rebuild the game's side after a load. They are lent
/// until you call this again on this crowd, or free it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_agent_running_actions(
    crowd: *mut TmCrowd,
    agent: TmAgent,
    out_commands: *mut TmCommands,
) -> TmStatus {
    with_session(crowd, |session| {
        let list = || {
            let runs = session.crowd.running_actions(AgentId::from_bits(agent))?;
            session.running.clear();
            for run in runs {
                session.running.push_run(TM_COMMAND_START, run.action, run.ticket, &run.arguments);
            }
            Ok(session.running.lend())
        };
        unsafe { give(out_commands, list) }
    })
}
