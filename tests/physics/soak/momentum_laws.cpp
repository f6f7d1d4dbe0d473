#include <algorithm>

#include "server/physics/shapes/shape.hpp"
#include "tests/physics/soak/laws.hpp"

namespace tumble::physics::soak {
namespace {

/// Impulses come in equal and opposite pairs, so only rounding may change the momentum. This is a share of the sum of
/// the sizes of the bodies' momenta.
constexpr double momentum_share = 0.001;
/// Lever arms are only as exact as contact points and anchors, which are good to about 2% of a body's size.
constexpr double angular_share = 0.02;
/// A body that falls asleep loses up to this speed, m/s.
constexpr double sleep_speed = 0.03;

struct Momenta {
    DVec3 linear, angular;                         ///< `angular` is about the common centre of mass.
    double linear_size = 0, angular_size = 0;      ///< The sums of the magnitudes of the terms of each.
    double linear_asleep = 0, angular_asleep = 0;  ///< The most that falling asleep can have taken.
};

Momenta momenta_of(const Scene& scene, const Frame& frame) {
    Momenta sum;
    DVec3 moment;
    double total_mass = 0;
    for (std::size_t i = 0; i < frame.size(); ++i) {
        const double mass = *scene.bodies[i].def.mass;
        total_mass += mass;
        moment += center_of_mass(scene.bodies[i], frame[i]) * mass;
        sum.linear += frame[i].velocity * mass;
        sum.linear_size += length(frame[i].velocity) * mass;
    }
    for (std::size_t i = 0; i < frame.size(); ++i) {
        const Body& body = scene.bodies[i];
        const double mass = *body.def.mass, radius = body.geometry.bounding_radius;
        const DVec3 arm = center_of_mass(body, frame[i]) - moment / total_mass;
        const DVec3 momentum = (frame[i].velocity - sum.linear / total_mass) * mass;
        const DVec3 orbit = cross(arm, momentum), spin = spin_momentum(body, frame[i]);
        sum.angular += orbit + spin;
        sum.angular_size += length(orbit) + length(spin) + length(momentum) * radius;
        if (!frame[i].asleep) continue;
        sum.linear_asleep += mass * sleep_speed;
        sum.angular_asleep += mass * sleep_speed * (length(arm) + radius);
    }
    // In 2D only the Z component is conserved, since the constraint to the plane takes the others.
    if (scene.is_flat()) sum.angular = {0, 0, sum.angular.z};
    return sum;
}

bool is_isolated(const Scene& scene) {
    const auto is_free = [](const Body& body) {
        const bool locked =
            body.def.lock_position != std::array<bool, 3>{} || body.def.lock_rotation != std::array<bool, 3>{};
        return body.is_dynamic() && !locked && body.def.linear_damping == 0 && body.def.angular_damping == 0;
    };
    return scene.settings.gravity == DVec3{} && !scene.bodies.empty() && std::ranges::all_of(scene.bodies, is_free) &&
           std::ranges::all_of(scene.joints, [](const Joint& joint) { return joint.b.has_value(); });
}

}  // namespace

void check_momentum(const Scene& scene, const Trace& trace, Verdict& verdict) {
    if (!is_isolated(scene)) return;
    // Whatever keeps an aabb from turning takes angular momentum.
    const bool all_turn =
        std::ranges::none_of(scene.bodies, [](const Body& body) { return body.geometry.shape->never_turns; });
    const Momenta start = momenta_of(scene, trace.frames[0]);
    // Rounding makes some error even where nothing moves relative to the rest.
    double linear_tolerance = 1e-6, angular_tolerance = 1e-6 + 1e-4 * start.linear_size;
    for (std::size_t i = 0; i < trace.frames.size() && !nears_speed_caps(scene, trace.frames[i]); ++i) {
        const Momenta now = momenta_of(scene, trace.frames[i]);
        linear_tolerance =
            std::max(linear_tolerance, momentum_share * now.linear_size + (i > 0 ? now.linear_asleep : 0));
        verdict.check(Law::Momentum, {length(now.linear - start.linear), linear_tolerance, trace.tick_of(i)});
        angular_tolerance =
            std::max(angular_tolerance, angular_share * now.angular_size + (i > 0 ? now.angular_asleep : 0));
        if (all_turn)
            verdict.check(Law::AngularMomentum,
                          {length(now.angular - start.angular), angular_tolerance, trace.tick_of(i)});
    }
}

}  // namespace tumble::physics::soak
