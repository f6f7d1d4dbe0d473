// docs/levels.md says which drafts of the extensions this follows.

#include "server/assets/gltf/physics_extensions.hpp"

#include "server/sim/convert.hpp"

namespace tumble::server::gltf {
namespace {

constexpr std::string_view khronos_body = "KHR_physics_rigid_bodies", omi_body = "OMI_physics_body";

Item body_extension(const Node& node) {
    const Item khronos = node.item.extension(khronos_body);
    return khronos ? khronos : node.item.extension(omi_body);
}

/// The object that names a collider's or a trigger's shape. Only the later Khronos drafts have one of its own.
Item geometry_of(const Item& collider) { return collider["geometry"] ? collider["geometry"] : collider; }

bool names_geometry(const Item& collider) {
    const Item geometry = geometry_of(collider);
    return geometry["shape"].is_index() || geometry["node"].is_index() || geometry["mesh"].is_index();
}

DVec3 vector_or_zero(const Item& item) {
    const auto [x, y, z] = item.numbers_or<3>({});
    return {x, y, z};
}

Motion motion_type(const Item& motion, Vendor vendor) {
    if (vendor == Vendor::Khronos) {
        // A mass of zero stands for infinity.
        return motion["isKinematic"].is_true() || motion["mass"].number_or(1) == 0 ? Motion::Kinematic
                                                                                   : Motion::Dynamic;
    }
    const std::string_view type = motion["type"].text();
    if (type == "static") return Motion::Static;
    if (type == "kinematic" || type == "character") return Motion::Kinematic;
    if (type == "dynamic" || type == "rigid" || type == "vehicle") return Motion::Dynamic;
    motion["type"].refuse(R"(must be "static", "kinematic" or "dynamic")");
}

}  // namespace

PhysicsExtensions::PhysicsExtensions(File& file, const NodeTree& tree, Geometries& geometries, Notes& notes)
    : file_(file), tree_(tree), geometries_(geometries), notes_(notes) {
    const auto lists_of = [&](Vendor vendor, std::string_view shapes, std::string_view body) {
        return Lists{vendor, List(file.root.extension(shapes)["shapes"]),
                     List(file.root.extension(body)["physicsMaterials"]),
                     List(file.root.extension(body)["collisionFilters"])};
    };
    khronos_ = lists_of(Vendor::Khronos, "KHR_implicit_shapes", khronos_body);
    omi_ = lists_of(Vendor::Omi, "OMI_physics_shape", omi_body);
    omi_colliders_ = List(file.root.extension("OMI_collider")["colliders"]);
}

bool PhysicsExtensions::describes(const Node& node) {
    return node.item["extensions"] && (body_extension(node) || gives_shape(node));
}

bool PhysicsExtensions::gives_shape(const Node& node) {
    if (!node.item["extensions"]) return false;
    const Item body = body_extension(node);
    return names_geometry(body["collider"]) || names_geometry(body["trigger"]) ||
           node.item.extension("OMI_physics_shape")["shape"].is_index() ||
           node.item.extension("OMI_collider")["collider"].is_index();
}

NodePhysics PhysicsExtensions::read(const Node& node) {
    NodePhysics out;
    if (!node.item["extensions"]) return out;
    const Item body = body_extension(node);
    const Lists& lists = node.item.extension(khronos_body) ? khronos_ : omi_;
    if (body["joint"] || node.item.extension("OMI_physics_joint"))
        notes_.add(node, "its joint is not imported; add one to the scene's \"joints\"");
    if (node.item.extension("OMI_physics_gravity")) notes_.add(node, "OMI_physics_gravity is not imported");
    if (const Item motion = body["motion"]) out.motion = read_motion(node, motion, lists.vendor);
    if (const Item collider = body["collider"]) {
        out.collider = read_collider(node, collider, lists);
        out.joins_colliders = !out.collider;
    }
    if (const Item trigger = body["trigger"]) {
        out.trigger = read_collider(node, trigger, lists);
        out.joins_triggers = !out.trigger;
        for (const Item& member : trigger["nodes"].items()) out.trigger_nodes.insert(file_.nodes.index_of(member));
    }
    if (out.is_empty()) read_first_omi_drafts(node, out);
    return out;
}

void PhysicsExtensions::read_first_omi_drafts(const Node& node, NodePhysics& out) {
    const Item body = node.item.extension(omi_body);
    out.joins_triggers = body["type"].text() == "trigger";
    if (body["type"] && !out.joins_triggers) out.motion = read_motion(node, body, Vendor::Omi);

    Item shape;
    if (const Item index = node.item.extension("OMI_collider")["collider"]; index.is_index())
        shape = omi_colliders_.at(index);
    if (const Item index = node.item.extension("OMI_physics_shape")["shape"]; index.is_index())
        shape = omi_.shapes.at(index);
    if (!shape) return;
    (shape["isTrigger"].is_true() ? out.trigger : out.collider) = read_shape(node, shape, Vendor::Omi);
    out.collider_follows_body = true;
}

BodyDef PhysicsExtensions::read_motion(const Node& node, const Item& motion, Vendor vendor) {
    BodyDef def{.motion = motion_type(motion, vendor)};
    if (def.motion == Motion::Static) return def;
    // Khronos gives velocities in the node's frame. Godot writes OMI's in the file's.
    const Affine frame = rigid_part(node.world);
    const Affine velocity_frame = vendor == Vendor::Khronos ? frame : rigid_part(tree_.placement());
    def.velocity = to_vector(velocity_frame.vector(vector_or_zero(motion["linearVelocity"])));
    def.angular_velocity = to_vector(velocity_frame.vector(vector_or_zero(motion["angularVelocity"])));
    if (def.motion == Motion::Kinematic) return def;

    if (motion["mass"] || vendor == Vendor::Omi) def.mass = motion["mass"].number_or(1);
    def.gravity_scale = motion["gravityFactor"].number_or(1);
    if (const Item center = motion["centerOfMass"])
        def.center_of_mass = to_vector(relative_to(frame, node.world).vector(vector_or_zero(center)));
    read_inertia(node, motion, vendor, def);
    return def;
}

void PhysicsExtensions::read_inertia(const Node& node, const Item& motion, Vendor vendor, BodyDef& def) {
    if (!motion["inertiaDiagonal"]) return;
    const DVec3 moments = vector_or_zero(motion["inertiaDiagonal"]);
    const auto [x, y, z, w] = motion["inertiaOrientation"].numbers_or<4>({0, 0, 0, 1});
    if (moments == DVec3{}) {
        // Zero stands for infinity to Khronos, and for the shape's own to OMI.
        if (vendor == Vendor::Khronos) def.lock_rotation = {true, true, true};
    } else if (min_component(moments) == 0) {
        notes_.add(node, "its inertia is zero on only some axes, so the shape's own is used; see \"lock_rotation\"");
    } else if (length(DVec3{x, y, z}) > 1e-4 * std::abs(w)) {
        notes_.add(node, "its inertia is about turned axes, so the shape's own is used");
    } else {
        def.inertia = to_vector(moments);
    }
}

std::optional<Collider> PhysicsExtensions::read_collider(const Node& node, const Item& item, const Lists& lists) {
    if (!names_geometry(item)) return {};
    const Item geometry = geometry_of(item);
    Collider out{.node = &node, .world = node.world};
    if (geometry["shape"].is_index()) {
        out = read_shape(node, lists.shapes.at(geometry["shape"]), lists.vendor);
    } else if (geometry["mesh"].is_index()) {
        out.geometry = geometries_.of_mesh(geometry["mesh"]);
    } else {
        out.geometry = geometries_.of_subtree(tree_[file_.nodes.index_of(geometry["node"])]);
    }
    if (out.kind == ColliderKind::Mesh && geometry["convexHull"].is_true()) out.kind = ColliderKind::Hull;
    if (const Item index = item["physicsMaterial"]; index.is_index())
        out.material = read_material(node, lists.materials.at(index));
    if (const Item index = item["collisionFilter"]; index.is_index())
        out.filter = read_filter(node, lists.filters.at(index));
    return out;
}

Collider PhysicsExtensions::read_shape(const Node& node, const Item& shape, Vendor vendor) {
    if (!shapes_.contains(shape.value())) shapes_[shape.value()] = read_implicit_shape(shape, vendor, geometries_);
    Collider out = shapes_[shape.value()];
    out.node = &node, out.world = node.world;
    return out;
}

Material PhysicsExtensions::read_material(const Node& node, const Item& material) {
    if (material["frictionCombine"] || material["restitutionCombine"])
        notes_.add(node, "its material's combine modes are ignored: Tumble has one rule for each");
    Material out;
    const Item friction = material["dynamicFriction"] ? material["dynamicFriction"] : material["staticFriction"];
    if (friction) out.friction = friction.number();
    if (const Item restitution = material["restitution"]) out.restitution = restitution.number();
    return out;
}

/// Each system gets a bit of the layer. The lowest bit stays with the bodies that are in no system.
CollisionFilter PhysicsExtensions::read_filter(const Node& node, const Item& filter) {
    const auto bits_of = [&](const Item& names) {
        std::uint32_t bits = 0;
        for (const Item& name : names.items()) {
            const std::size_t number = systems_.try_emplace(name.text(), systems_.size() + 1).first->second;
            if (number < 32) bits |= 1U << number;
            if (number >= 32) notes_.add(node, "collision systems past the 31st are ignored");
        }
        return bits;
    };
    CollisionFilter out{.layer = std::max(bits_of(filter["collisionSystems"]), 1U)};
    if (const Item only = filter["collideWithSystems"]) out.mask = bits_of(only) | 1;
    out.mask &= ~bits_of(filter["notCollideWithSystems"]);
    return out;
}

}  // namespace tumble::server::gltf
