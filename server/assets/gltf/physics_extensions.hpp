#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string_view>

#include "server/assets/gltf/implicit_shapes.hpp"
#include "server/assets/gltf/notes.hpp"

namespace tumble::server::gltf {

/// What a physics extension says of one node.
struct NodePhysics {
    std::optional<BodyDef> motion;  ///< It is a body of its own, with these keys.
    std::optional<Collider> collider;
    std::optional<Collider> trigger;
    bool joins_colliders = false;         ///< The colliders below it are one body.
    bool joins_triggers = false;          ///< The triggers below it are one body.
    std::set<std::size_t> trigger_nodes;  ///< Unless this is empty, only the triggers of these nodes are joined.
    bool collider_follows_body = false;   ///< As in the first OMI drafts, `collider` is a trigger if its body is one.

    [[nodiscard]] bool is_empty() const {
        return !motion && !collider && !trigger && !joins_colliders && !joins_triggers;
    }
};

/// Reads KHR_physics_rigid_bodies and OMI_physics_body, and notes what Tumble cannot honour.
class PhysicsExtensions {
public:
    PhysicsExtensions(File& file, const NodeTree& tree, Geometries& geometries, Notes& notes);

    /// Whether the node has one of the extensions.
    static bool describes(const Node& node);
    /// Whether the node has the shape of a collider or a trigger.
    static bool gives_shape(const Node& node);

    NodePhysics read(const Node& node);

private:
    /// The lists in the file's root that one vendor's nodes refer to.
    struct Lists {
        Vendor vendor = Vendor::Khronos;
        List shapes, materials, filters;
    };

    BodyDef read_motion(const Node& node, const Item& motion, Vendor vendor);
    void read_inertia(const Node& node, const Item& motion, Vendor vendor, BodyDef& def);
    std::optional<Collider> read_collider(const Node& node, const Item& item, const Lists& lists);
    Collider read_shape(const Node& node, const Item& shape, Vendor vendor);
    Material read_material(const Node& node, const Item& material);
    CollisionFilter read_filter(const Node& node, const Item& filter);
    void read_first_omi_drafts(const Node& node, NodePhysics& out);

    File& file_;
    const NodeTree& tree_;
    Geometries& geometries_;
    Notes& notes_;
    Lists khronos_, omi_;
    List omi_colliders_;
    std::map<const json::Value*, Collider> shapes_;
    std::map<std::string_view, std::size_t> systems_;  ///< Each collision system's number, from 1.
};

}  // namespace tumble::server::gltf
