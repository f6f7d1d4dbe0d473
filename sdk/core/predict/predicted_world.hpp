#pragma once

#include <map>
#include <span>
#include <unordered_map>

#include "sdk/core/replica.hpp"
#include "server/physics/world.hpp"
#include "server/sim/shape_cache.hpp"

namespace tumble::predict {

/// The part of a replica that lies around a few bodies, as a world of the engine's.
class PredictedWorld {
public:
    struct Member {
        physics::BodyId id;
        bool character = false;
        Motion motion = Motion::Static;  ///< In the predicted world, which has no joints: a body with one is kinematic.
        physics::ShapeRef halo;          ///< A sphere a little larger than it. Null for a static body.
        physics::Vec3 center;            ///< Of that, from its origin.
    };

    /// A body to gather others around.
    struct Focus {
        BodyId body = BodyId::None;
        double speed = 0;  ///< At least this, m/s.
    };

    explicit PredictedWorld(physics::World empty) : world(std::move(empty)) {}

    /// Takes in what could meet a focus within that many seconds of `tick`, and lets go of the rest. Returns whether
    /// anything came or went.
    bool gather(const Replica& replica, Tick tick, std::span<const Focus> foci, double seconds, std::size_t max_moving);

    /// Sets right each member that the replica has elsewhere at `tick`, by more than packing could explain. `own` is
    /// exact, as InputReport has it. Returns whether any needed it.
    bool correct(const Replica& replica, Tick tick, const PlainState& own);

    /// Null unless it is a member.
    [[nodiscard]] const Member* find(BodyId body) const;

    /// The members that can move and are touching this one, or nearly, in `later`: a copy of the world.
    [[nodiscard]] std::vector<BodyId> touching(const Member& member, const physics::World& later) const;

    physics::World world;

private:
    /// What is worked out once of each body in view.
    struct Outline {
        Shape shape;
        physics::ShapeRef prepared;  ///< Null if the engine refuses it.
        double radius = 0;           ///< From its origin.
    };

    /// How far a state may be from the server's and stand.
    struct Tolerance {
        double position, rotation, velocity, spin;
    };

    const Outline& outline_of(const ReplicaBody& body);
    void forget_gone(const Replica& replica);
    [[nodiscard]] std::vector<BodyId> choose(const Replica& replica, Tick tick, std::span<const Focus> foci,
                                             double seconds, std::size_t max_moving);
    bool admit(const ReplicaBody& body, Tick tick, Motion motion);
    bool correct_own(const Member& member, const PlainState& own);
    bool correct_other(const Member& member, BodyState state, const Tolerance& tolerance);
    bool impose(const Member& member, const BodyState& state, const Tolerance& tolerance);

    std::map<BodyId, Member> members_;
    std::unordered_map<BodyId, Outline> outlines_;
    ShapeCache shapes_;
};

}  // namespace tumble::predict
