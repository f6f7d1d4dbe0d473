#include "server/physics/dynamics/constraint_graph.hpp"

#include <algorithm>

#include "server/physics/dynamics/contacts.hpp"
#include "server/physics/dynamics/demands.hpp"
#include "server/physics/dynamics/hard_impacts.hpp"
#include "server/physics/dynamics/manifolds.hpp"
#include "server/physics/dynamics/preload.hpp"
#include "server/physics/joints/joints.hpp"

namespace tumble::physics {
namespace {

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
            .ties = a.dynamic && b.dynamic};
}

void leave_out(Contact& contact, Manifold& manifold) {
    manifold.impulse = 0;
    contact.valid_for = 0;
}

}  // namespace

void ConstraintGraph::build(WorldState& world, Workers& workers, const Scope& scope) {
    add_nodes(world, workers, scope);
    add_contacts(world, workers, scope);
    add_joints(world, workers, scope);
    tie_islands(contacts_);
    tie_islands(joints_);
    measure_islands(scope);

    if (scope.whole) demand_slices(world, *this, nodes_);
    find_hard_impacts(world, *this, nodes_, exact_);
    demand_substeps(world, *this, scope, nodes_);
    make_groups(scope);
}

/// A part of a step costs time only for the bodies in it.
void ConstraintGraph::add_nodes(const WorldState& world, Workers& workers, const Scope& scope) {
    for (const Index body : members_) nodes_[body] = {};
    if (!scope.whole) members_.assign(scope.bodies.begin(), scope.bodies.end());
    nodes_.resize(std::max(nodes_.size(), world.awake.size()));
    workers.for_ranges(scope.bodies.size(), 512, [&](std::size_t begin, std::size_t end) {
        for (const Index index : scope.bodies.subspan(begin, end - begin)) {
            const Body& body = world.bodies[world.awake[index]];
            nodes_[index] = {.mass = body.mass,
                             .frailty = std::max(0.25F / world.shape(world.awake[index]).inner_radius, 1.0F),
                             .last_effort = body.effort,
                             .in_scope = true,
                             .jointed = body.first_joint != no_index};
        }
    });
    if (scope.whole) islands_.clear();
    islands_.grow_to(world.awake.size());
    for (const Index body : members_) islands_.isolate(body);
}

void ConstraintGraph::add_contacts(WorldState& world, Workers& workers, const Scope& scope) {
    const std::span<Found> all =
        contact_shares_.fill(workers, scope.contacts.size(), 1024, [&](auto begin, auto end, Found& found) {
            for_listed_contacts(world, scope.contacts.subspan(begin, end - begin),
                                [&](Index contact) { find_edges(world, contact, found); });
        });
    std::swap(contacts_, all[0].contacts);
    std::vector<Index>& unloaded = all[0].unloaded;
    for (const Found& found : all.subspan(1)) {
        contacts_.insert(contacts_.end(), found.contacts.begin(), found.contacts.end());
        unloaded.insert(unloaded.end(), found.unloaded.begin(), found.unloaded.end());
    }
    if (!scope.whole) return;
    if (preload(world, unloaded)) {
        for (Edge<Manifold>& edge : contacts_) edge.load = std::max(edge.load, edge.constraint->load);
    }

    bool any_swept = false;
    for (const Found& found : all) {
        for (const Index body : found.left_to_sweep) nodes_[body].must_sweep = any_swept = true;
    }
    if (!any_swept) return;
    // A body that is about to bounce off one thing may never reach another.
    const auto swept = [&](Index body) { return body != no_index && nodes_[body].must_sweep; };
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
        edge.load = manifold.load, edge.approach = manifold.approach, edge.kind = manifold.kind();
        edge.bounces = bounces(world, manifold), edge.ahead = manifold.ahead, edge.shaken = manifold.shaken;
        if (edge.ties && (manifold.least_gap < touch_gap || manifold.approach > 0)) {
            // A load takes a few steps to build up, by when a heavy body would have sunk in. So expect its weight.
            const float pressing = dot(narrow(world.settings.gravity), manifold.normal);
            edge.load = std::max({edge.load, pressing * nodes_[edge.a].mass, -pressing * nodes_[edge.b].mass});
        }
    });
}

void ConstraintGraph::add_joints(WorldState& world, Workers& workers, const Scope& scope) {
    joints_.clear();
    if (world.joints.empty()) return;
    const auto is_outside = [&](Index slot) {
        if (slot == no_index || !world.activity[slot].dynamic) return false;
        return !world.activity[slot].awake() || !nodes_[world.activity[slot].awake_index].in_scope;
    };
    const auto find = [&](std::size_t begin, std::size_t end, std::vector<Edge<Linkage>>& found) {
        for (const Index body : scope.bodies.subspan(begin, end - begin)) {
            const Index slot = world.awake[body];
            for_joints_of(world, slot, [&](Index index, Index other) {
                Joint& joint = world.joints[index];
                if (slot != (world.activity[joint.a.body].dynamic ? joint.a.body : joint.b.body)) return;
                if (!scope.whole && is_outside(other)) return;
                measure_joint(world, joint);
                found.push_back(make_edge(world, {joint.a.body, joint.b.body}, index, joint.linkage));
            });
        }
    };
    for (const auto& found : joint_shares_.fill(workers, scope.bodies.size(), 256, find)) {
        joints_.insert(joints_.end(), found.begin(), found.end());
    }
    // The awake list is shuffled by sleep. In the order of their slots, joints that were made alike share a plan.
    if (!std::ranges::is_sorted(joints_, {}, &Edge<Linkage>::owner))
        std::ranges::sort(joints_, {}, &Edge<Linkage>::owner);
}

template <class Constraint>
void ConstraintGraph::tie_islands(const std::vector<Edge<Constraint>>& edges) {
    for (const Edge<Constraint>& edge : edges) {
        Node& mover = nodes_[edge.mover];
        mover.bound = true;
        mover.demand.bounces |= edge.bounces;
        if (!edge.ties) mover.demand.carried |= edge.a != no_index && edge.b != no_index;
        if (!edge.ties) continue;
        nodes_[edge.b].bound = true;
        islands_.join(edge.a, edge.b);
    }
}

void ConstraintGraph::measure_islands(const Scope& scope) {
    for (const Index body : scope.bodies) {
        Node& node = nodes_[body];
        if (!node.bound) continue;
        node.root = islands_.root(body);
        Node& root = nodes_[node.root];
        root.heaviest = std::max(root.heaviest, node.mass);
        root.total_mass += node.mass;
        ++root.size;
        root.demand.bounces |= node.demand.bounces;
        root.demand.turning |= node.jointed || !scope.whole;
        root.demand.carried |= node.demand.carried || node.jointed;
    }
}

void ConstraintGraph::make_groups(const Scope& scope) {
    group_count_ = 0;
    for (const Index body : scope.bodies) {
        Node& node = nodes_[body];
        if (!node.bound) continue;
        Node& root = nodes_[node.root];
        if (root.group == no_index) {
            // In a loose heap nothing turns steadily enough to carry the rest.
            root.demand.carried |= !is_heap(root);
            // Each slice works out the rest of the demand for itself.
            const Demand demand = root.demand.slices > 1 ? Demand{.slices = root.demand.slices} : root.demand;
            root.group = static_cast<Index>(std::ranges::find(groups(), demand, &Group::demand) - groups().begin());
            if (root.group == group_count_) {
                groups_.resize(std::max(groups_.size(), ++group_count_));
                Group& group = groups_[root.group];
                group.demand = demand;
                group.bodies.clear(), group.contacts.clear(), group.joints.clear();
            }
        }
        node.group = root.group;
        groups_[node.group].bodies.push_back(body);
    }
    for (Index i = 0; i < contacts_.size(); ++i) groups_[nodes_[contacts_[i].mover].group].contacts.push_back(i);
    for (Index i = 0; i < joints_.size(); ++i) groups_[nodes_[joints_[i].mover].group].joints.push_back(i);
}

}  // namespace tumble::physics
