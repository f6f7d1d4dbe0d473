#include <algorithm>
#include <cmath>
#include <map>

#include "server/physics/geometry.hpp"
#include "server/physics/shapes/placed_shape.hpp"
#include "tests/physics/soak/laws.hpp"

namespace tumble::physics::soak {
namespace {

/// The volume of a convex solid below y = `level`, from a grid of vertical rays.
double volume_below(const Geometry& solid, const BodyState& state, double level) {
    constexpr int columns = 120;
    const Pose pose{state.position, state.rotation};
    const DVec3 center = state.position + widen(rotate(state.rotation, solid.shape->center));
    const Bounds box = PlacedShape(*solid.shape, {}, state.rotation).bounds();
    const DVec3 corner = center + widen(box.low), cell = widen(box.high - box.low) / columns;
    double volume = 0;
    for (int i = 0; i < columns * columns; ++i) {
        const int row = i / columns, column = i % columns;
        const DVec3 bottom = corner + DVec3{(column + 0.5) * cell.x, -1, (row + 0.5) * cell.z};
        const DVec3 top = bottom + DVec3{0, cell.y * columns + 2, 0};
        const auto upper = ray_cast({top, bottom}, *solid.shape, pose),
                   lower = ray_cast({bottom, top}, *solid.shape, pose);
        if (upper && lower) volume += std::max(std::min(upper->point.y, level) - lower->point.y, 0.0) * cell.x * cell.z;
    }
    return volume;
}

}  // namespace

void check_locks(const Scene& scene, const Trace& trace, Verdict& verdict) {
    constexpr double rounding = 1e-5;
    for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
        const Body& body = scene.bodies[i];
        for (std::size_t at = 0; at < trace.frames.size() && body.is_dynamic(); ++at) {
            const BodyState& state = trace.frames[at][i];
            const DVec3 moved = center_of_mass(body, state) - center_of_mass(body, trace.frames[0][i]);
            for (int axis = 0; axis < 3; ++axis) {
                const auto index = static_cast<std::size_t>(axis);
                if (body.def.lock_position[index])
                    verdict.check(Law::Locks, {std::abs(moved[axis]), rounding, trace.tick_of(at), i});
                if (body.def.lock_rotation[index])
                    verdict.check(Law::Locks, {std::abs(state.angular_velocity[axis]), rounding, trace.tick_of(at), i});
            }
        }
    }
}

/// Archimedes: a body that floats at rest displaces its own mass.
void check_buoyancy(const Scene& scene, const Trace& trace, Verdict& verdict) {
    // The grid of rays, and the 16 sides that stand for a round body, are each good to about 1% of the volume.
    constexpr double volume_share = 0.02;
    if (!scene.water || !scene.settles || std::ranges::count_if(scene.bodies, &Body::is_dynamic) != 1) return;
    const Body& body = scene.bodies.back();
    const BodyState& state = trace.frames.back().back();
    const double full = body.geometry.shape->volume * scene.water->density;
    if (!body.geometry.shape->is_convex() || *body.def.mass >= full || !state.asleep) return;
    const double displaced = volume_below(body.geometry, state, scene.water->max.y) * scene.water->density;
    verdict.check(Law::Buoyancy,
                  {std::abs(displaced - *body.def.mass), volume_share * full, trace.tick_of(trace.frames.size() - 1)});
}

/// For each pair, begins and ends take turns.
void check_events(const Scene& /*scene*/, const Trace& trace, Verdict& verdict) {
    if (trace.first_tick > 0) return;
    std::map<std::pair<std::uint32_t, std::uint32_t>, bool> touching;
    for (const auto& [tick, event] : trace.events) {
        if (event.kind != EventKind::ContactBegin && event.kind != EventKind::ContactEnd) continue;
        const bool begins = event.kind == EventKind::ContactBegin;
        const bool repeats = std::exchange(touching[{event.a.slot, event.b.slot}], begins) == begins;
        verdict.check(Law::Events, {repeats ? 1.0 : 0.0, 0, tick, event.b.slot});
    }
}

void check_restore(const Scene& scene, const Trace& trace, Verdict& verdict) {
    if (!scene.restores) return;
    const int last = trace.tick_of(trace.frames.size() - 1);
    verdict.check(Law::Restore, {simulate(scene, last / 2).hash == trace.hash ? 0.0 : 1.0, 0, last});
}

}  // namespace tumble::physics::soak
