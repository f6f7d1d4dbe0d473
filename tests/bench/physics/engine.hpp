#pragma once

#include <cstdlib>
#include <map>
#include <memory>
#include <span>
#include <string>

#include "server/physics/body_def.hpp"
#include "server/physics/world_settings.hpp"
#include "tests/bench/physics/scenes.hpp"

namespace tumble::physics::bench {

using Figures = std::map<std::string, double>;

struct EngineOptions {
    int threads = 1;
    BroadPhase broad_phase = BroadPhase::Bvh;
    bool wheel_rays = false;  ///< Jolt's wheels cast rays, and not cylinders.
};

/// A world in Tumble or in another engine, with default settings at 60 Hz. Bodies and joints are numbered as in the
/// scene.
class Engine {
public:
    virtual ~Engine() = default;

    virtual void add(std::span<const SceneBody> bodies) = 0;
    virtual void add(const SceneJoint& joint) = 0;
    // Bullet runs only the scenes that need none of these.
    /// Its joints go with it.
    virtual void remove(std::size_t /*body*/) { std::abort(); }
    virtual void set_velocity(std::size_t /*body*/, Vec3 /*velocity*/) { std::abort(); }
    virtual void set_motor(std::size_t /*joint*/, const Motor& /*motor*/) { std::abort(); }
    virtual void walk(std::size_t /*character*/, Vec3 /*velocity*/) { std::abort(); }
    /// `steer` is positive to the left.
    virtual void drive(std::size_t /*car*/, float /*throttle*/, float /*steer*/) { std::abort(); }

    virtual void step() = 0;
    [[nodiscard]] virtual BodyState state(std::size_t body) const = 0;
    /// How far along the nearest hit is, from 0 to 1.
    [[nodiscard]] virtual std::optional<double> ray_cast(DVec3 from, DVec3 to) const = 0;
    /// Saves all the state needed to continue from here. False if the engine cannot.
    virtual bool save() { return false; }
    /// Adds the seconds spent so far in each stage of the step.
    virtual void add_stage_times(Figures& /*seconds*/) const {}
};

/// Makes a world with room for the scene and its shapes, but no bodies yet.
using MakeEngine = std::unique_ptr<Engine> (*)(const Scene& scene, const EngineOptions& options);

inline std::map<std::string, MakeEngine>& engines() {
    static std::map<std::string, MakeEngine> by_name;
    return by_name;
}

/// Each engine's file calls this at start-up.
template <class Kind>
bool enter_engine(const std::string& name) {
    engines()[name] = [](const Scene& scene, const EngineOptions& options) -> std::unique_ptr<Engine> {
        return std::make_unique<Kind>(scene, options);
    };
    return true;
}

}  // namespace tumble::physics::bench
