#pragma once

#include <cstdint>
#include <optional>

#include "server/physics/body_def.hpp"

namespace tumble::physics {

class History;

/// Which bodies a query sees.
struct QueryFilter {
    std::uint32_t mask = 0xFFFF'FFFF;  ///< It must meet a body's layer.
    bool triggers = false;             ///< See triggers as well as colliders.
    std::optional<BodyId> ignore;      ///< Usually the body that asks. It need not exist any more.
    /// With this, a cast sees the bodies that lived at `moment` and still do, where they were then. Overlaps ignore it.
    const History* past = nullptr;
    double moment = 0;  ///< A fractional tick that `past` holds.
};

/// Where a segment or a moving shape first meets a shape.
struct Hit {
    double t = 0;  ///< In [0, 1], from the start to the end.
    DVec3 point;
    Vec3 normal;  ///< Out of what was hit. At t = 0 it opposes the cast.
};

struct BodyHit : Hit {
    BodyId body;
};

/// Where a shape's origin is, and how it is turned.
struct Pose {
    DVec3 position;
    Quat rotation;
};

}  // namespace tumble::physics
