#include "server/assets/gltf/body_parts.hpp"

#include "server/physics/limits.hpp"

namespace tumble::server::gltf {
namespace {

bool is_mesh_collider(const Collider& collider) { return collider.kind == ColliderKind::Mesh; }

/// A character is one capsule, so it is fitted around all of its meshes.
void join_character(BodyPlan& body, Geometries& geometries) {
    std::vector<PlacedGeometry> parts;
    for (const Collider& collider : body.colliders) {
        if (collider.kind != ColliderKind::Capsule) return;
        parts.push_back({collider.geometry, relative_to(body.frame, collider.world)});
    }
    body.colliders = {{body.node, ColliderKind::Capsule, geometries.join(std::move(parts)), {}, body.frame}};
}

void arrange_moving_body(BodyPlan& body, Geometries& geometries, Notes& notes) {
    if (body.def.character && body.colliders.size() > 1) join_character(body, geometries);
    if (body.def.motion == Motion::Kinematic && std::ranges::all_of(body.colliders, is_mesh_collider)) return;
    Budget(physics::limits::max_compound_parts, "colliders in a body that moves").spend(body.colliders.size());
    for (Collider& collider : body.colliders) {
        if (!is_mesh_collider(collider)) continue;
        collider.kind = ColliderKind::Hull;
        notes.add(*collider.node, "its mesh became a hull, since its body is dynamic or also has solid parts");
    }
}

/// Gives the body what its colliders say of it as a whole.
void take_from_colliders(BodyPlan& body, Notes& notes) {
    if (body.colliders.empty()) return;
    Collider& first = body.colliders[0];
    if (first.filter && CollisionFilter{body.def.layer, body.def.mask} == CollisionFilter{})
        body.def.layer = first.filter->layer, body.def.mask = first.filter->mask;
    if (std::ranges::any_of(body.colliders, [&](const Collider& other) { return other.filter != first.filter; }))
        notes.add(*body.node, "its colliders have different collision filters, and the first one's is used for all");
    if (body.def.trigger && std::ranges::any_of(body.colliders, is_mesh_collider))
        notes.add(*body.node, R"(its trigger is a mesh, which has no inside; for a volume, set "collider" to "hull")");
    if (body.colliders.size() > 1) return;
    body.def.friction = first.material.friction.value_or(body.def.friction);
    body.def.restitution = first.material.restitution.value_or(body.def.restitution);
    first.material = {};
}

bool fits_one_static_body(const std::vector<Collider>& colliders) {
    if (colliders.size() <= 1) return true;
    const auto fits = [&](const Collider& collider) {
        return collider.is_solid() && collider.filter == colliders[0].filter;
    };
    return colliders.size() <= physics::limits::max_compound_parts && std::ranges::all_of(colliders, fits);
}

}  // namespace

std::vector<BodyPlan> arrange_parts(std::vector<BodyPlan> bodies, Geometries& geometries, Notes& notes) {
    std::vector<BodyPlan> out;
    out.reserve(bodies.size());
    for (BodyPlan& body : bodies) {
        const bool moves = body.def.motion != Motion::Static;
        if (moves) within(body.node->label(), [&] { arrange_moving_body(body, geometries, notes); });
        if (moves || fits_one_static_body(body.colliders)) {
            out.push_back(std::move(body));
            continue;
        }
        // The first keeps the body's name, and the others take those of their own nodes.
        for (const Collider& collider : body.colliders) {
            const bool is_first = &collider == body.colliders.data();
            out.push_back({.node = is_first ? body.node : collider.node,
                           .frame = is_first ? body.frame : rigid_part(collider.world),
                           .def = body.def,
                           .colliders = {collider}});
            if (!is_first) out.back().def.name.clear();
        }
    }
    for (BodyPlan& body : out) take_from_colliders(body, notes);
    return out;
}

}  // namespace tumble::server::gltf
