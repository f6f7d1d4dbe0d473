#include "protocol/channel/rate_control.hpp"

#include <utility>

namespace tumble::channel {
namespace {

using namespace std::chrono_literals;

// Bytes a second.
constexpr double initial_rate = 1e6;
constexpr double min_rate = 8000;

constexpr Duration shortest_period = 200ms;
constexpr Duration best_lifetime = 30s;

/// A little more than a delayed acknowledgement adds to a round trip.
constexpr Duration ack_noise = 30ms;
constexpr Duration tolerated_queue = 40ms;

/// Congestion is suspected when the loss is this far above twice the tolerated loss. Measured loss varies widely,
/// because lost acknowledgements count too.
constexpr double suspect_loss = 0.12;
constexpr double max_loss_variation = 0.3;

}  // namespace

RateControl::RateControl(double cap) : cap_(cap), rate_(initial_rate) {}

void RateControl::set_cap(double cap) { cap_ = cap; }

void RateControl::restart(Time now) {
    *this = RateControl(cap_);
    cut_ = now;
}

void RateControl::on_round_trip(Time sent, Time now) {
    const Duration sample = now - sent;
    if (last_sample_ > Duration{}) jitter_ += (std::chrono::abs(sample - last_sample_) - jitter_) / 8;
    last_sample_ = sample;
    best_[0] = std::min(best_[0], sample);
    if (sent < cut_) return;
    period_.quickest = std::min(period_.quickest, sample);
    ++period_.samples;
}

void RateControl::on_fate(Time sent, bool lost) {
    if (sent < cut_) return;
    ++resolved_;
    if (lost) ++lost_;
}

void RateControl::update(Time now) {
    if (period_.start == Time{}) period_ = {.start = best_since_ = now};
    const Duration length = now - period_.start;
    if (length < shortest_period || period_.samples < 3) return;

    const double sending = period_.sent / to_seconds(length);
    // Traffic far below the minimum rate causes no congestion, and no cut would slow it.
    const bool trickle = sending < min_rate / 2 && !trial_;
    if (trickle) resolved_ = lost_ = 0;
    if ((has_standing_queue(now) || loss_is_heavy()) && !trickle) {
        back_off(sending, period_.delivered / to_seconds(length), now);
    } else if (!trial_ && rate_ < cap_ && rate_ < std::max(2 * sending, initial_rate)) {
        const bool near_ceiling = rate_ > 0.8 * ceiling_ && rate_ < 1.25 * ceiling_;
        rate_ *= near_ceiling ? 1.04 : 1.25;
    }
    period_ = {.start = now};
}

bool RateControl::has_standing_queue(Time now) {
    const Duration quickest = period_.quickest;
    if (now - best_since_ > best_lifetime) {
        best_ = {quickest, best_[0]};
        best_since_ = now;
    }
    if (quickest - std::min(best_[0], best_[1]) <= tolerated_queue + 2 * jitter_) {
        cuts_in_a_row_ = 0;
        return false;
    }
    ++cuts_in_a_row_;
    if (std::chrono::abs(quickest - standing_) > ack_noise || cuts_in_a_row_ == 1) {
        standing_ = quickest;
        futile_cuts_ = 0;
    } else if (++futile_cuts_ == 3) {
        // A delay that cuts do not change comes from a longer route, and not from a queue that we fill.
        best_ = {quickest, quickest};
        cuts_in_a_row_ = 0;
        ceiling_ = 0;
        return false;
    }
    return true;
}

bool RateControl::loss_is_heavy() {
    const bool enough = trial_ ? resolved_ >= 60 : resolved_ >= 100 || (resolved_ >= 40 && lost_ >= 12);
    if (!enough) return false;
    const double count = std::exchange(resolved_, 0);
    const double loss = std::exchange(lost_, 0) / count;
    const bool from_the_start = !std::exchange(loss_measured_, true);
    if (trial_) return evaluate_trial(loss);
    if (loss > tolerated_loss_ + std::min(tolerated_loss_, max_loss_variation) + suspect_loss) {
        // If the path always had this loss, the rate that it delivers is known, and one cut is enough.
        trial_ = Trial{loss, rate(), from_the_start && loss < 0.5};
        return true;
    }
    if (loss < tolerated_loss_ / 3) tolerated_loss_ *= 0.75;
    return false;
}

/// Returns whether to slow down further.
bool RateControl::evaluate_trial(double loss) {
    const bool familiar = loss > tolerated_loss_ / 2 && loss < 1.5 * tolerated_loss_;
    const bool stayed = familiar || loss > trial_->loss / 3;
    // The first cut was based on a rate measured before the loss began, and may have been too small.
    if (stayed && !familiar && loss > 2 * suspect_loss && !std::exchange(trial_->last_cut, true)) return true;
    if (stayed) {
        tolerated_loss_ = std::max(tolerated_loss_, loss);
        rate_ = trial_->rate;
        ceiling_ = 0;
    }
    trial_.reset();
    return false;
}

void RateControl::back_off(double sending, double delivering, Time now) {
    if (cuts_in_a_row_ > 0) trial_.reset();
    if (cuts_in_a_row_ <= 1) ceiling_ = delivering;
    // The floor is for a period in which the peer stalled, and so acknowledged next to nothing.
    rate_ = std::max({0.8 * std::min(delivering, rate()), std::min(sending, rate()) / 16, min_rate});
    cut_ = now;
    resolved_ = lost_ = 0;
}

}  // namespace tumble::channel
