#include "tumble/physics/dynamics/constraint_graph.hpp"

#include <algorithm>

#include "tumble/physics/dynamics/contacts.hpp"
#include "tumble/physics/dynamics/manifolds.hpp"
#include "tumble/physics/joints/joints.hpp"

namespace tumble::physics {
namespace {

constexpr float standard_gravity = 9.81F;

/// A body that carries up to this many times its own weight sags by a few millimetres at most.
constexpr float easy_strain = 32;

/// In a heap, a load counts only up to this many times the weight of its heaviest body.
constexpr float heap_ratio = 4;
/// In a column or a chain, a load counts this many times over.
constexpr float column_factor = 2.5F;

/// Springs are four times as stiff with each doubling of the substeps.
std::uint8_t effort_for(float strain) {
    std::uint8_t effort = 0;
    for (; strain > easy_strain && effort < Demand::max_effort; ++effort) strain /= 4;
    return effort;
}

}  // namespace

void ConstraintGraph::build(WorldState& world, Islands& islands, std::vector<Path>& paths) {
    islands.clear();
    islands.grow_to(world.awake.size());
    nodes_.clear();
    for (const Index slot : world.awake) {
        const Body& body = world.bodies[slot];
        const float frailty = std::max(0.25F / world.shape(slot).inner_radius, 1.0F);
        nodes_.push_back({.mass = body.mass, .frailty = frailty, .last_effort = body.effort});
    }
    add_contacts(world, islands, paths);
    add_joints(world, islands);
    find_demands(world, islands);
}

void ConstraintGraph::add_contacts(WorldState& world, Islands& islands, std::vector<Path>& paths) {
    thread_local std::vector<Index> with_manifolds;
    with_manifolds.clear();
    for (const Index index : world.active_contacts) {
        const Contact& contact = world.contacts[index];
        if (contact.first_manifold != no_index) with_manifolds.push_back(index);
        if (!contact.left_to_sweep) continue;
        for (const Index slot : {contact.a, contact.b}) {
            const Activity& activity = world.activity[slot];
            if (activity.dynamic && activity.awake()) paths[activity.awake_index].must_sweep = true;
        }
    }

    contacts_.clear();
    const auto swept = [&](const Activity& body) { return body.awake() && paths[body.awake_index].must_sweep; };
    for (const Index index : with_manifolds) {
        Contact& contact = world.contacts[index];
        const Activity &a = world.activity[contact.a], &b = world.activity[contact.b];
        for_manifolds_of(world, contact, [&](Manifold& manifold) {
            // A body that is about to bounce off one thing may never reach another.
            if (a.asleep() || b.asleep() || (manifold.ahead && (swept(a) || swept(b)))) {
                manifold.impulse = 0;
                contact.valid_for = 0;
                return;
            }
            add_edge(world, islands, {contact.a, contact.b}, manifold, contacts_);
            if (bounces(world, manifold)) nodes_[contacts_.back().mover].demand.bounces = true;
        });
    }
}

void ConstraintGraph::add_joints(WorldState& world, Islands& islands) {
    joints_.clear();
    joint_indices_.clear();
    if (world.joints.empty()) return;
    for (const Index slot : world.awake) {
        for_joints_of(world, slot, [&](Index index, Index) {
            Joint& joint = world.joints[index];
            if (slot != (world.activity[joint.a.body].dynamic ? joint.a.body : joint.b.body)) return;
            measure_joint(world, joint);
            add_edge(world, islands, {joint.a.body, joint.b.body}, joint.linkage, joints_);
            joint_indices_.push_back(index);
            nodes_[joints_.back().mover].demand.jointed = true;
        });
    }
}

template <class Constraint>
void ConstraintGraph::add_edge(const WorldState& world, Islands& islands, BodyPair slots, Constraint& constraint,
                               std::vector<Edge<Constraint>>& edges) {
    static constexpr Activity ground;
    const Activity &a = world.activity[slots.a], &b = slots.b != no_index ? world.activity[slots.b] : ground;
    edges.push_back({a.awake_index, b.awake_index, a.dynamic ? a.awake_index : b.awake_index, slots, &constraint});
    if (a.dynamic) nodes_[a.awake_index].bound = true;
    if (b.dynamic) nodes_[b.awake_index].bound = true;
    if (a.dynamic && b.dynamic) islands.join(a.awake_index, b.awake_index);
}

void ConstraintGraph::find_demands(const WorldState& world, Islands& islands) {
    for (Index body = 0; body < nodes_.size(); ++body) {
        Node& node = nodes_[body];
        if (!node.bound) continue;
        node.root = islands.root(body);
        Node& root = nodes_[node.root];
        root.heaviest = std::max(root.heaviest, node.mass);
        root.total_mass += node.mass;
        root.demand.bounces |= node.demand.bounces;
        root.demand.jointed |= node.demand.jointed;
    }

    const Vec3 gravity = narrow(world.settings.gravity);
    for (const Edge<Manifold>& edge : contacts_) {
        const Manifold& manifold = *edge.constraint;
        float load = manifold.load;
        if (edge.a != no_index && edge.b != no_index && (manifold.least_gap < touch_gap || manifold.approach > 0)) {
            // A load takes a few steps to build up, by when a heavy body would have sunk in. So expect its weight.
            const float pressing = dot(gravity, manifold.normal);
            load = std::max({load, pressing * nodes_[edge.a].mass, -pressing * nodes_[edge.b].mass});
        }
        for (const Index body : {edge.a, edge.b}) demand_effort(body, load / standard_gravity);
    }

    for (const Edge<Linkage>& edge : joints_) {
        // Likewise a joint may have to bear its island's heaviest body at any moment.
        const float expected = nodes_[nodes_[edge.mover].root].heaviest * length(gravity);
        for (const Index body : {edge.a, edge.b})
            demand_effort(body, std::max(edge.constraint->load, expected) / standard_gravity);
    }

    demands_.clear();
    for (Node& node : nodes_) {
        if (!node.bound) continue;
        node.demand = nodes_[node.root].demand;
        if (std::ranges::find(demands_, node.demand) == demands_.end()) demands_.push_back(node.demand);
    }
}

void ConstraintGraph::demand_effort(Index body, float borne_mass) {
    if (body == no_index) return;
    const Node& node = nodes_[body];
    if (!node.bound || 2 * column_factor * borne_mass * node.frailty <= easy_strain * node.mass) return;

    // A heap of like bodies stands well however deep it is. A column or a chain, where one link bears most of the
    // island, does not.
    Node& root = nodes_[node.root];
    const bool bears_island = borne_mass > root.total_mass / 2;
    const float counted = bears_island ? column_factor * std::min(borne_mass, root.total_mass)
                                       : std::min(borne_mass, heap_ratio * root.heaviest);
    const float strain = counted / node.mass * node.frailty;
    // An island keeps its effort until the strain has halved, or one at the threshold would never settle.
    const std::uint8_t kept = std::min(node.last_effort, effort_for(2 * strain));
    root.demand.effort = std::max({root.demand.effort, effort_for(strain), kept});
}

}  // namespace tumble::physics
