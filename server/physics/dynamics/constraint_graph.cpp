#include "server/physics/dynamics/constraint_graph.hpp"

#include <algorithm>

#include "server/physics/dynamics/contacts.hpp"
#include "server/physics/dynamics/hard_impacts.hpp"
#include "server/physics/dynamics/island_settings.hpp"
#include "server/physics/dynamics/manifolds.hpp"
#include "server/physics/dynamics/metering.hpp"
#include "server/physics/dynamics/preload.hpp"
#include "server/physics/joints/joints.hpp"

namespace tumble::physics {
namespace {

ConstraintGraph::Edge make_edge(const WorldState& world, BodyPair slots, Index owner) {
    static constexpr Activity ground;
    const Activity &a = world.activity[slots.a], &b = slots.b != no_index ? world.activity[slots.b] : ground;
    return {.a = a.awake_index,
            .b = b.awake_index,
            .dynamic_body = a.dynamic ? a.awake_index : b.awake_index,
            .owner = owner,
            .both_dynamic = a.dynamic && b.dynamic};
}

void leave_out(Contact& contact, Manifold& manifold) {
    manifold.impulse = 0;
    contact.valid_for = 0;
}

}  // namespace

void ConstraintGraph::build(WorldState& world, Workers& workers, const SolveScope& scope, const Paths& paths) {
    add_nodes(world, workers, scope);
    add_contacts(world, workers, scope);
    add_joints(world, workers, scope);
    add_vehicles(world, workers, scope, paths);
    tie_islands();
    measure_islands(scope);

    if (scope.whole) choose_collision_steps(world, *this, nodes_);
    find_hard_impacts(world, *this, nodes_, exact_);
    choose_substeps(world, *this, scope, nodes_);
    make_groups(world, scope);
}

/// For a partial scope, this takes time only in proportion to the scope's bodies.
void ConstraintGraph::add_nodes(const WorldState& world, Workers& workers, const SolveScope& scope) {
    for (const Index body : members_) nodes_[body] = {};
    if (!scope.whole) members_.assign(scope.bodies.begin(), scope.bodies.end());
    nodes_.resize(std::max(nodes_.size(), world.awake.size()));
    workers.for_ranges(scope.bodies.size(), 512, [&](std::size_t begin, std::size_t end) {
        for (const Index index : scope.bodies.subspan(begin, end - begin)) {
            const Body& body = world.bodies[world.awake[index]];
            nodes_[index] = {.mass = body.mass,
                             .sag_factor = std::max(0.25F / world.shape(world.awake[index]).inner_radius, 1.0F),
                             .last_substep_level = body.substep_level,
                             .in_scope = true,
                             .jointed = body.first_joint != no_index};
        }
    });
    if (scope.whole) islands_.clear();
    islands_.grow_to(world.awake.size());
    for (const Index body : members_) islands_.isolate(body);
}

void ConstraintGraph::add_contacts(WorldState& world, Workers& workers, const SolveScope& scope) {
    const std::span<Found> all =
        contact_results_.fill(workers, scope.contacts.size(), 1024, [&](auto begin, auto end, Found& found) {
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
        for (ContactEdge& edge : contacts_) edge.load = std::max(edge.load, edge.constraint->load);
    }

    bool any_swept = false;
    for (const Found& found : all) {
        for (const Index body : found.left_to_sweep) nodes_[body].must_sweep = any_swept = true;
    }
    if (!any_swept) return;
    // Drop the speculative contacts of swept bodies: one that is about to bounce off something may never arrive at the
    // others.
    const auto swept = [&](Index body) { return body != no_index && nodes_[body].must_sweep; };
    std::erase_if(contacts_, [&](const ContactEdge& edge) {
        if (!edge.speculative || !(swept(edge.a) || swept(edge.b))) return false;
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
        ContactEdge& edge = found.contacts.emplace_back(ContactEdge{make_edge(world, {contact.a, contact.b}, index)});
        edge.constraint = &manifold;
        if (manifold.next == no_index && needs_preload(world, contact, manifold)) found.unloaded.push_back(index);
        edge.load = manifold.load, edge.approach = manifold.approach, edge.kind = manifold.kind();
        edge.bounces = bounces(world, manifold), edge.speculative = manifold.speculative,
        edge.had_hard_impact = manifold.had_hard_impact;
        if (edge.both_dynamic && (manifold.min_separation < touch_distance || manifold.approach > 0)) {
            // A load takes a few steps to build up, and a heavy body would sink in meanwhile. So assume its full weight
            // from the start.
            const float pressing = dot(narrow(world.settings.gravity), manifold.normal);
            edge.load = std::max({edge.load, pressing * nodes_[edge.a].mass, -pressing * nodes_[edge.b].mass});
        }
    });
}

void ConstraintGraph::add_joints(WorldState& world, Workers& workers, const SolveScope& scope) {
    joints_.clear();
    if (world.joints.empty()) return;
    const auto is_outside = [&](Index slot) {
        if (slot == no_index || !world.activity[slot].dynamic) return false;
        return !world.activity[slot].awake() || !nodes_[world.activity[slot].awake_index].in_scope;
    };
    const auto substep = static_cast<float>(scope.duration / substeps_in(scope.duration));
    const auto find = [&](std::size_t begin, std::size_t end, std::vector<JointEdge>& found) {
        for (const Index body : scope.bodies.subspan(begin, end - begin)) {
            const Index slot = world.awake[body];
            for_joints_of(world, slot, [&](Index index, Index other) {
                Joint& joint = world.joints[index];
                if (slot != (world.activity[joint.a.body].dynamic ? joint.a.body : joint.b.body)) return;
                if (!scope.whole && is_outside(other)) return;
                if (is_left_out(world, joint.a.body, joint.b.body)) return;
                measure_joint(world, joint);
                found.push_back({make_edge(world, {joint.a.body, joint.b.body}, index), &joint.constraint,
                                 summarize(joint.constraint)});
                measure_strain(world, substep, found.back());
            });
        }
    };
    const std::span<std::vector<JointEdge>> all = joint_results_.fill(workers, scope.bodies.size(), 128, find);
    std::swap(joints_, all[0]);
    for (const std::vector<JointEdge>& found : all.subspan(1))
        joints_.insert(joints_.end(), found.begin(), found.end());
    // Sleeping reorders the awake list. Sorting by slot lets articulations that were built alike share a plan.
    if (!std::ranges::is_sorted(joints_, {}, &JointEdge::owner)) std::ranges::sort(joints_, {}, &JointEdge::owner);
}

/// A vehicle is in one island with each dynamic body that its wheels may meet.
void ConstraintGraph::add_vehicles(WorldState& world, Workers& workers, const SolveScope& scope, const Paths& paths) {
    vehicle_count_ = 0;
    if (world.vehicles.all.empty()) return;
    driven_.clear();
    for (const Index body : scope.bodies) {
        const Index slot = world.awake[body];
        if (has_working_wheels(world.bodies[slot]) && !is_left_out(world, slot, no_index))
            driven_.push_back(&world.vehicles.of(slot));
    }
    vehicle_count_ = driven_.size();
    vehicles_.resize(std::max(vehicles_.size(), vehicle_count_));
    const Grounds::Interval interval{scope.start, static_cast<float>(scope.duration), scope.whole ? nullptr : &paths};
    workers.for_ranges(vehicle_count_, 16, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) vehicles_[i].find_ground(world, *driven_[i], interval);
    });
    for (const VehicleSolver& vehicle : vehicles()) {
        const Index chassis = world.activity[vehicle.slot()].awake_index;
        nodes_[chassis].constrained = nodes_[chassis].wheeled = true;
        for (const Ground& ground : vehicle.grounds()) {
            const Index body = solved_body(world, ground.slot);
            if (body == no_index) continue;
            nodes_[body].constrained = true;
            islands_.join(chassis, body);
        }
    }
}

void ConstraintGraph::tie(const Edge& edge) {
    Node& dynamic_body = nodes_[edge.dynamic_body];
    dynamic_body.constrained = true;
    if (edge.both_dynamic) {
        nodes_[edge.b].constrained = true;
        islands_.join(edge.a, edge.b);
    } else {
        dynamic_body.settings.carried |= edge.a != no_index && edge.b != no_index;
    }
}

void ConstraintGraph::tie_islands() {
    for (const ContactEdge& edge : contacts_) {
        tie(edge);
        for (const Index body : {edge.dynamic_body, edge.both_dynamic ? edge.b : edge.dynamic_body})
            nodes_[body].load = std::max(nodes_[body].load, edge.load);
        nodes_[edge.dynamic_body].touches = true;
        nodes_[edge.dynamic_body].settings.bounces |= edge.bounces;
    }
    for (const JointEdge& edge : joints_) tie(edge);
}

void ConstraintGraph::measure_islands(const SolveScope& scope) {
    for (const Index body : scope.bodies) {
        Node& node = nodes_[body];
        if (!node.constrained) continue;
        node.root = islands_.root(body);
        Node& root = nodes_[node.root];
        root.heaviest = std::max(root.heaviest, node.mass);
        root.total_mass += node.mass;
        ++root.size;
        root.touches |= node.touches || node.wheeled;
        root.settings.bounces |= node.settings.bounces;
        root.settings.turning |= node.jointed || node.wheeled || !scope.whole;
        root.settings.carried |= node.settings.carried || node.jointed;
    }
    for (const JointEdge& edge : joints_) {
        Node& root = nodes_[nodes_[edge.dynamic_body].root];
        ++root.joints;
        root.driven |= edge.has_drive();
        if (edge.summary.shape.form <= JointForm::Socket) ++root.ball_joints;
    }
}

Index ConstraintGraph::group_for(const Node& root) {
    constexpr Index widest_lanes = 16, enough_jointed_bodies = 100, enough_bodies = 400;
    // Each collision step chooses the other settings for itself.
    const bool stepped = root.settings.collision_steps > 1;
    // Small jointed islands are grouped by their numbers of bodies and joints. See OpenGroup.
    const bool by_build = !stepped && root.joints > 0 && !root.has_exact_contacts && !is_large_island(root);
    const OpenGroup::Key key{stepped ? IslandSettings{.collision_steps = root.settings.collision_steps} : root.settings,
                             by_build ? root.size : 0, by_build ? root.joints : 0,
                             root.has_exact_contacts && !is_large_island(root)};
    auto open = std::ranges::find(open_groups_, key, &OpenGroup::key);
    if (open == open_groups_.end()) {
        open = open_groups_.insert(open, {key, static_cast<Index>(group_count_), 0});
        groups_.resize(std::max(groups_.size(), ++group_count_));
        Group& group = groups_[open->group];
        group.settings = key.settings, group.islands = group.largest_island = 0;
        group.bodies.clear(), group.contacts.clear(), group.joints.clear(), group.vehicles.clear();
        group.exact_contacts.clear();
    }
    const Index index = open->group;
    Group& group = groups_[index];
    ++group.islands, group.largest_island = std::max(group.largest_island, root.size), open->bodies += root.size;
    const bool full = by_build ? open->bodies >= enough_jointed_bodies && group.islands % widest_lanes == 0
                      : key.has_exact_contacts ? open->bodies >= enough_jointed_bodies
                                               : open->bodies >= enough_bodies;
    if (full && !stepped) open_groups_.erase(open);
    return index;
}

void ConstraintGraph::make_groups(const WorldState& world, const SolveScope& scope) {
    group_count_ = 0;
    open_groups_.clear();
    for (const Index body : scope.bodies) {
        Node& node = nodes_[body];
        if (!node.constrained) continue;
        Node& root = nodes_[node.root];
        if (root.group == no_index) {
            // Nothing in a large loose pile rotates steadily enough to carry other bodies, so it skips that work.
            root.settings.carried |= !is_large_island(root);
            root.group = group_for(root);
        }
        node.group = root.group;
        groups_[node.group].bodies.push_back(body);
    }
    for (Index i = 0; i < contacts_.size(); ++i) groups_[nodes_[contacts_[i].dynamic_body].group].contacts.push_back(i);
    for (Index i = 0; i < joints_.size(); ++i) groups_[nodes_[joints_[i].dynamic_body].group].joints.push_back(i);
    for (const auto& [manifold, body] : exact_) groups_[nodes_[body].group].exact_contacts.push_back(manifold);
    for (Index i = 0; i < vehicle_count_; ++i)
        groups_[nodes_[world.activity[vehicles_[i].slot()].awake_index].group].vehicles.push_back(i);
}

}  // namespace tumble::physics
