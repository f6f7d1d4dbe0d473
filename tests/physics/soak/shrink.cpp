#include "tests/physics/soak/shrink.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace tumble::physics::soak {
namespace {

/// Changes the body or the joint at an index, and returns false if it has nothing to change there. Each keeps the
/// velocities in agreement with the joints, and keeps the friction that a scene needs to settle.
using Simplification = bool (*)(Scene&, std::size_t);

template <class T>
bool change(T& value, const T& plain) {
    return std::exchange(value, plain) != plain;
}

template <class T>
bool clear(std::optional<T>& value) {
    return std::exchange(value, std::nullopt).has_value();
}

bool drop_body(Scene& scene, std::size_t body) {
    if (scene.bodies[body].essential) return false;
    scene.bodies.erase(scene.bodies.begin() + static_cast<std::ptrdiff_t>(body));
    std::erase_if(scene.joints, [&](const Joint& joint) { return joint.a == body || joint.b == body; });
    for (Joint& joint : scene.joints) {
        if (joint.a > body) --joint.a;
        if (joint.b && *joint.b > body) --*joint.b;
    }
    return true;
}

bool is_loose(const Scene& scene, std::size_t body) {
    const Body& own = scene.bodies[body];
    const bool tuned = own.def.vehicle || own.def.center_of_mass || own.def.inertia;
    return own.is_dynamic() && !own.essential && !tuned && !scene.has_joint(body);
}

/// Turns a hull or a compound into a box, and any other solid into a sphere.
bool simplify_shape(Scene& scene, std::size_t body) {
    Geometry& geometry = scene.bodies[body].geometry;
    if (!is_loose(scene, body) || std::holds_alternative<Sphere>(geometry.def)) return false;
    const float core = geometry.core_radius;
    const bool intricate = std::holds_alternative<Hull>(geometry.def) || std::holds_alternative<Compound>(geometry.def);
    // A sphere without damping would roll for ever.
    if (!intricate && scene.settles) return false;
    geometry = Geometry(intricate ? ShapeDef(Box{splat(core)}) : ShapeDef(Sphere{core}), core);
    return true;
}

bool equalise_masses(Scene& scene, std::size_t body) {
    // Springs and motors were made for the masses that they move.
    if (!is_loose(scene, body)) return false;
    return change(scene.bodies[body].def.mass, std::ranges::find_if(scene.bodies, &Body::is_dynamic)->def.mass);
}

constexpr std::array<Simplification, 9> body_simplifications{
    drop_body,
    [](Scene& scene, std::size_t i) { return !std::exchange(scene.bodies[i].actions, {}).empty(); },
    simplify_shape,
    equalise_masses,
    [](Scene& scene, std::size_t i) { return is_loose(scene, i) && change(scene.bodies[i].def.angular_velocity, {}); },
    [](Scene& scene, std::size_t i) { return is_loose(scene, i) && change(scene.bodies[i].def.velocity, {}); },
    [](Scene& scene, std::size_t i) { return is_loose(scene, i) && change(scene.bodies[i].def.rotation, {}); },
    [](Scene& scene, std::size_t i) { return change(scene.bodies[i].def.restitution, 0.0F); },
    [](Scene& scene, std::size_t i) {
        return !scene.settles && scene.bodies[i].is_dynamic() && change(scene.bodies[i].def.friction, 0.0F);
    }};

bool drop_joint(Scene& scene, std::size_t joint) {
    scene.joints.erase(scene.joints.begin() + static_cast<std::ptrdiff_t>(joint));
    return true;
}

bool drop_motor(Scene& scene, std::size_t joint) {
    JointType& type = scene.joints[joint].type;
    if (auto* hinge = std::get_if<HingeJoint>(&type)) return clear(hinge->motor);
    auto* slider = std::get_if<SliderJoint>(&type);
    return slider && clear(slider->motor);
}

bool drop_angle_limits(Scene& scene, std::size_t joint) {
    JointType& type = scene.joints[joint].type;
    if (auto* hinge = std::get_if<HingeJoint>(&type)) return clear(hinge->limits);
    auto* ball = std::get_if<BallJoint>(&type);
    return ball && (clear(ball->twist) || clear(ball->cone));
}

class Shrinker {
public:
    Shrinker(Scene scene, Law law, double leniency) : best_(std::move(scene)), law_(law), leniency_(leniency) {}

    Scene run() {
        adopt_if_failing(best_);
        for (bool progress = true; progress;) {
            progress = attempt(
                [](Scene& scene, std::size_t) { return !scene.settles && change(scene.settings.gravity, {}); }, 0);
            // Going backward, dropping one leaves the indices that are still to come as they were.
            for (const Simplification simplify : body_simplifications)
                for (std::size_t i = best_.bodies.size(); i-- > 0;) progress |= attempt(simplify, i);
            for (const Simplification simplify : {drop_joint, drop_motor, drop_angle_limits})
                for (std::size_t i = best_.joints.size(); i-- > 0;) progress |= attempt(simplify, i);
        }
        return best_;
    }

private:
    bool attempt(Simplification simplify, std::size_t index) {
        Scene candidate = best_;
        if (!simplify(candidate, index)) return false;
        for (std::size_t i = 0; i < candidate.bodies.size() && !candidate.starts_overlapped; ++i)
            if (!candidate.starts_clear(i)) return false;
        return adopt_if_failing(std::move(candidate));
    }

    bool adopt_if_failing(Scene candidate) {
        const std::optional<Violation> violation = judge(candidate, leniency_).violation(law_);
        if (!violation) return false;
        best_ = std::move(candidate);
        // A run is the same up to any tick however long it goes on, so it still breaks the law when cut there.
        best_.last_tick = std::clamp(violation->first_tick, best_.launch_tick + 1, best_.last_tick);
        return true;
    }

    Scene best_;
    Law law_;
    double leniency_;
};

}  // namespace

Scene shrink(Scene scene, Law law, double leniency) { return Shrinker(std::move(scene), law, leniency).run(); }

}  // namespace tumble::physics::soak
