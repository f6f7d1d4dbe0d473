#pragma once

#include <optional>
#include <vector>

#include "server/physics/dynamics/contact_events.hpp"

namespace tumble::physics {

struct BodyPose {
    DVec3 center;
    Quat rotation;
};

/// A character's step on a dynamic carrier, whose move is only known after the solve.
struct Ride {
    Index rider = no_index;
    Index carrier = no_index;
    BodyPose rider_start;
    BodyPose carrier_start;
    BodyPose followed;  ///< The carrier's pose when the rider last followed it.
    Vec3 move;          ///< The rider's move, if the carrier moves as expected.
    Vec3 foot;          ///< The point that supports the rider, in the carrier's axes and relative to its centre.
    Vec3 to_center;     ///< From `foot` to the rider's centre, in the world's axes.
    Vec3 velocity;      ///< The rider's momentum over its mass when the step began.
    Vec3 walk;          ///< The rider's horizontal velocity relative to the carrier.
    Vec3 belt;          ///< The part of `walk` that is a conveyor belt's.
    Vec3 pull;          ///< The acceleration of a pushable rider by fields and water.
    float jump_speed = 0;
    bool rammed = false;  ///< A heavy body is about to hit its side or head, or presses on it.

    std::optional<float> firm_rise;  ///< The upward speed of a carrier that lies on fixed ground, before a jump.
    Vec3 cushioned;                  ///< The part of a landing's velocity that is left for later steps.
    bool coupled = false;            ///< The solver has the rider as a mass.
    float linear_damping = 0;        ///< The rider's own damping, which is switched off during the solve.
};

/// The part of a character's walk that a dynamic body blocked.
struct BlockedMove {
    Index body;
    Vec3 move;
};

/// What is kept about characters from the start of a step to its end.
struct CharacterStep {
    std::vector<Impact> impacts;  ///< The characters' contacts with dynamic bodies.
    std::vector<Ride> rides;
    std::vector<BlockedMove> blocked_moves;

    void clear() { impacts.clear(), rides.clear(), blocked_moves.clear(); }

    /// `normal` points toward the character. These impacts sort after those of the sweeps, in the order in which they
    /// are added.
    void add_impact(const WorldState& world, Index character, Index other, DVec3 point, Vec3 normal, float speed,
                    float impulse) {
        const BodyPair pair = world.by_age(other, character);
        const Index order = no_index / 2 + static_cast<Index>(impacts.size());
        impacts.push_back({pair, point, pair.a == other ? normal : -normal, speed, impulse, order});
    }
};

}  // namespace tumble::physics
