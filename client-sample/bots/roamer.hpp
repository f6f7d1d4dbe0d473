#pragma once

#include "client-sample/bots/behaviour.hpp"

namespace tumble::bots {

/// Walks a bot's view among the bodies that it sees.
class Roamer {
public:
    /// Starts near the origin.
    Roamer(double radius, Random& random);

    [[nodiscard]] const View& view() const { return view_; }

    /// Moves the view by one second of walking.
    const View& step(const Replica& replica, const PushableBodies& pushable, Random& random);

private:
    View view_;
    Vec3 goal_;
};

}  // namespace tumble::bots
