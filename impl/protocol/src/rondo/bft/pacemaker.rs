//! Timers and the view change. Nothing here bears on safety but [`Replica::enter_view`].
//!
//! A view's timer starts only once a quorum has reached that view, and t + 1 members in higher
//! views pull the others along. So views cannot drift apart, however long messages are lost.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use prefin_kernel::rondo::{Height, Phase, View, after_enter_view, may_enter_view};
use prefin_kernel::{Coalition, Party};

use super::{Event, Fault, Message, Replica, Task};
use crate::rondo::poller::neighbour;
use crate::rondo::{NodeKey, Qc};

/// A view's timeout doubles at most this many times.
const MAX_DOUBLINGS: u64 = 16;

/// What a replica knows of the others' views at its height.
#[derive(Default)]
pub(super) struct Pacemaker {
    /// The highest view that each member has announced.
    views: BTreeMap<Party, View>,
    /// The last view whose timer it started.
    timed: View,
    /// The highest prepareQC that they have shown.
    pub best_qc: Option<Arc<Qc>>,
}

impl Replica {
    pub(super) fn start(&mut self) {
        self.enter_height();
        self.schedule(Task::Remind, self.config.patience);
        if !self.is_member() {
            neighbour(&self.ledger, self.config.key).into_iter().for_each(|peer| self.ask(peer));
            self.poll();
        }
    }

    pub(super) fn enter_height(&mut self) {
        self.pacemaker = Pacemaker::default();
        self.keep_pace();
        self.reopen_backlog();
    }

    pub(super) fn enter_view(&mut self, height: Height, view: View) {
        if self.is_member() && may_enter_view(self.state(), height, view) {
            self.durable.state = after_enter_view(self.state(), view);
            self.lead.enter_view();
            self.store();
            self.note(Event::EnteredView { height, view });
            self.announce_view();
            self.keep_pace();
            self.reopen_backlog();
        }
    }

    pub(super) fn on_new_view(
        &mut self,
        sender: NodeKey,
        view: View,
        high_qc: Option<&Arc<Qc>>,
    ) -> Result<(), Fault> {
        let party = self.party(&sender).ok_or(Fault::Stranger)?;
        let best = self.pacemaker.best_qc.as_ref().map_or(0, |qc| qc.vote.view);
        if let Some(qc) = high_qc.filter(|qc| qc.vote.view > best) {
            if qc.vote.phase != Phase::Prepare {
                return Err(Fault::BadCertificate);
            }
            self.check(qc)?;
            self.pacemaker.best_qc = Some(qc.clone());
        }
        let announced = self.pacemaker.views.entry(party).or_default();
        if view > *announced {
            *announced = view;
            self.keep_pace();
        }
        Ok(())
    }

    pub(super) fn remind(&mut self) {
        if self.view() > 1 {
            self.announce_view();
        }
        self.poll();
        self.send_request();
        self.renew_request();
        self.schedule(Task::Remind, self.config.patience);
    }

    /// An honest member is in `view` or above.
    pub(super) fn hurry_to(&mut self, view: View) {
        self.schedule(Task::EnterView { height: self.height(), view }, Duration::ZERO);
    }

    /// Whether a quorum has reached its view. Everybody starts a height in view 1.
    pub(super) fn is_in_step(&self) -> bool {
        self.pacemaker.timed == self.view()
    }

    fn announce_view(&mut self) {
        let (height, view, high_qc) = (self.height(), self.view(), self.durable.high_qc.clone());
        self.broadcast(Message::NewView { height, view, high_qc });
    }

    fn keep_pace(&mut self) {
        if !self.is_member() {
            return;
        }
        let (height, view) = (self.height(), self.view());
        let honest_view = self.view_reached_by(Coalition::has_honest_party);
        if honest_view > view {
            self.hurry_to(honest_view);
        } else if !self.is_in_step() && self.view_reached_by(Coalition::is_quorum) >= view {
            self.pacemaker.timed = view;
            // One of any t + 1 leaders is honest, so only that many failures show too short a wait.
            let leaders = self.ledger.current().setup.vss.shape().threshold() as u64;
            let doublings = (view.saturating_sub(1) / leaders).min(MAX_DOUBLINGS);
            let task = Task::EnterView { height, view: view.saturating_add(1) };
            self.schedule(task, self.config.patience.saturating_mul(1 << doublings));
        }
    }

    /// The highest view that enough members have reached.
    fn view_reached_by(&self, is_enough: impl Fn(&Coalition) -> bool) -> View {
        let committee = self.ledger.current().members.committee();
        let mut views: Vec<_> = self.pacemaker.views.iter().map(|(&p, &view)| (view, p)).collect();
        views.sort_unstable();
        let mut members = Coalition::new(committee);
        let reached = views.into_iter().rev().find(|&(_, party)| {
            members.add(committee, party);
            is_enough(&members)
        });
        reached.map_or(1, |(view, _)| view)
    }
}
