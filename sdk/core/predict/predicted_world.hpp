#pragma once

#include <map>
#include <unordered_map>

#include "sdk/core/predict/kinematic_path.hpp"
#include "sdk/core/predict/surroundings.hpp"
#include "server/sim/simulation.hpp"

namespace tumble::predict {

/// The part of a replica that lies around a few bodies, as a simulation that the client can step. That has ids and
/// ticks of its own, which are called local.
class PredictedWorld {
public:
    /// A body of the replica that is being simulated.
    struct Member {
        BodyId local_id = BodyId::None;
        PlayerId owner = PlayerId::Server;
        bool character = false;
        Motion motion = Motion::Static;  ///< A dynamic body with a joint that is not simulated is kinematic here.
        physics::Vec3 center;            ///< Of its bounding sphere, from its origin.
        float bounding_radius = 0;
        std::uint64_t revision = 0;  ///< Of the description that it was made from.
        Tick added = 0;
        Tick agreed = 0;  ///< When the server last sent its state, or had it asleep in the same place.
        KinematicPath path;
    };

    /// `own` is the body that the client's input drives.
    PredictedWorld(const Sources& sources, server::Simulation empty, BodyId own)
        : sim(std::move(empty)), sources_(sources), own_(own) {}

    /// Adds what was chosen, with its joints and the fields, and removes the rest. Returns whether anything changed.
    bool gather(const Surroundings::Choice& choice, Surroundings& shapes, Tick tick);

    /// Whether a body that is being simulated, a joint or a field has changed since the last gather().
    [[nodiscard]] bool has_edits(Tick tick) const;

    /// Corrects each body whose predicted state differs from the server's at the tick of the input report, by more than
    /// quantisation could explain (reconciliation). Returns whether any was corrected.
    bool correct();

    /// Gives `copy` the commands that the server is expected to run on the state of that tick.
    void run_expected(server::Simulation& copy, Tick tick) const;

    [[nodiscard]] BodyId own() const { return own_; }
    /// Null unless the body is being simulated.
    [[nodiscard]] const Member* find(BodyId body) const;

    // Each of these gives None for what is not being simulated.
    [[nodiscard]] BodyId replica_id(BodyId local_id) const;
    [[nodiscard]] JointId replica_id(JointId local_id) const;
    [[nodiscard]] BodyId local_id(BodyId body) const;
    [[nodiscard]] JointId local_id(JointId joint) const;

    /// The bodies that can move and are joined to this one or within `margin` metres of it, in a copy of `sim`.
    [[nodiscard]] std::vector<BodyId> neighbours(const Member& member, double margin,
                                                 const server::Simulation& copy) const;

    server::Simulation sim;

private:
    struct JointMember {
        JointId local_id = JointId::None;
        std::shared_ptr<const StoredJoint> definition;
    };

    bool add(const ReplicaBody& body, const physics::ShapeRef& shape, Tick tick, Motion motion);
    bool gather_joints(std::span<const JointId> chosen);
    bool gather_fields();
    /// Whether the driven body here has the keys that the replica gives it. Its control function may have changed them.
    [[nodiscard]] bool own_keys_agree() const;
    [[nodiscard]] bool own_keys_are_stale(Tick tick) const;

    // In reconciliation.cpp.
    /// Adds to `corrected` the bodies that need no other correction.
    bool correct_exactly(const DriverReport& report, Tick tick, std::vector<BodyId>& corrected);
    bool correct_own(const Member& member, const PlainState& plain);
    bool correct_other(Member& member, const ReplicaBody& body, Tick tick);
    bool walk_on(const Member& member, const BodyState& state, double tolerance);
    void observe_path(Member& member, const BodyState& state, Tick tick, bool exact);

    const Sources& sources_;
    BodyId own_;
    std::uint64_t own_revision_ = 0;
    Tick own_keys_agreed_ = 0;
    std::uint64_t log_revision_ = 0;
    std::map<BodyId, Member> members_;
    std::unordered_map<BodyId, BodyId> replica_ids_;
    std::map<JointId, JointMember> joints_;
    std::vector<Field> fields_;  ///< As `sim` has them.
};

}  // namespace tumble::predict
