#include "server/replication/audience.hpp"

namespace tumble::server {
namespace {

/// What it takes to draw a body.
BodyTraits visible_traits(const BodyTraits& all) {
    BodyTraits traits{.enabled = all.enabled};
    if (!all.vehicle) return traits;
    traits.vehicle = Vehicle{.forward = all.vehicle->forward};
    for (const Wheel& wheel : all.vehicle->wheels) {
        traits.vehicle->wheels.push_back(
            {.position = wheel.position, .radius = wheel.radius, .travel = wheel.travel, .width = wheel.width});
    }
    return traits;
}

/// The traits that version 1 has. A disabled body becomes one that floats and collides with nothing.
BodyTraits first_version_traits(const BodyTraits& all, bool is_character) {
    BodyTraits traits{.friction = all.friction,
                      .restitution = all.restitution,
                      .linear_damping = all.linear_damping,
                      .angular_damping = all.angular_damping,
                      .gravity_scale = all.enabled ? all.gravity_scale : 0,
                      .layer = all.layer,
                      .mask = all.enabled ? all.mask : 0,
                      .bullet = all.bullet};
    if (is_character && all.character) {
        const Character& character = *all.character;
        traits.character = Character{character.step_height, character.max_slope, character.push_force, character.mass};
    }
    return traits;
}

}  // namespace

BodyInfo Audience::describe(BodyInfo body) const {
    if (!speaks_v2()) body.visual.clear();
    if (!body.traits) return body;
    BodyTraits& traits = *body.traits;
    traits.visible_to.reset();
    if (!speaks_v2()) {
        traits = predicts ? first_version_traits(traits, body.character) : BodyTraits{};
    } else if (!predicts) {
        traits = visible_traits(traits);
    }
    // BodyInfo has the mass that acts.
    traits.mass = traits.density = std::nullopt;
    if (traits == BodyTraits{}) body.traits.reset();
    return body;
}

JointInfo Audience::describe(JointInfo joint) const {
    if (!speaks_v2() && joint.kind == JointKind::Generic) joint.kind = JointKind::Ball;
    return joint;
}

Shape without_materials(Shape shape) {
    if (auto* mesh = std::get_if<Mesh>(&shape)) {
        mesh->materials = {};
        mesh->triangle_materials = {};
    } else if (auto* compound = std::get_if<Compound>(&shape)) {
        std::vector<CompoundChild> children;
        children.reserve(compound->children.size());
        for (const CompoundChild& child : compound->children) {
            children.push_back({without_materials(child.shape), child.position, child.rotation});
        }
        compound->children = std::move(children);
    }
    return shape;
}

}  // namespace tumble::server
