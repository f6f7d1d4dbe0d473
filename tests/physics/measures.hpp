#pragma once

#include <optional>
#include <vector>

#include "tests/physics/test_scene.hpp"

namespace tumble::physics {

inline Quat turn_in_degrees(Vec3 axis, float degrees) { return rotation_by(normalized(axis) * (degrees * pi / 180)); }

/// In J/kg, given the moments of inertia per kilogram about the body's own axes.
inline double kinetic_energy_per_kg(const BodyState& state, Vec3 moments) {
    const Vec3 spin = unrotate(state.rotation, state.angular_velocity);
    return (length_squared(state.velocity) + dot(scale(spin, spin), moments)) / 2;
}

/// Measures how far joints have come apart at their anchors.
class AnchorGauge {
public:
    explicit AnchorGauge(const TestScene& scene) : scene_(scene) {}

    /// `anchor` is in world space, as the bodies stand now. No `b` stands for the world.
    void watch(DVec3 anchor, BodyId a, std::optional<BodyId> b) {
        anchors_.push_back({a, b, to_local(a, anchor), b ? to_local(*b, anchor) : anchor});
    }

    /// In metres.
    [[nodiscard]] double widest_separation() const {
        double widest = 0;
        for (const Anchor& anchor : anchors_) {
            const DVec3 on_b = anchor.b ? to_world(*anchor.b, anchor.on_b) : anchor.on_b;
            widest = std::max(widest, length(to_world(anchor.a, anchor.on_a) - on_b));
        }
        return widest;
    }

private:
    struct Anchor {
        BodyId a;
        std::optional<BodyId> b;
        DVec3 on_a, on_b;
    };

    [[nodiscard]] DVec3 to_local(BodyId body, DVec3 point) const {
        return unrotate(scene_[body].rotation, point - scene_[body].position);
    }

    [[nodiscard]] DVec3 to_world(BodyId body, DVec3 point) const {
        return scene_[body].position + rotate(scene_[body].rotation, point);
    }

    const TestScene& scene_;
    std::vector<Anchor> anchors_;
};

}  // namespace tumble::physics
