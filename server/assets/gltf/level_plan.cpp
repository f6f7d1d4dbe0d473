#include "server/assets/gltf/level_plan.hpp"

#include <deque>
#include <ranges>

#include "protocol/message/text.hpp"
#include "server/assets/gltf/extras.hpp"
#include "server/assets/gltf/physics_extensions.hpp"
#include "server/sim/convert.hpp"
#include "server/sim/texts.hpp"

namespace tumble::server::gltf {
namespace {

/// What a node hands down to the nodes below it.
struct Inheritance {
    BodyPlan* body = nullptr;     ///< The body that their colliders join.
    BodyPlan* trigger = nullptr;  ///< The body that their triggers join.
    const std::set<std::size_t>* trigger_nodes = nullptr;
    std::optional<ColliderKind> kind;  ///< The `collider` of `body`'s own node.
    bool in_prefab = false;
};

/// All that the file says of one node.
struct NodeFacts {
    const Node& node;
    const Node* mesh_node = nullptr;  ///< The node itself, its adopted child, or null.
    Extras extras;
    NodePhysics physics;
};

Motion implied_motion(const BodyDef& def) {
    if (def.character) return Motion::Kinematic;
    return def.mass || def.density || def.vehicle ? Motion::Dynamic : Motion::Static;
}

ColliderKind default_kind(const BodyDef& def) {
    if (def.character) return ColliderKind::Capsule;
    return def.motion == Motion::Dynamic ? ColliderKind::Hull : ColliderKind::Mesh;
}

class LevelPlanner {
public:
    LevelPlanner(File& file, const NodeTree& tree, Geometries& geometries, Notes& notes, std::size_t max_bodies)
        : file_(file),
          tree_(tree),
          geometries_(geometries),
          notes_(notes),
          extensions_(file, tree, geometries, notes),
          body_budget_(max_bodies, "bodies"),
          declares_shapes_(
              std::ranges::any_of(tree.scene(), [](auto* n) { return PhysicsExtensions::gives_shape(*n); })),
          inherited_(tree.size()),
          has_content_(tree.size()),
          is_used_(tree.size()) {}

    LevelPlan plan() && {
        for (const Node* node : std::views::reverse(tree_.scene())) {
            if (node->has_mesh() || PhysicsExtensions::describes(*node)) has_content_[node->index] = true;
            if (node->parent && has_content_[node->index]) has_content_[node->parent->index] = true;
        }
        for (const Node* node : tree_.scene()) within(node->label(), [&] { visit(*node); });
        for (const auto& [trigger, carrier] : carried_triggers_) settle_carried_trigger(*trigger, *carrier);
        for (BodyPlan& body : bodies_) {
            if (!body.colliders.empty() || body.has_shape) {
                is_used_[body.node->index] = true;
                out_.bodies.push_back(std::move(body));
            } else if (body.def.motion != Motion::Static) {
                notes_.add(*body.node, "it makes no body, since it has no collider");
            } else if (body.def.trigger && !is_carried(body)) {
                notes_.add(*body.node,
                           "it makes no trigger, since it has no shape; Godot needs Tumble's plugin to export one");
            }
        }
        for (const Node* node : tree_.scene()) {
            if (!is_used_[node->index]) within(node->label(), [&] { add_marker(*node); });
        }
        return std::move(out_);
    }

private:
    /// To quantise a mesh, gltfpack moves it from its node to a bare child. That child's mesh counts as the parent's.
    [[nodiscard]] const Node* adopted_child(const Node& node) const {
        if (declares_shapes_ || node.has_mesh() || (node.name.empty() && !node.item["extras"])) return nullptr;
        const auto is_bare = [](const Node* child) {
            return child->name.empty() && child->children.empty() && child->has_mesh() && !child->item["extras"] &&
                   !child->item["extensions"];
        };
        if (std::ranges::count_if(node.children, is_bare) != 1) return nullptr;
        return *std::ranges::find_if(node.children, is_bare);
    }

    NodeFacts facts_of(const Node& node) {
        NodeFacts facts{node, node.has_mesh() ? &node : adopted_child(node)};
        if (facts.mesh_node) facts.extras.add(file_.meshes.at(facts.mesh_node->item["mesh"])["extras"]);
        facts.extras.add(node.item["extras"]);
        facts.physics = extensions_.read(node);
        return facts;
    }

    void visit(const Node& node) {
        if (is_used_[node.index]) return;  // Its parent has adopted it.
        Inheritance& state = inherited_[node.index];
        if (node.parent) state = inherited_[node.parent->index];
        NodeFacts facts = facts_of(node);
        if (facts.mesh_node) is_used_[node.index] = is_used_[facts.mesh_node->index] = true;
        if (facts.extras.has("prefab")) {
            state = {.in_prefab = true};
            return add_instance(facts);
        }
        const bool sets_motion = facts.extras.has_any({"motion", "mass", "density", "character", "vehicle"});
        const bool is_group = sets_motion && has_content_[node.index];
        // What lies below a prefab's node only shows the artist what will be spawned there.
        if (state.in_prefab || (!facts.mesh_node && facts.physics.is_empty() && !is_group)) return;

        facts.extras.note_unknown(node, notes_);
        const BodyDef def = definition(facts);
        if (facts.physics.motion || (sets_motion && def.motion != Motion::Static)) {
            state = {.body = &start_body(facts, def), .kind = facts.extras.collider()};
            if (state.kind == ColliderKind::None) state.kind.reset();
        } else if (facts.extras.has("motion")) {
            state = {};
        } else if (facts.physics.joins_colliders && !state.body) {
            state.body = &start_body(facts, def);
        }
        add_triggers(facts, def, state);
        add_colliders(facts, def, state);
    }

    [[nodiscard]] BodyDef definition(const NodeFacts& facts) const {
        BodyDef def = facts.physics.motion.value_or(BodyDef{});
        facts.extras.apply_to(def);
        if (!def.motion || (def.character && !facts.extras.has("motion"))) def.motion = implied_motion(def);
        if (facts.extras.has("velocity")) def.velocity = in_world(def.velocity);
        if (facts.extras.has("angular_velocity")) def.angular_velocity = in_world(def.angular_velocity);
        return def;
    }

    /// Turns a vector from the file's axes to the world's.
    [[nodiscard]] Vec3 in_world(Vec3 v) const { return to_vector(rigid_part(tree_.placement()).vector(to_dvec3(v))); }

    BodyPlan& start_body(const NodeFacts& facts, const BodyDef& def) {
        bodies_.push_back({.node = &facts.node,
                           .frame = rigid_part(facts.node.world),
                           .def = def,
                           .has_shape = facts.extras.has("shape")});
        if (bodies_.back().has_shape) body_budget_.spend(1);
        return bodies_.back();
    }

    void join(BodyPlan& body, Collider collider, const NodeFacts& facts) {
        is_used_[facts.node.index] = true;
        if (body.has_shape) return;
        if (body.colliders.empty()) body_budget_.spend(1);
        // The extras of a body's own node are already in its definition.
        const bool is_own = body.node == &facts.node;
        const Material given = facts.extras.material();
        if (given.friction) collider.material.friction = is_own ? std::nullopt : given.friction;
        if (given.restitution) collider.material.restitution = is_own ? std::nullopt : given.restitution;
        body.colliders.push_back(std::move(collider));
    }

    BodyPlan& start_trigger(const NodeFacts& facts, BodyDef def, const Inheritance& state) {
        def.trigger = true;
        BodyPlan& trigger = start_body(facts, def);
        if (state.body && state.body->def.motion != Motion::Static)
            carried_triggers_.emplace_back(&trigger, state.body);
        return trigger;
    }

    [[nodiscard]] bool is_carried(const BodyPlan& trigger) const {
        return std::ranges::any_of(carried_triggers_, [&](const auto& pair) { return pair.first == &trigger; });
    }

    /// A body is all solid or all trigger. So a trigger moves as its body would if that has nothing solid, and
    /// otherwise it stays where it is.
    void settle_carried_trigger(BodyPlan& trigger, BodyPlan& carrier) {
        BodyDef& def = trigger.def;
        if (trigger.colliders.empty()) return;
        if (carrier.colliders.empty() && !carrier.has_shape) {
            carrier.def.trigger = true;
            carrier.colliders.swap(trigger.colliders);
        } else if (carrier.def.trigger) {
            carrier.colliders.insert(carrier.colliders.end(), trigger.colliders.begin(), trigger.colliders.end());
            trigger.colliders.clear();
        } else {
            notes_.add(*trigger.node, "its trigger does not move with the body that it is part of");
        }
        if (trigger.node == carrier.node) def = {.motion = Motion::Static, .trigger = true, .tag = def.tag};
    }

    void add_triggers(NodeFacts& facts, const BodyDef& def, Inheritance& state) {
        NodePhysics& physics = facts.physics;
        if (physics.joins_triggers) {
            state.trigger = &start_trigger(facts, def, state);
            state.trigger_nodes = &trigger_lists_.emplace_back(std::move(physics.trigger_nodes));
        }
        if (physics.collider_follows_body && physics.collider && state.trigger) physics.trigger.swap(physics.collider);
        if (!physics.trigger || facts.extras.collider() == ColliderKind::None) return;
        const bool joins =
            state.trigger && (state.trigger_nodes->empty() || state.trigger_nodes->contains(facts.node.index));
        join(joins ? *state.trigger : start_trigger(facts, def, state), *physics.trigger, facts);
    }

    /// The node's own colliders, for a body with this definition.
    std::vector<Collider> colliders_of(const NodeFacts& facts, const BodyDef& def,
                                       std::optional<ColliderKind> fallback) {
        const std::optional<ColliderKind> chosen = facts.extras.collider();
        if (chosen == ColliderKind::None) return {};
        if (facts.physics.collider && !(chosen && facts.mesh_node)) return {*facts.physics.collider};
        if (!facts.mesh_node || (facts.physics.trigger && !chosen)) return {};
        if (declares_shapes_ && !chosen && !fallback) {
            notes_.add(facts.node, "its mesh is only drawn, since a physics extension gives the file's colliders");
            return {};
        }

        const ColliderKind kind = chosen.value_or(fallback.value_or(default_kind(def)));
        if (kind == ColliderKind::Mesh && def.motion == Motion::Dynamic)
            refuse(R"(collider: cannot be "mesh" in a dynamic body; use "hull", or several hulls below one node)");
        std::vector<Collider> all;
        for (const PlacedGeometry& placed : geometries_.of_node(*facts.mesh_node, facts.mesh_node->world)) {
            if (placed.geometry->triangle_count() == 0) {
                notes_.add(facts.node, "its mesh has no triangles, so it has no collider");
                break;
            }
            all.push_back({.node = &facts.node, .kind = kind, .geometry = placed.geometry, .world = placed.transform});
        }
        return all;
    }

    void add_colliders(const NodeFacts& facts, const BodyDef& def, Inheritance& state) {
        const bool is_root = state.body && state.body->node == &facts.node;
        const bool is_lone_trigger = def.trigger && !(state.body && state.body->def.trigger);
        if (state.body && !is_root && !is_lone_trigger) {
            if (!facts.physics.trigger && !facts.physics.joins_triggers) {
                facts.extras.note_unused(facts.node, {"collider", "friction", "restitution", "name", "trigger"},
                                         "the node is part of another node's body", notes_);
            }
            for (Collider& collider : colliders_of(facts, state.body->def, state.kind))
                join(*state.body, std::move(collider), facts);
            return;
        }
        std::vector<Collider> colliders = colliders_of(facts, def, {});
        const bool is_instanced =
            facts.mesh_node && Geometries::is_instanced(*facts.mesh_node) && !facts.physics.collider;
        for (std::size_t i = 0; i < colliders.size(); ++i) {
            BodyPlan* body = is_root && i == 0 ? state.body : nullptr;
            if (!body) body = is_lone_trigger ? &start_trigger(facts, def, state) : &start_body(facts, def);
            if (is_instanced) body->instance = i, body->frame = rigid_part(colliders[i].world);
            join(*body, std::move(colliders[i]), facts);
        }
        // Instancing does not repeat a node's children.
        if (is_root && is_instanced) state = {};
    }

    void add_instance(const NodeFacts& facts) {
        const Node& node = facts.node;
        is_used_[node.index] = true;
        body_budget_.spend(1);
        SpawnPrefab instance{.prefab = facts.extras.text("prefab"),
                             .name = facts.extras.text("name"),
                             .position = to_vector(checked_position(node.world.origin)),
                             .rotation = rotation_of(rigid_part(node.world)),
                             .velocity = in_world(facts.extras.vector("velocity"))};
        if (instance.prefab.empty()) refuse("prefab: must not be empty");
        facts.extras.note_unknown(node, notes_);
        facts.extras.note_unused(node, {"prefab", "name", "velocity"}, "a prefab has its own", notes_);
        const auto is_scaled = [](DVec3 axis) { return std::abs(length(axis) - 1) > 1e-3; };
        if (std::ranges::any_of(node.world.axes, is_scaled) || node.world.determinant() < 0)
            notes_.add(node, "its scale is ignored: a prefab keeps its own size");
        out_.instances.emplace_back(&node, std::move(instance));
    }

    void add_marker(const Node& node) {
        Extras extras;
        extras.add(node.item["extras"]);
        Marker marker{.position = to_vector(checked_position(node.world.origin)),
                      .rotation = rotation_of(rigid_part(node.world)),
                      .tag = extras.text("tag"),
                      .data = extras.json_without("tag")};
        if (const Check fault = check_label(marker.tag, {})) refuse(fault->message());
        if (extras.has_any({"mass", "collider", "trigger", "friction", "restitution"}))
            notes_.add(node, "it has body keys but no mesh of its own, so it is a marker and they are in its data");
        out_.markers.emplace_back(&node, std::move(marker));
    }

    File& file_;
    const NodeTree& tree_;
    Geometries& geometries_;
    Notes& notes_;
    PhysicsExtensions extensions_;
    Budget body_budget_;
    bool declares_shapes_;  ///< A physics extension gives some node a shape.
    // These three are by node.
    std::vector<Inheritance> inherited_;
    std::vector<bool> has_content_;  ///< It or a node below it has a mesh or a physics extension.
    std::vector<bool> is_used_;      ///< It is not to be a marker.
    std::deque<BodyPlan> bodies_;
    std::vector<std::pair<BodyPlan*, BodyPlan*>> carried_triggers_;  ///< Each with the moving body above it.
    std::deque<std::set<std::size_t>> trigger_lists_;
    LevelPlan out_;
};

}  // namespace

LevelPlan plan_level(File& file, const NodeTree& tree, Geometries& geometries, Notes& notes, std::size_t max_bodies) {
    return LevelPlanner(file, tree, geometries, notes, max_bodies).plan();
}

}  // namespace tumble::server::gltf
