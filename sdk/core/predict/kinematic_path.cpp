#include "sdk/core/predict/kinematic_path.hpp"

#include <algorithm>
#include <limits>

#include "server/physics/math/functions.hpp"

namespace tumble::predict {
namespace {

/// Three measures give a velocity, an acceleration and its rate of change.
constexpr std::size_t max_measures_used = 3;

}  // namespace

std::optional<KinematicPath::Measure> KinematicPath::measure(const Sample& sample, double tick_rate) const {
    const auto now = static_cast<double>(sample.tick);
    if (sample.twist != Twist{}) return Measure{now - 0.5, sample.twist, false, sample.exact};
    if (!last_ || last_->twist != Twist{}) return {};
    if (last_->center == sample.center && last_->rotation == sample.rotation) return {};
    const auto ticks = static_cast<double>(sample.tick - last_->tick);
    const physics::DVec3 turn = widen(physics::turn_of(sample.rotation * inverse(last_->rotation)));
    return Measure{now - ticks / 2,
                   {(sample.center - last_->center) * (tick_rate / ticks), turn * (tick_rate / ticks)},
                   true,
                   sample.exact && last_->exact};
}

// Lagrange's form.
physics::DVec3 KinematicPath::extrapolate(std::span<const Measure> measures, std::size_t part, double tick) {
    physics::DVec3 sum;
    for (const Measure& one : measures) {
        double weight = 1;
        for (const Measure& other : measures)
            weight *= &other == &one ? 1 : (tick - other.tick) / (one.tick - other.tick);
        sum += one.twist[part] * weight;
    }
    return sum;
}

void KinematicPath::observe(const Sample& sample, double tick_rate) {
    if (last_ && sample.tick <= last_->tick) return;
    const std::optional<Measure> newest = measure(sample, tick_rate);
    last_ = sample;
    if (!newest) return measures_.clear();
    if (measures_.size() > max_measures_used) measures_.erase(measures_.begin());

    // A polynomial is used if it would have foreseen this measure much better than a simpler one. After a sudden turn
    // none has, so the turn is not carried on.
    const bool exact = newest->exact && std::ranges::all_of(measures_, &Measure::exact);
    for (std::size_t part = 0; part < used_.size(); ++part) {
        used_[part] = 1;
        double least_error = std::numeric_limits<double>::infinity();
        for (std::size_t count = 1; exact && count <= measures_.size(); ++count) {
            const physics::DVec3 foreseen = extrapolate(std::span(measures_).last(count), part, newest->tick);
            const double error = length(foreseen - newest->twist[part]);
            if (2 * error < least_error) used_[part] = count, least_error = error;
        }
    }
    measures_.push_back(*newest);
}

std::optional<KinematicPath::Twist> KinematicPath::twist_in(Tick tick) const {
    // A single change of pose is no path: the body was only put somewhere else.
    if (measures_.size() < 2 || (!measures_.back().from_poses && std::ranges::max(used_) == 1)) return {};
    Twist twist;
    for (std::size_t part = 0; part < twist.size(); ++part)
        twist[part] = extrapolate(std::span(measures_).last(used_[part]), part, static_cast<double>(tick) + 0.5);
    return twist;
}

}  // namespace tumble::predict
