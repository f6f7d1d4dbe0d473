#include "tumble/physics/dynamics/constraint_graph.hpp"

#include <algorithm>

#include "tumble/physics/dynamics/contacts.hpp"
#include "tumble/physics/dynamics/manifolds.hpp"
#include "tumble/physics/dynamics/preload.hpp"
#include "tumble/physics/joints/joints.hpp"

namespace tumble::physics {
namespace {

constexpr float standard_gravity = 9.81F;

/// A body that carries up to this many times its own weight sags by a few millimetres at most.
constexpr float easy_strain = 32;

/// In a heap, a load counts in full only up to this many times the weight of its heaviest body.
constexpr float heap_ratio = 4;
/// A column can buckle, so there a load counts this many times over.
constexpr float buckling_factor = 2.5F;

/// A body let go from the horizontal pulls on its rope with up to this many times its weight.
constexpr float swing_factor = 3;

/// Springs are four times as stiff with each doubling of the substeps.
std::uint8_t effort_for(float strain) {
    std::uint8_t effort = 0;
    for (; strain > easy_strain && effort < Demand::max_effort; ++effort) strain /= 4;
    return effort;
}

template <class Constraint>
ConstraintGraph::Edge<Constraint> make_edge(const WorldState& world, BodyPair slots, Index owner,
                                            Constraint& constraint) {
    static constexpr Activity ground;
    const Activity &a = world.activity[slots.a], &b = slots.b != no_index ? world.activity[slots.b] : ground;
    return {.constraint = &constraint,
            .a = a.awake_index,
            .b = b.awake_index,
            .mover = a.dynamic ? a.awake_index : b.awake_index,
            .owner = owner,
            .load = constraint.load,
            .kind = constraint.kind(),
            .ties = a.dynamic && b.dynamic};
}

void leave_out(Contact& contact, Manifold& manifold) {
    manifold.impulse = 0;
    contact.valid_for = 0;
}

}  // namespace

void ConstraintGraph::build(WorldState& world, Workers& workers, Islands& islands, std::vector<Path>& paths) {
    nodes_.resize(world.awake.size());
    workers.for_ranges(nodes_.size(), 512, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const Body& body = world.bodies[world.awake[i]];
            const float frailty = std::max(0.25F / world.shape(world.awake[i]).inner_radius, 1.0F);
            nodes_[i] = {.mass = body.mass, .frailty = frailty, .last_effort = body.effort};
        }
    });
    add_contacts(world, workers, paths);
    add_joints(world, workers);

    islands.clear();
    islands.grow_to(nodes_.size());
    tie_islands(contacts_, islands);
    tie_islands(joints_, islands);
    find_demands(world, islands);
}

void ConstraintGraph::add_contacts(WorldState& world, Workers& workers, std::vector<Path>& paths) {
    const std::span<Found> all =
        contact_shares_.fill(workers, world.active_contacts.size(), 1024, [&](auto begin, auto end, Found& found) {
            for_active_contacts(world, begin, end, [&](Index contact) { find_edges(world, contact, found); });
        });
    std::swap(contacts_, all[0].contacts);
    std::vector<Index>& unloaded = all[0].unloaded;
    for (const Found& found : all.subspan(1)) {
        contacts_.insert(contacts_.end(), found.contacts.begin(), found.contacts.end());
        unloaded.insert(unloaded.end(), found.unloaded.begin(), found.unloaded.end());
    }
    if (preload(world, unloaded)) {
        for (Edge<Manifold>& edge : contacts_) edge.load = std::max(edge.load, edge.constraint->load);
    }

    bool any_swept = false;
    for (const Found& found : all) {
        for (const Index body : found.left_to_sweep) paths[body].must_sweep = any_swept = true;
    }
    if (!any_swept) return;
    // A body that is about to bounce off one thing may never reach another.
    const auto swept = [&](Index body) { return body != no_index && paths[body].must_sweep; };
    std::erase_if(contacts_, [&](const Edge<Manifold>& edge) {
        if (!edge.ahead || !(swept(edge.a) || swept(edge.b))) return false;
        leave_out(world.contacts[edge.owner], *edge.constraint);
        return true;
    });
}

void ConstraintGraph::find_edges(WorldState& world, Index index, Found& found) const {
    Contact& contact = world.contacts[index];
    if (contact.first_manifold == no_index && !contact.left_to_sweep) return;
    const Activity &a = world.activity[contact.a], &b = world.activity[contact.b];
    for (const Activity* body : {&a, &b}) {
        if (contact.left_to_sweep && body->dynamic && body->awake()) found.left_to_sweep.push_back(body->awake_index);
    }
    for_manifolds_of(world, contact, [&](Manifold& manifold) {
        if (a.asleep() || b.asleep()) return leave_out(contact, manifold);
        Edge<Manifold>& edge = found.contacts.emplace_back(make_edge(world, {contact.a, contact.b}, index, manifold));
        if (manifold.next == no_index && needs_preload(world, contact, manifold)) found.unloaded.push_back(index);
        edge.bounces = bounces(world, manifold), edge.ahead = manifold.ahead;
        if (edge.ties && (manifold.least_gap < touch_gap || manifold.approach > 0)) {
            // A load takes a few steps to build up, by when a heavy body would have sunk in. So expect its weight.
            const float pressing = dot(narrow(world.settings.gravity), manifold.normal);
            edge.load = std::max({edge.load, pressing * nodes_[edge.a].mass, -pressing * nodes_[edge.b].mass});
        }
    });
}

void ConstraintGraph::add_joints(WorldState& world, Workers& workers) {
    joints_.clear();
    if (world.joints.empty()) return;
    const auto find = [&](std::size_t begin, std::size_t end, std::vector<Edge<Linkage>>& found) {
        for (const Index slot : std::span(world.awake).subspan(begin, end - begin)) {
            for_joints_of(world, slot, [&](Index index, Index) {
                Joint& joint = world.joints[index];
                if (slot != (world.activity[joint.a.body].dynamic ? joint.a.body : joint.b.body)) return;
                measure_joint(world, joint);
                found.push_back(make_edge(world, {joint.a.body, joint.b.body}, index, joint.linkage));
            });
        }
    };
    for (const auto& found : joint_shares_.fill(workers, world.awake.size(), 256, find)) {
        joints_.insert(joints_.end(), found.begin(), found.end());
    }
}

template <class Constraint>
void ConstraintGraph::tie_islands(const std::vector<Edge<Constraint>>& edges, Islands& islands) {
    for (const Edge<Constraint>& edge : edges) {
        Node& mover = nodes_[edge.mover];
        mover.bound = true;
        mover.demand.bounces |= edge.bounces;
        mover.demand.jointed |= std::is_same_v<Constraint, Linkage>;
        if (!edge.ties) continue;
        nodes_[edge.b].bound = true;
        islands.join(edge.a, edge.b);
    }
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

    for (const Edge<Manifold>& edge : contacts_) {
        for (const Index body : {edge.a, edge.b}) demand_effort(body, edge.load / standard_gravity, buckling_factor);
    }
    const auto gravity = static_cast<float>(length(world.settings.gravity));
    for (const Edge<Linkage>& edge : joints_) {
        // A joint may have to bear its island's heaviest body at any moment.
        const float load = std::max(edge.load, swing_factor * nodes_[nodes_[edge.mover].root].heaviest * gravity);
        const float bending = bending_of(*edge.constraint);
        for (const Index body : {edge.a, edge.b}) {
            demand_effort(body, load / standard_gravity, 1);
            if (bending == 0 || body == no_index) continue;
            // A torque makes the joint give by an angle, which counts as the sag that it makes a metre away.
            const Vec3 agility = world.bodies[world.awake[body]].agility;
            const float least = world.flat() ? agility.z : min_component(agility);
            raise_effort(nodes_[body], bending * least * least / standard_gravity);
        }
    }

    demands_.clear();
    for (Node& node : nodes_) {
        if (!node.bound) continue;
        node.demand = nodes_[node.root].demand;
        if (std::ranges::find(demands_, node.demand) == demands_.end()) demands_.push_back(node.demand);
    }
}

void ConstraintGraph::demand_effort(Index body, float borne_mass, float column_factor) {
    if (body == no_index) return;
    const Node& node = nodes_[body];
    if (!node.bound || 2 * column_factor * borne_mass * node.frailty <= easy_strain * node.mass) return;

    // A heap of like bodies stands well, and only a very deep one gets a little more. A column or a chain, where one
    // link bears most of the island, needs it all.
    const Node& root = nodes_[node.root];
    const float steady = std::min(borne_mass, root.total_mass + (swing_factor - 1) * root.heaviest),
                in_weights = node.frailty / node.mass;
    const float strain = steady > root.total_mass / 2
                             ? column_factor * steady * in_weights
                             : std::max(std::min(steady, heap_ratio * root.heaviest) * in_weights,
                                        std::min(steady / node.mass / 2, 1.5F * easy_strain));
    raise_effort(node, strain);
}

void ConstraintGraph::raise_effort(const Node& node, float strain) {
    if (!node.bound) return;
    Node& root = nodes_[node.root];
    // An island keeps its effort until the strain has halved, or one at the threshold would never settle.
    const std::uint8_t kept = std::min(node.last_effort, effort_for(2 * strain));
    root.demand.effort = std::max({root.demand.effort, effort_for(strain), kept});
}

}  // namespace tumble::physics
