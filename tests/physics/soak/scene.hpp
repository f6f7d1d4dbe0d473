#pragma once

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <type_traits>
#include <variant>
#include <vector>

#include "server/physics/world.hpp"

namespace tumble::physics::soak {

/// The soak makes only valid scenes, so a refusal is a fault in the soak, and throws.
template <class T>
T accepted(Result<T> result) {
    if (!result) throw std::runtime_error(result.error().field + ": " + result.error().problem);
    if constexpr (!std::is_void_v<T>) return std::move(*result);
}

/// A shape, with its definition for the scene file.
struct Geometry {
    Geometry() = default;
    explicit Geometry(ShapeDef definition, float core = 0);

    ShapeDef def;
    ShapeRef shape;
    float core_radius = 0;      ///< A sphere this large about the origin is inside it, m. 0 for scenery.
    float bounding_radius = 0;  ///< A sphere this large about the origin holds it, m. Infinite for a plane.
};

struct Walk {
    Vec3 velocity;
    float jump = 0;
};

struct Shove {
    Vec3 impulse;
};

struct Travel {
    Pose pose;
    std::uint32_t ticks = 1;
};

/// A `set` of the members that are given.
struct Edit {
    std::optional<Geometry> geometry;
    std::optional<Motion> motion;
    std::optional<float> mass;
    std::optional<bool> enabled;
};

/// A command to a body, which the engine may refuse. An explosion concerns no body in particular.
struct Action {
    int tick = 0;
    std::variant<Walk, DriveControls, Shove, Explosion, Travel, Edit> what;
};

struct Body {
    Geometry geometry;
    BodyDef def;             ///< Its shape is unset. Its motion is always set, and so is a dynamic body's mass.
    bool delayed = false;    ///< It gets its velocities at the scene's launch tick.
    bool essential = false;  ///< A law depends on it, so shrinking keeps it as it is.
    std::vector<Action> actions;

    [[nodiscard]] bool is_dynamic() const { return def.motion == Motion::Dynamic; }
};

using JointType = decltype(JointDef::type);

/// `a` and `b` are indices of the scene's bodies. No `b` stands for the world.
struct Joint {
    JointType type;
    std::size_t a = 0;
    std::optional<std::size_t> b;
};

/// A closed box that holds every body that is not essential.
struct Room {
    Vec3 half_extents;
    std::optional<std::size_t> carrier;  ///< The body in whose frame it is. By default it is in the world's.
};

/// Essential bodies come first, so that dropping any other leaves `room` and `ground` right.
struct Scene {
    WorldSettings settings;
    std::vector<Body> bodies;
    std::vector<Joint> joints;
    std::optional<Water> water;
    int launch_tick = 0;  ///< The laws apply from this tick on. Until then, bodies can fall asleep.
    int last_tick = 0;

    std::optional<Room> room;
    std::optional<std::size_t> ground;  ///< The body that all others must stay above.
    bool starts_overlapped = false;
    bool settles = false;    ///< Friction and damping must bring everything in it to rest.
    bool converges = false;  ///< It is compared with a run at a higher tick rate, unless it is chaotic.
    bool restores = false;   ///< It is compared with a run that is saved and restored half way.

    [[nodiscard]] bool is_flat() const { return settings.dimensions == 2; }
    [[nodiscard]] bool are_joined(std::size_t a, std::size_t b) const;
    [[nodiscard]] bool has_joint(std::size_t body) const;
    [[nodiscard]] bool has_actions() const;
    /// Whether a body starts apart from all the bodies before it that it can collide with.
    [[nodiscard]] bool starts_clear(std::size_t body) const;
};

/// The same scene at `factor` times its tick rate.
Scene refined(Scene scene, int factor);

/// The motor of a hinge, a slider or the X axis of a generic joint, if it has one.
std::optional<Motor> motor_of(const Joint& joint);

}  // namespace tumble::physics::soak
