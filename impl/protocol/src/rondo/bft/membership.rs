//! A node's own request to join or leave, the requests that a leader grants, and leaving.

use std::collections::BTreeMap;

use prefin_crypto::vss::Shape;
use prefin_kernel::Epoch;
use prefin_kernel::rondo::{Height, may_leave, may_reconfigure};

use super::{Effect, Event, Fault, Message, Replica};
use crate::rondo::{Change, NodeKey, Request};

/// How many epochs ahead a request may be. One that keeps coming too late aims further.
const MAX_LEAD: Epoch = 8;

#[derive(Default)]
pub(super) struct Membership {
    /// Its own request, and how many before it have lapsed. Only one is ever live, or a second
    /// could undo a later change.
    own: Option<(Request, Epoch)>,
    /// Checked requests, one for each node, for epochs that have not opened.
    pool: BTreeMap<NodeKey, Request>,
}

impl Replica {
    /// The last epoch that it was a member of, if it is in no later committee that it knows, and
    /// is not asking to join one.
    pub(in crate::rondo) fn final_epoch(&self) -> Option<Epoch> {
        let (me, latest) = (&self.config.key, self.ledger.latest());
        let is_member = |&epoch: &Epoch| {
            self.ledger.configuration(epoch).is_some_and(|c| c.members.contains(me))
        };
        let is_going = !latest.members.contains(me) && self.membership.own.is_none();
        is_going.then(|| (0..latest.epoch()).rev().find(is_member))?
    }

    pub(super) fn leave(&mut self, last_output: Height) {
        let (delivered, batch) = (self.ledger.height(), self.ledger.batch());
        if self.final_epoch().is_some_and(|epoch| may_leave(delivered, last_output, epoch, batch)) {
            self.has_left = true;
            self.note(Event::Left);
        }
    }

    pub(super) fn wish_for(&mut self, change: Change) {
        if self.membership.own.is_none_or(|(request, _)| request.change != change) {
            self.sign_request(change, 0);
        }
    }

    /// Signs its request again if the block that it was for has passed it over.
    pub(super) fn renew_request(&mut self) {
        if let Some((request, lapsed)) = self.membership.own
            && request.epoch < self.ledger.latest().epoch()
        {
            self.sign_request(request.change, lapsed.saturating_add(1));
        }
    }

    fn sign_request(&mut self, change: Change, lapsed: Epoch) {
        let latest = self.ledger.latest();
        let epoch = latest.epoch().saturating_add(lapsed.saturating_sub(1).min(MAX_LEAD - 1));
        let (chain, signer) = (self.ledger.chain(), &*self.config.signer);
        let request = Request::new(chain, change, epoch, self.config.key, signer);
        self.membership.own = latest.members.is_changed_by(&request).then_some((request, lapsed));
        self.send_request();
    }

    pub(super) fn send_request(&mut self) {
        let latest = self.ledger.latest();
        if let Some((request, _)) = self.membership.own.filter(|(r, _)| r.epoch >= latest.epoch()) {
            self.effects.push(Effect::Broadcast(latest.members.clone(), Message::Request(request)));
        }
    }

    /// An epoch's first block is delivered.
    pub(super) fn on_new_committee(&mut self) {
        let latest = self.ledger.latest();
        let Membership { own, pool } = &mut self.membership;
        pool.retain(|_, r| r.epoch >= latest.epoch() && latest.members.is_changed_by(r));
        own.take_if(|(request, _)| !latest.members.is_changed_by(request));
        self.send_request();
    }

    pub(super) fn on_request(&mut self, request: &Request) -> Result<(), Fault> {
        let (latest, pool) = (self.ledger.latest(), &self.membership.pool);
        let lead = request.epoch.checked_sub(latest.epoch());
        let is_admitted = || (self.config.admission)(&request.node, request.epoch);
        let is_wanted = lead.is_some_and(|lead| lead <= MAX_LEAD)
            && latest.members.is_changed_by(request)
            && pool.get(&request.node).is_none_or(|known| known.epoch < request.epoch)
            && (request.change == Change::Leave
                || (pool.len() < Shape::MAX_HOLDERS && is_admitted()));
        if is_wanted {
            if !self.ledger.is_signed(request) {
                return Err(Fault::BadSignature);
            }
            self.membership.pool.insert(request.node, *request);
        }
        Ok(())
    }

    /// The joins that fit, and then the leaves that the committee can spare.
    pub(super) fn requests_to_grant(&self) -> Vec<Request> {
        let current = self.ledger.current();
        let of_kind = |change| {
            let requests = self.membership.pool.values().copied();
            requests.filter(move |r| r.epoch == current.epoch() && r.change == change)
        };
        let room = Shape::MAX_HOLDERS.saturating_sub(current.members.keys().len());
        let mut granted: Vec<Request> = of_kind(Change::Join).take(room).collect();
        let sizes = (0..(current.members.keys().len() + granted.len()) as u64).rev();
        let sizes = sizes.take_while(|&n| may_reconfigure(self.height(), self.ledger.batch(), n));
        granted.extend(of_kind(Change::Leave).zip(sizes).map(|(request, _)| request));
        granted
    }
}
