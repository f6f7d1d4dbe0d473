#pragma once

#include <functional>
#include <span>

#include "server/physics/saved_joint.hpp"
#include "server/physics/world.hpp"

namespace tumble::physics {

/// Copies single bodies and joints from one world to another, for a client that predicts part of a server's world.
/// Unlike an edit, a correction keeps a character on its ground, a wheel turning and the contacts warm.
///
/// An exact state is all that a body or a joint keeps from one step to the next, as bytes that only the same
/// `engine_version` can read. Every id that is passed must be in the world.
class Corrections {
public:
    /// Turns one world's id into the other's, or into an unset one.
    using IdMap = std::function<BodyId(BodyId)>;

    enum class Outcome : std::uint8_t {
        Same,
        Corrected,
        Unfit,  ///< The state is not valid, or is of a body that is defined otherwise. Nothing has changed.
    };

    static std::vector<std::uint8_t> exact_state(const World& world, BodyId body, const IdMap& outward);
    static std::vector<std::uint8_t> exact_state(const World& world, JointId joint);
    static Outcome correct(World& world, BodyId body, std::span<const std::uint8_t> exact, const IdMap& inward);
    static Outcome correct(World& world, JointId joint, std::span<const std::uint8_t> exact);

    /// For a body of which only the pose and the velocities are known.
    static Outcome correct(World& world, BodyId id, const BodyState& state);

    static SavedJoint save(const World& world, JointId joint);
    /// The joint gets a new id.
    static Result<JointId> add(World& world, const SavedJoint& joint);

    /// The other bodies that can move and whose boxes are within `margin` of this one's, the nearest first.
    static std::vector<BodyId> neighbours(const World& world, BodyId body, float margin);
    /// What a character or a vehicle stands on, apart from static bodies. In the air, what a character last stood on.
    static std::vector<BodyId> carriers(const World& world, BodyId body);
    /// Whether move_to() is taking the body somewhere.
    static bool travels(const World& world, BodyId body);
    /// The sum of the drags that have no name.
    static double drag(const World& world);
};

}  // namespace tumble::physics
