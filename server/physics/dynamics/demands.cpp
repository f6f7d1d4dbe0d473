#include "server/physics/dynamics/demands.hpp"

#include <algorithm>

namespace tumble::physics {
namespace {

using Node = ConstraintGraph::Node;

constexpr float standard_gravity = 9.81F;

/// A body that carries up to this many times its own weight sags by a few millimetres at most.
constexpr float easy_strain = 32;
/// In a heap, a load counts in full only up to this many times the weight of its heaviest body.
constexpr float heap_ratio = 4;
/// A column can buckle, so there a load counts this many times over.
constexpr float buckling_factor = 2.5F;
/// Joints hold a body in line and share its load. So a load counts in full only from this many times its weight, and
/// a small one only by this share.
constexpr float jointed_ratio = 150, jointed_share = 0.3F;

/// The most that a body on a joint turns in a substep, and the most that its arm swings, radians.
constexpr float substep_turn = 0.5F, substep_swing = 0.14F;
/// A pull on a light link calls for at most four times the substeps.
constexpr float most_pull_strain = 16;
/// A heap needs its joints only stable, and not true to their energy. This share of their strain counts.
constexpr float heap_share = 0.05F;
/// A body that tumbles by more than this in a step turns in each substep, radians.
constexpr float tumbling_turn = 0.2F;

/// Each count is a pass of its own, so there are few.
constexpr std::array<std::uint8_t, 6> slice_counts{1, 2, 3, 6, 12, 24};
/// The most that a body's outline turns in a slice, in radians: while it hits a dynamic body, while it touches
/// anything, and while it is on a joint.
constexpr float impact_turn = 0.13F, touching_turn = 0.35F, jointed_turn = 0.6F;
/// The most that a contact's normal turns in a slice, radians.
constexpr float normal_turn = 0.2F;
/// The most that a turning support leaves its manifold in a slice, m.
constexpr float support_sag = 0.004F;
/// The farthest that a glancing impact may slide in a slice, in inner radii of the thinner body.
constexpr float glancing_travel = 0.25F;

/// Springs are four times as stiff with each doubling of the substeps.
std::uint8_t effort_for(float strain) {
    std::uint8_t effort = 0;
    for (; strain > easy_strain && effort < Demand::max_effort; ++effort) strain /= 4;
    return effort;
}

void raise_effort(const Node& node, Node& root, float strain) {
    // An island keeps its effort until the strain has halved, or one at the threshold would never settle.
    const std::uint8_t kept = std::min(node.last_effort, effort_for(2 * strain));
    root.demand.effort = std::max({root.demand.effort, effort_for(strain), kept});
}

/// How many times its own weight a body bears, as far as that calls for stiffer contacts.
float strain_of(const Node& node, const Node& root, float borne_mass) {
    if (node.jointed) {
        const float ratio = std::min(borne_mass, heap_ratio * root.heaviest) / node.mass;
        return ratio * std::clamp(ratio / jointed_ratio, jointed_share, 1.0F);
    }
    // A heap of like bodies stands well, and only a very deep one gets a little more. A column, where one body bears
    // most of the island, needs it all.
    const float steady = std::min(borne_mass, root.total_mass + 2 * root.heaviest),
                in_weights = node.frailty / node.mass;
    if (steady > root.total_mass / 2) return buckling_factor * steady * in_weights;
    return std::max(std::min(steady, heap_ratio * root.heaviest) * in_weights,
                    std::min(steady / node.mass / 2, 1.5F * easy_strain));
}

/// Above 1, a substep is too long to follow a body on a joint. It goes with the square of the substep.
float joint_strain(const Body& body, const Linkage& linkage, Vec3 arm, float substep) {
    const Vec3 turn = body.spin * substep;
    const float swing = length_squared(cross(turn, arm)) / (length_squared(arm) + 1e-4F);
    const float motion =
        std::max(length_squared(turn) / (substep_turn * substep_turn), swing / (substep_swing * substep_swing));
    // A pull makes a light link vibrate. Past a point the solver adds inertia instead, which costs less.
    const std::array<float, 8>& f = linkage.lock_forces;
    const float pull = length(Vec3{f[0], f[1], f[2] + linkage.freedoms[0].limit_force}) * length(arm);
    const auto [x, y, z] = body.agility;
    const float agility = x > 0 ? std::clamp(z, std::min(x, y), std::max(x, y)) : z;  // About the middle axis.
    return std::max(motion, std::min(2 * pull * agility * agility * substep * substep, most_pull_strain));
}

/// A large support that turns leaves the plane of its manifold, by its angle times the way that the other slides.
float slices_for_support(const WorldState& world, const Contact& contact, const Manifold& manifold, float slide) {
    const Index rider = world.smaller(contact.a, contact.b), support = rider == contact.a ? contact.b : contact.a;
    const Shape& shape = world.shape(support);
    if (!world.activity[support].awake() || shape.is_sphere()) return 0;
    if (shape.outer_radius < 3 * world.shape(rider).outer_radius) return 0;
    const float tilt =
        length(cross(world.bodies[support].spin, manifold.normal)) * static_cast<float>(world.tick_length());
    return std::sqrt(tilt * (slide + tilt * length(manifold.center_a - manifold.center_b)) / support_sag);
}

float slices_for(const WorldState& world, const ConstraintGraph::Edge<Manifold>& edge) {
    const Contact& contact = world.contacts[edge.owner];
    const Manifold& manifold = *edge.constraint;
    const auto tick = static_cast<float>(world.tick_length());
    const Vec3 move = world.activity[contact.a].ahead - world.activity[contact.b].ahead;
    const float slide = length(cross(move, manifold.normal));
    const float for_curve = manifold.curvature * slide / normal_turn;
    if (edge.load == 0 && edge.approach == 0) return for_curve;

    const float turn = std::max(swing_of(world, contact.a), swing_of(world, contact.b)) * tick;
    const float for_turn = turn / (edge.ties && edge.approach > 0 ? impact_turn : touching_turn);
    const float thinnest = std::min(world.shape(contact.a).inner_radius, world.shape(contact.b).inner_radius);
    const float for_glance = std::min(2 * edge.approach * tick, slide) / (glancing_travel * thinnest);
    return std::max({for_curve, for_turn, for_glance, slices_for_support(world, contact, manifold, slide)});
}

void raise_slices(Node& root, float wanted) {
    for (const std::uint8_t count : slice_counts) {
        if (count * root.size > slice_budget) return;
        root.demand.slices = std::max(root.demand.slices, count);
        if (static_cast<float>(count) >= wanted) return;
    }
}

}  // namespace

float swing_of(const WorldState& world, Index slot) {
    const Shape& shape = world.shape(slot);
    const Body& body = world.bodies[slot];
    return shape.is_sphere() ? 0 : world.outline_speed(slot, body.rotation, body.spin) / shape.turn_radius;
}

void demand_substeps(const WorldState& world, const ConstraintGraph& graph, const Scope& scope, std::span<Node> nodes) {
    for (const auto& edge : graph.contacts()) {
        const float borne_mass = edge.load / standard_gravity;
        for (const Index body : {edge.a, edge.b}) {
            if (body == no_index) continue;
            const Node& node = nodes[body];
            if (!node.bound || 2 * buckling_factor * borne_mass * node.frailty <= easy_strain * node.mass) continue;
            raise_effort(node, nodes[node.root], strain_of(node, nodes[node.root], borne_mass));
        }
    }
    const auto substep = static_cast<float>(scope.duration / substeps_in(scope.duration));
    // Turning a tumbling body only when the step ends would jolt it.
    const auto duration = static_cast<float>(scope.duration);
    for (const Index index : scope.bodies) {
        const Node& node = nodes[index];
        if (!node.bound || is_heap(nodes[node.root])) continue;
        const Body& body = world.bodies[world.awake[index]];
        nodes[node.root].demand.turning |=
            body.wobbles && length_squared(body.spin * duration) > tumbling_turn * tumbling_turn;
    }
    for (const auto& edge : graph.joints()) {
        const Linkage& linkage = *edge.constraint;
        for (const auto& [body, arm] : {std::pair(edge.a, linkage.arm_a), std::pair(edge.b, linkage.arm_b)}) {
            if (body == no_index) continue;
            Node& root = nodes[nodes[edge.mover].root];
            const float strain =
                joint_strain(world.bodies[world.awake[body]], linkage, arm, substep) * (is_heap(root) ? heap_share : 1);
            if (2 * strain > 1) raise_effort(nodes[edge.mover], root, easy_strain * strain);
        }
    }
}

void demand_slices(const WorldState& world, const ConstraintGraph& graph, std::span<Node> nodes) {
    for (const auto& edge : graph.contacts()) {
        Node& root = nodes[nodes[edge.mover].root];
        if (is_heap(root)) continue;
        // The solver lets bodies bounce when a slice ends, which should be soon after they meet.
        const float for_bounce =
            edge.bounces && nodes[edge.mover].jointed ? static_cast<float>(world.least_substeps()) : 0;
        raise_slices(root, std::max(slices_for(world, edge), for_bounce));
    }
    // Sweeps take each slice of a path as straight.
    const auto tick = static_cast<float>(world.tick_length());
    for (const auto& edge : graph.joints()) {
        const Index slot = world.awake[edge.mover];
        if (length_squared(world.bodies[slot].spin * tick) <= jointed_turn * jointed_turn) continue;
        raise_slices(nodes[nodes[edge.mover].root], swing_of(world, slot) * tick / jointed_turn);
    }
}

}  // namespace tumble::physics
