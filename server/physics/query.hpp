#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "server/physics/body_def.hpp"

namespace tumble::physics {

class History;

/// Which bodies a query sees.
struct QueryFilter {
    std::uint32_t mask = 0xFFFF'FFFF;  ///< A body is seen if its layer shares a bit with this.
    bool triggers = false;             ///< See triggers as well as colliders.
    std::optional<BodyId> ignore;      ///< A body to skip, usually the one that asks. A stale id is allowed.
    /// If set, a cast sees the bodies that existed at `moment` and still do, at their poses of that time. Overlap
    /// queries ignore it.
    const History* past = nullptr;
    double moment = 0;                   ///< A fractional tick within those stored in `past`.
    std::function<bool(BodyId)> accept;  ///< If set, it is asked about each body that passes the other tests.
};

/// Where a segment or a moving shape first meets a shape.
struct Hit {
    double t = 0;  ///< The fraction of the way from the start to the end, in [0, 1].
    DVec3 point;
    Vec3 normal;  ///< Points out of the shape that was hit. At t = 0 it opposes the cast.
};

struct BodyHit : Hit {
    BodyId body;
};

/// One point where a body touches another.
struct ContactPoint {
    BodyId body;  ///< The other body.
    DVec3 point;
    Vec3 normal;        ///< Points out of the other body.
    float impulse = 0;  ///< Along the normal in the last step, N s.
};

/// The position of a shape's origin, and its rotation.
struct Pose {
    DVec3 position;
    Quat rotation;
};

}  // namespace tumble::physics
