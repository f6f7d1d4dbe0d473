#include "server/physics/dynamics/island_settings.hpp"

#include <algorithm>
#include <numeric>

namespace tumble::physics {
namespace {

using Node = ConstraintGraph::Node;

constexpr float standard_gravity = 9.81F;

/// A body that carries up to this many times its own weight sags by a few millimetres at most.
constexpr float easy_strain = 32;
/// In a pile, a load counts in full only up to this many times the weight of the island's heaviest body.
constexpr float pile_ratio = 4;
/// A column can buckle, so its load is multiplied by this.
constexpr float buckling_factor = 2.5F;
/// Joints keep a body in line and share its load. So a load on a jointed body counts in full only from `jointed_ratio`
/// times its weight, and a small load is scaled by `jointed_share`.
constexpr float jointed_ratio = 150, jointed_share = 0.3F;

/// The largest angles by which a jointed body may rotate, and its joint arm may swing, in one substep, radians.
constexpr float substep_turn = 0.5F, substep_swing = 0.14F;
/// A pull on a light link calls for at most four times the substeps.
constexpr float max_pull_strain = 16;
/// In a large island joints need only be stable, not conserve energy, so their strain is scaled by this.
constexpr float large_island_share = 0.05F;
/// A body that tumbles by more than this in a step has its rotation integrated in each substep, radians.
constexpr float tumbling_turn = 0.2F;

/// An island's joints, doubled for each substep level, come to no more than this. That bounds the work of one solve.
constexpr Index joint_substep_budget = 8192;
/// Toward the budget of collision steps, this many joints count as a body.
constexpr Index joints_per_body = 4;

/// An island that has only joints may take several substeps as one, while its strain stays under a bound. The bound
/// grows with the square of its joints up to this many, since the error of one joint among many hardly shows.
constexpr float max_spanned_strain = 0.5F, many_joints = 22;
/// A large island's bodies get at most this many times the usual substeps on average, once those multiples add up to
/// more than the budget.
constexpr Index max_mean_substeps = 4, substep_work_budget = 4000;

/// The counts that an island can get. There are few, because each count in use costs a separate solver pass.
constexpr std::array<std::uint8_t, 6> collision_step_counts{1, 2, 3, 6, 12, 24};
/// The largest angle by which a body's outline may rotate in a collision step, in radians: while it hits a dynamic
/// body, while it touches anything, and while it is on a joint.
constexpr float impact_turn = 0.13F, touching_turn = 0.35F, jointed_turn = 0.6F;
/// The largest angle by which a contact's normal may rotate in a collision step, radians.
constexpr float normal_turn = 0.2F;
/// The farthest that a rotating support may move off its manifold's plane in a collision step, m.
constexpr float support_sag = 0.004F;
/// The farthest that a glancing impact may slide in a collision step, in inner radii of the thinner body.
constexpr float glancing_travel = 0.25F;

/// Springs are four times as stiff with each doubling of the substeps.
std::uint8_t substep_level_for(float strain) {
    std::uint8_t substep_level = 0;
    for (; strain > easy_strain && substep_level < IslandSettings::max_substep_level; ++substep_level) strain /= 4;
    return substep_level;
}

void raise_substep_level(Node& node, Node& root, float strain) {
    // Hysteresis: an island keeps its substep level until the strain has halved, or one at the threshold would never
    // settle.
    const std::uint8_t kept = std::min(node.last_substep_level, substep_level_for(2 * strain));
    node.substep_level = std::max({node.substep_level, substep_level_for(strain), kept});
    root.settings.substep_level = std::max(root.settings.substep_level, node.substep_level);
    std::uint8_t& level = root.settings.substep_level;
    while (level > 0 && root.joints > joint_substep_budget >> level) --level;
}

/// The load on a body as a multiple of its own weight, scaled by how much that load needs stiffer contacts.
float strain_of(const Node& node, const Node& root, float borne_mass) {
    if (node.jointed) {
        const float ratio = std::min(borne_mass, pile_ratio * root.heaviest) / node.mass;
        return ratio * std::clamp(ratio / jointed_ratio, jointed_share, 1.0F);
    }
    // A pile of similar bodies is stable, and gets more substeps only if it is very deep. A column, where one body
    // bears most of the island, counts its full load.
    const float steady = std::min(borne_mass, root.total_mass + 2 * root.heaviest),
                in_weights = node.sag_factor / node.mass;
    if (steady > root.total_mass / 2) return buckling_factor * steady * in_weights;
    return std::max(std::min(steady, pile_ratio * root.heaviest) * in_weights,
                    std::min(steady / node.mass / 2, 1.5F * easy_strain));
}

/// Roughly the force that a joint bore at the end of the last step, N.
float tension_in(const JointConstraint& constraint) {
    const std::array<float, 8>& f = constraint.lock_forces;
    if (constraint.form != JointForm::Generic)
        return length(Vec3{f[0], f[1], f[2] + constraint.freedoms[0].limit_force});
    Vec3 force;
    for (int axis = 0, locks = 0; axis < 3; ++axis) {
        const JointConstraint::Freedom& freedom = constraint.freedom(axis);
        force[axis] = constraint.is_locked(axis) ? f[locks++] : freedom.limit_force + freedom.drive_force;
    }
    return length(force);
}

/// Exceeds 1 if the substep is too long to follow a jointed body's motion. It grows with the square of the substep.
[[gnu::always_inline]] inline float joint_strain(const Body& body, float tension, const Vec3& arm, float substep) {
    const Vec3 turn = body.spin * substep;
    const float swing = length_squared(cross(turn, arm)) / (length_squared(arm) + 1e-4F);
    const float motion = std::max(length_squared(turn) * (1 / (substep_turn * substep_turn)),
                                  swing * (1 / (substep_swing * substep_swing)));
    // Tension makes a light link vibrate. Beyond a limit the solver adds inertia instead of substeps, which costs less.
    const float pull = tension * length(arm);
    const auto [x, y, z] = body.sqrt_inverse_inertia;
    // About the middle axis.
    const float sqrt_inverse_inertia = x > 0 ? std::clamp(z, std::min(x, y), std::max(x, y)) : z;
    return std::max(
        motion, std::min(2 * pull * sqrt_inverse_inertia * sqrt_inverse_inertia * substep * substep, max_pull_strain));
}

void choose_substep_span(Node& root) {
    root.settings.joints_only = root.joints > 0 && !root.touches && root.joints <= root.size;
    if (!root.settings.joints_only) return;
    const float share = std::min(static_cast<float>(root.joints) / many_joints, 1.0F);
    for (const std::uint8_t span : {2, 3, 6}) {
        if (root.span_strain * static_cast<float>(span * span) <= max_spanned_strain * share * share)
            root.settings.substep_span = span;
    }
}

/// Lets most of a large island keep fewer substeps than its most strained bodies need.
void choose_coarse_levels(const SolveScope& scope, std::span<Node> nodes) {
    using Counts = std::array<Index, IslandSettings::max_substep_level + 1>;
    thread_local std::vector<std::pair<Index, Counts>> islands;
    islands.clear();
    for (const Index body : scope.bodies) {
        Node& node = nodes[body];
        if (!node.constrained) continue;
        Node& root = nodes[node.root];
        root.settings.coarse_level = root.settings.substep_level;
        if (root.settings.substep_level < 2 || !is_large_island(root)) continue;
        if (node.jointed || node.wheeled) node.substep_level = root.settings.substep_level;
        auto own = std::ranges::find(islands, node.root, [](const auto& island) { return island.first; });
        if (own == islands.end()) own = islands.insert(own, {node.root, {}});
        ++own->second[std::min(node.substep_level, root.settings.substep_level)];
    }
    for (const auto& [index, counts] : islands) {
        Node& root = nodes[index];
        std::uint8_t &top = root.settings.substep_level, &coarse = root.settings.coarse_level;
        const auto above = [&own = counts](int level) {
            return std::accumulate(own.begin() + level + 1, own.end(), Index{0});
        };
        // A fine body takes its neighbours' contacts with it, so it counts double.
        const auto work = [&](int level) { return (root.size << level) + (level < top ? 2 * above(level) << top : 0); };
        for (;; --top) {
            coarse = top;
            for (int level = top - 1; level >= 0; --level) {
                if (work(level) < work(coarse)) coarse = static_cast<std::uint8_t>(level);
            }
            if (top == 2 || work(coarse) <= std::max(max_mean_substeps * root.size, substep_work_budget)) break;
        }
    }
}

/// The collision steps needed on a large rotating support, which moves off its manifold's plane by its rotation angle
/// times the distance that the other body slides.
float collision_steps_for_support(const WorldState& world, const Contact& contact, const Manifold& manifold,
                                  float slide) {
    const Index rider = world.smaller(contact.a, contact.b), support = rider == contact.a ? contact.b : contact.a;
    const Shape& shape = world.shape(support);
    if (!world.activity[support].awake() || shape.is_sphere()) return 0;
    if (shape.outer_radius < 3 * world.shape(rider).outer_radius) return 0;
    const float tilt =
        length(cross(world.bodies[support].spin, manifold.normal)) * static_cast<float>(world.tick_length());
    return std::sqrt(tilt * (slide + tilt * length(manifold.center_a - manifold.center_b)) / support_sag);
}

float collision_steps_for(const WorldState& world, const ConstraintGraph::ContactEdge& edge) {
    const Contact& contact = world.contacts[edge.owner];
    const Manifold& manifold = *edge.constraint;
    const auto tick = static_cast<float>(world.tick_length());
    const Vec3 move = world.activity[contact.a].expected_move - world.activity[contact.b].expected_move;
    const float slide = length(cross(move, manifold.normal));
    const float for_curve = manifold.curvature * slide / normal_turn;
    if (edge.load == 0 && edge.approach == 0) return for_curve;

    const float turn = std::max(swing_of(world, contact.a), swing_of(world, contact.b)) * tick;
    const float for_turn = turn / (edge.both_dynamic && edge.approach > 0 ? impact_turn : touching_turn);
    const float thinnest = std::min(world.shape(contact.a).inner_radius, world.shape(contact.b).inner_radius);
    const float for_glance = std::min(2 * edge.approach * tick, slide) / (glancing_travel * thinnest);
    return std::max({for_curve, for_turn, for_glance, collision_steps_for_support(world, contact, manifold, slide)});
}

/// The share of the collision steps that its contacts ask for that an island gets. The more bodies take part, the less
/// the exact course of one impact shows.
float step_share_of(const Node& root) { return is_floppy(root) ? 0.25F : root.size > 4 ? 0.5F : 1; }

void raise_collision_steps(Node& root, float wanted) {
    for (const std::uint8_t count : collision_step_counts) {
        if (count * std::max(root.size, root.joints / joints_per_body) > collision_step_budget) return;
        root.settings.collision_steps = std::max(root.settings.collision_steps, count);
        if (static_cast<float>(count) >= wanted) return;
    }
}

}  // namespace

float swing_of(const WorldState& world, Index slot) {
    const Shape& shape = world.shape(slot);
    const Body& body = world.bodies[slot];
    return shape.is_sphere() ? 0 : world.outline_speed(slot, body.rotation, body.spin) / shape.turn_radius;
}

void measure_strain(const WorldState& world, float substep, ConstraintGraph::JointEdge& edge) {
    const JointConstraint& joint = *edge.constraint;
    const LinkShape& shape = edge.summary.shape;
    const float tension = tension_in(joint);
    bool needs_usual = edge.has_drive() || shape.breakable != 0 || !shape.pinned();
    DVec3 slip;
    const auto add = [&](Index index, const Vec3& arm, double sign) {
        if (index == no_index) return;
        const Body& body = world.bodies[world.awake[index]];
        edge.strain = std::max(edge.strain, joint_strain(body, tension, arm, substep));
        needs_usual = needs_usual || body.force != Vec3{} || body.torque != Vec3{};
        slip += (body.velocity + widen(cross(body.spin, arm))) * sign;
    };
    add(edge.a, joint.arm_a, 1), add(edge.b, joint.arm_b, -1);
    // Anchors that slip have had a blow, which will make the bodies swing.
    const float jolt = length_squared(narrow(slip) * (substep / substep_swing)) / (edge.summary.arm_squared + 1e-4F);
    edge.span_strain = needs_usual ? far_away : std::max(edge.strain, jolt);
}

void choose_substeps(const WorldState& world, const ConstraintGraph& graph, const SolveScope& scope,
                     std::span<Node> nodes) {
    for (const Index body : scope.bodies) {
        Node& node = nodes[body];
        const float borne_mass = node.load / standard_gravity;
        if (2 * buckling_factor * borne_mass * node.sag_factor > easy_strain * node.mass && node.constrained)
            raise_substep_level(node, nodes[node.root], strain_of(node, nodes[node.root], borne_mass));
    }
    // Turning a tumbling body only when the step ends would jolt it.
    const auto duration = static_cast<float>(scope.duration);
    for (const Index index : scope.bodies) {
        const Node& node = nodes[index];
        if (!node.constrained || is_large_island(nodes[node.root])) continue;
        const Body& body = world.bodies[world.awake[index]];
        nodes[node.root].settings.turning |=
            body.anisotropic && length_squared(body.spin * duration) > tumbling_turn * tumbling_turn;
    }
    for (const auto& edge : graph.joints()) {
        Node& root = nodes[nodes[edge.dynamic_body].root];
        root.span_strain = std::max(root.span_strain, edge.span_strain);
        const float strain = edge.strain * (is_large_island(root) ? large_island_share : 1);
        if (2 * strain > 1) raise_substep_level(nodes[edge.dynamic_body], root, easy_strain * strain);
    }
    for (const Index body : scope.bodies) {
        if (nodes[body].root == body) choose_substep_span(nodes[body]);
    }
    choose_coarse_levels(scope, nodes);
}

void choose_collision_steps(const WorldState& world, const ConstraintGraph& graph, std::span<Node> nodes) {
    for (const auto& edge : graph.contacts()) {
        Node& root = nodes[nodes[edge.dynamic_body].root];
        if (is_large_island(root)) continue;
        // The solver applies restitution at the end of a collision step, which should come soon after the bodies meet.
        const float for_bounce =
            edge.bounces && nodes[edge.dynamic_body].jointed ? static_cast<float>(world.min_substeps()) : 0;
        raise_collision_steps(root, std::max(collision_steps_for(world, edge) * step_share_of(root), for_bounce));
    }
    // Sweeps treat the path in each collision step as straight, so a fast swing needs several.
    const auto tick = static_cast<float>(world.tick_length());
    for (const auto& edge : graph.joints()) {
        const Index slot = world.awake[edge.dynamic_body];
        if (length_squared(world.bodies[slot].spin * tick) <= jointed_turn * jointed_turn) continue;
        raise_collision_steps(nodes[nodes[edge.dynamic_body].root], swing_of(world, slot) * tick / jointed_turn);
    }
}

}  // namespace tumble::physics
