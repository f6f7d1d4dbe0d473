#include "sdk/core/predict/kinematic_path.hpp"

#include <algorithm>
#include <utility>

#include "server/physics/math/functions.hpp"

namespace tumble::predict {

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

void KinematicPath::observe(const Sample& sample, double tick_rate) {
    if (last_ && sample.tick <= last_->tick) return;
    const std::optional<Measure> before = std::exchange(measure_, measure(sample, tick_rate));
    last_ = sample;
    const Twist earlier_change = std::exchange(last_change_, {});
    change_ = {};
    // One change of pose alone is a body that was put somewhere.
    steers_ = before && measure_ && measure_->from_poses;
    if (!before || !measure_ || !before->exact || !measure_->exact) return;
    for (std::size_t i = 0; i < change_.size(); ++i) {
        const physics::DVec3 change = (measure_->twist[i] - before->twist[i]) / (measure_->tick - before->tick);
        last_change_[i] = change;
        // A sudden turn does not go on.
        if (2 * length(change - earlier_change[i]) < std::max(length(change), length(earlier_change[i])))
            change_[i] = change, steers_ = true;
    }
}

std::optional<KinematicPath::Twist> KinematicPath::twist_in(Tick tick) const {
    if (!steers_) return {};
    const double ticks = static_cast<double>(tick) + 0.5 - measure_->tick;
    return Twist{measure_->twist[0] + change_[0] * ticks, measure_->twist[1] + change_[1] * ticks};
}

}  // namespace tumble::predict
