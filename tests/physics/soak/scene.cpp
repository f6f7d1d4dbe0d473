#include "tests/physics/soak/scene.hpp"

#include <algorithm>
#include <limits>

#include "server/physics/geometry.hpp"
#include "server/physics/shapes/shape.hpp"

namespace tumble::physics::soak {

Geometry::Geometry(ShapeDef definition, float core)
    : def(std::move(definition)),
      shape(accepted(make_shape(def))),
      core_radius(core),
      bounding_radius(shape->is_plane() ? std::numeric_limits<float>::infinity()
                                        : shape->outer_radius + length(shape->center)) {}

bool Scene::are_joined(std::size_t a, std::size_t b) const {
    return std::ranges::any_of(
        joints, [&](const Joint& joint) { return (joint.a == a && joint.b == b) || (joint.a == b && joint.b == a); });
}

bool Scene::has_joint(std::size_t body) const {
    return std::ranges::any_of(joints, [&](const Joint& joint) { return joint.a == body || joint.b == body; });
}

bool Scene::has_actions() const {
    return std::ranges::any_of(bodies, [](const Body& body) { return !body.actions.empty(); });
}

bool Scene::starts_clear(std::size_t body) const {
    const Body& a = bodies[body];
    for (std::size_t other = 0; other < body; ++other) {
        const Body& b = bodies[other];
        if ((!a.is_dynamic() && !b.is_dynamic() && !a.def.character) || are_joined(body, other)) continue;
        if (overlaps(*a.geometry.shape, {a.def.position, a.def.rotation}, *b.geometry.shape,
                     {b.def.position, b.def.rotation}))
            return false;
    }
    return true;
}

Scene refined(Scene scene, int factor) {
    scene.settings.tick_rate *= factor;
    scene.launch_tick *= factor, scene.last_tick *= factor;
    for (Body& body : scene.bodies) {
        for (Action& action : body.actions) {
            action.tick *= factor;
            if (auto* travel = std::get_if<Travel>(&action.what)) travel->ticks *= static_cast<std::uint32_t>(factor);
        }
    }
    return scene;
}

std::optional<Motor> motor_of(const Joint& joint) {
    if (const auto* hinge = std::get_if<HingeJoint>(&joint.type)) return hinge->motor;
    if (const auto* slider = std::get_if<SliderJoint>(&joint.type)) return slider->motor;
    if (const auto* generic = std::get_if<GenericJoint>(&joint.type)) {
        for (const auto& axis : {generic->linear[0], generic->angular[0]})
            if (axis) return axis->motor;
    }
    return {};
}

}  // namespace tumble::physics::soak
