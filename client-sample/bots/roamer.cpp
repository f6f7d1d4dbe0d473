#include "client-sample/bots/roamer.hpp"

#include <cmath>

namespace tumble::bots {

Roamer::Roamer(double radius, Random& random)
    : view_{.radius = radius, .center = {radius * between(random, -0.7, 0.7), 0, radius * between(random, -0.7, 0.7)}},
      goal_(view_.center) {}

const View& Roamer::step(const Replica& replica, const PushableBodies& pushable, Random& random) {
    constexpr double stride = 1.5;  // m
    Vec3& at = view_.center;
    const double distance = std::hypot(goal_.x - at.x, goal_.y - at.y, goal_.z - at.z);
    const double fraction = distance > stride ? stride / distance : 1;
    at = {std::lerp(at.x, goal_.x, fraction), std::lerp(at.y, goal_.y, fraction), std::lerp(at.z, goal_.z, fraction)};
    if (distance <= stride)
        goal_ = pushable.shared.empty() ? Vec3{} : any_of(pushable.shared, replica, random).state().position;
    return view_;
}

}  // namespace tumble::bots
