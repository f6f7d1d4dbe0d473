#pragma once

#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "sdk/core/predict/sources.hpp"
#include "server/physics/math/vector.hpp"
#include "server/sim/shape_cache.hpp"

namespace tumble::predict {

/// Chooses which of a replica's bodies a prediction needs, and prepares their shapes.
class Surroundings {
public:
    /// The space within `radius` of a line.
    struct Region {
        physics::DVec3 from, to;
        double radius = 0;
    };

    /// A body whose surroundings are simulated.
    struct Focus {
        BodyId body = BodyId::None;
        double speed = 0;   ///< It is taken to move at least this fast, in m/s.
        double margin = 0;  ///< Metres that are added to its range.
    };

    struct Choice {
        std::vector<const ReplicaBody*> bodies;  ///< Oldest first.
        std::vector<JointId> joints;
        /// Bodies with a joint that is not simulated. Each is assumed to keep its velocity.
        std::unordered_set<BodyId> held;
    };

    /// The bodies that could meet a focus within that many seconds of `tick` or are in a needed region, and those that
    /// are joined to them. Past `max_moving`, the farthest from the first focus are left out. `foci` must not be empty.
    Choice choose(const Sources& sources, Tick tick, std::span<const Focus> foci, double seconds,
                  std::size_t max_moving);

    /// Notes that the driven body has moved through that region, or that its control function has queried it.
    void need(const Region& region);
    /// Whether the last choice left out a region that has been needed since.
    [[nodiscard]] bool falls_short() const { return falls_short_; }

    /// Null if the engine refuses the shape.
    const physics::ShapeRef& shape_of(const ReplicaBody& body) { return prepare(body).prepared; }

private:
    struct PreparedShape {
        Shape shape;
        physics::ShapeRef prepared;
        double radius = 0;  ///< Of a sphere about the body's origin that holds it.
        std::uint64_t revision = 0;
    };

    const PreparedShape& prepare(const ReplicaBody& body);
    void forget_gone(const Replica& replica);
    /// Where a body can be within that time, as a region.
    Region range_of(const ReplicaBody& body, Tick tick, double seconds, double least_speed);

    std::unordered_map<BodyId, PreparedShape> body_shapes_;
    ShapeCache shapes_;
    std::vector<Region> covered_;  ///< By the last choice.
    std::vector<Region> needed_;   ///< Since the last choice.
    bool falls_short_ = false;
};

}  // namespace tumble::predict
