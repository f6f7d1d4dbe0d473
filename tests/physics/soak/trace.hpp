#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "tests/physics/soak/scene.hpp"

namespace tumble::physics::soak {

/// The state of each of a scene's bodies, in the scene's order.
using Frame = std::vector<BodyState>;

/// What happened in a run, from the launch tick on.
struct Trace {
    std::vector<Frame> frames;
    std::vector<std::pair<int, Event>> events;  ///< Each with its tick.
    std::uint64_t hash = 0;                     ///< The world's, after the last frame.
    int first_tick = 0;
    bool blew_up = false;  ///< It ends early because a body then left the world's bounds or was not finite.

    [[nodiscard]] int tick_of(std::size_t frame) const { return first_tick + static_cast<int>(frame); }
};

/// Runs a scene as `tumble simulate` would. A scene that settles ends when all of it is asleep.
/// At the tick `restored_at`, the world is saved and restored.
Trace simulate(const Scene& scene, std::optional<int> restored_at = {});

DVec3 center_of_mass(const Body& body, const BodyState& state);
/// About the body's centre of mass, kg m^2/s. For dynamic bodies.
DVec3 spin_momentum(const Body& body, const BodyState& state);
/// No point of the body moves faster than this, m/s.
double fastest_point(const Body& body, const BodyState& state);
/// Where a point of a body has gone, given in world space as the scene starts. No body stands for the world.
DVec3 carried_point(const Scene& scene, const Frame& frame, std::optional<std::size_t> body, DVec3 point);
/// How a body has turned since the scene started.
Quat turn_since_start(const Scene& scene, const Frame& frame, std::optional<std::size_t> body);
/// Whether a body is within twice the speeds that the engine is designed for. An elastic impact can double a speed.
bool has_everyday_speed(const BodyState& state);
/// Whether a body is near the speed or the spin at which the engine slows it, which takes energy and momentum.
bool nears_speed_caps(const Scene& scene, const Frame& frame);

}  // namespace tumble::physics::soak
