#pragma once

#include <map>
#include <span>
#include <unordered_map>

#include "sdk/core/replica.hpp"
#include "server/sim/simulation.hpp"

namespace tumble::predict {

/// Owns the driven body in the predicted world, where every other body is the server's.
inline constexpr PlayerId local_player{1};

/// The part of a replica that lies around a few bodies, as a simulation that the client can step.
class PredictedWorld {
public:
    /// A body of the replica that is being simulated.
    struct Member {
        BodyId local_id = BodyId::None;  ///< Its id in `sim`, which differs from the server's.
        bool character = false;
        Motion motion = Motion::Static;  ///< A body with a joint or wheels is kinematic here.
        physics::Vec3 center;            ///< Of its bounding sphere, from its origin.
        float bounding_radius = 0;
        std::uint64_t revision = 0;  ///< Of the description that it was made from.
    };

    /// A body whose surroundings are simulated.
    struct Focus {
        BodyId body = BodyId::None;
        double speed = 0;  ///< It is taken to move at least this fast, in m/s.
    };

    /// `own` is the body that the client's input drives.
    PredictedWorld(server::Simulation empty, BodyId own) : sim(std::move(empty)), own_(own) {}

    /// Adds the bodies that could meet a focus within that many seconds of `tick`, and removes the rest. Returns
    /// whether any came or went.
    bool gather(const Replica& replica, Tick tick, std::span<const Focus> foci, double seconds, std::size_t max_moving);

    /// Whether a body that is being simulated, or the driven one, was edited since the last gather().
    [[nodiscard]] bool has_edits(const Replica& replica) const;

    /// Corrects each body whose predicted state differs from the server's at `tick` by more than quantisation could
    /// explain (reconciliation). `own` is the driven body's exact state. Returns whether any body was corrected.
    bool correct(const Replica& replica, Tick tick, const PlainState& own);

    /// Null unless the body is being simulated.
    [[nodiscard]] const Member* find(BodyId body) const;

    /// The server's id of a body of `sim`. None if it is not a member.
    [[nodiscard]] BodyId replica_id(BodyId local_id) const;

    /// The bodies that can move and are touching this one, or nearly, in `later`, which is a copy of `sim`.
    [[nodiscard]] std::vector<BodyId> touching(const Member& member, const server::Simulation& later) const;

    server::Simulation sim;

private:
    /// The shape of a body in view, prepared once.
    struct PreparedShape {
        Shape shape;
        physics::ShapeRef prepared;  ///< Null if the engine refuses it.
        double radius = 0;           ///< Of a sphere about the body's origin that holds it.
        std::uint64_t revision = 0;
    };

    /// How far a state may be from the server's without being corrected.
    struct Tolerance {
        double position, rotation, velocity, spin;
    };

    const PreparedShape& shape_of(const ReplicaBody& body);
    void forget_gone(const Replica& replica);
    [[nodiscard]] std::vector<BodyId> choose(const Replica& replica, Tick tick, std::span<const Focus> foci,
                                             double seconds, std::size_t max_moving);
    bool add(const ReplicaBody& body, Tick tick, Motion motion);
    bool edit_own(Member& member, const ReplicaBody& body);
    bool correct_own(const Member& member, const PlainState& own);
    bool correct_other(const Member& member, BodyState state, const Tolerance& tolerance);
    bool set_if_different(const Member& member, const BodyState& state, const Tolerance& tolerance);

    BodyId own_;
    std::uint64_t own_revision_ = 0;
    std::map<BodyId, Member> members_;
    std::unordered_map<BodyId, PreparedShape> body_shapes_;
    ShapeCache shapes_;
};

}  // namespace tumble::predict
