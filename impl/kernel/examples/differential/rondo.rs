//! The cases of Rondo's rules.

use prefin_kernel::Party;
use prefin_kernel::rondo::*;

use crate::inputs::{Seeded, lists};
use crate::notation::{case, print_case};

const PHASES: [Phase; 3] = [Phase::Prepare, Phase::PreCommit, Phase::Commit];

pub fn cases(seeded: &mut Seeded) {
    print_case("MIN_COMMITTEE_SIZE", &[], &MIN_COMMITTEE_SIZE);
    epochs(&[0, 1, 2, 3, 4, 5, 6, 7, u64::MAX - 1, u64::MAX]);
    views(&[0, 1, 2, 3]);
    views(&[0, u64::MAX - 1, u64::MAX]);
    for _ in 0..10 {
        let (epoch, batch) = (seeded.bits(31) as u64, seeded.bits(31) as u64);
        epochs(&[
            epoch,
            epoch + 1,
            batch,
            epoch * batch,
            epoch * batch + 1,
            (epoch + 1) * batch + 1,
        ]);
        views(&[epoch * batch, epoch * batch + 1]);
    }
    for parties in (0..=4).flat_map(|size| lists(&[0, 1, 2, 3, 6, u32::MAX].map(Party), size)) {
        for size in [0, 1, 3, 4, 6, 7, 10, 1 << 32, u64::MAX] {
            case!(has_enough_dealers(&parties, size));
            case!(has_enough_holders(&parties, size));
        }
    }
}

fn epochs(values: &[u64]) {
    for pair in lists(values, 2) {
        let (height, batch) = (pair[0], pair[1]);
        case!(at_height(height));
        case!(epoch_of(height, batch));
        case!(index_of(height, batch));
        case!(opens_epoch(height, batch));
        case!(may_release(pair[0], pair[1]));
        for &third in values {
            case!(knows_committee(height, third, batch));
            case!(may_reconfigure(height, batch, third));
            case!(may_output_beacon(pair[0], pair[1], third));
            for &epoch in values {
                case!(may_leave(height, third, epoch, batch));
            }
        }
    }
}

fn views(values: &[u64]) {
    for four in lists(values, 4) {
        for voted in PHASES.map(Some).into_iter().chain([None]) {
            let state =
                BftState { height: four[0], view: four[1], voted, high_qc: four[2], lock: four[3] };
            case!(after_prepare(state));
            case!(after_pre_commit(state));
            case!(after_commit(state));
            case!(after_deliver(state));
            for &value in values {
                case!(unlocks(state, value));
                case!(may_deliver(state, value));
                case!(after_enter_view(state, value));
            }
            for pair in lists(values, 2) {
                votes(state, pair[0], pair[1], values);
            }
        }
    }
}

fn votes(state: BftState, height: Height, view: View, qc_views: &[View]) {
    case!(may_enter_view(state, height, view));
    case!(may_pre_commit(state, height, view));
    case!(may_commit(state, height, view));
    for phase in PHASES {
        case!(may_cast(state, phase, height, view));
    }
    for &qc_view in qc_views {
        case!(may_prepare(state, height, view, false, qc_view));
        case!(may_prepare(state, height, view, true, qc_view));
    }
}
