#include "server/physics/dynamics/hard_impacts.hpp"

#include <algorithm>

#include "server/physics/dynamics/contacts.hpp"
#include "server/physics/dynamics/island_settings.hpp"
#include "server/physics/joints/joints.hpp"

namespace tumble::physics {
namespace {

/// Slower impacts store too little energy to show, m/s: between dynamic bodies, and on static or kinematic ones.
constexpr float hard_speed = 0.3F, hard_landing = 1;
/// An impact lasts while its force would slow the whole island by this much, m/s^2.
constexpr float hard_deceleration = 40;
/// A body counts as light next to one of this many times its mass: in a small island, and in a large one.
constexpr float hard_ratio = 4, large_island_hard_ratio = 12;
/// An impact that involves more than these is left to iteration.
constexpr std::size_t max_bodies = 32, max_exact = 16;

/// The bodies that one impact is passed through, and the manifolds that pass it.
class LoadPath {
public:
    /// The path stops at bodies of at least `heavy` kg, since the iterative solver moves those well enough.
    LoadPath(WorldState& world, float heavy) : world_(world), heavy_(heavy) {}

    /// Adds everything connected to a body. False if that is too many bodies or manifolds.
    bool spread_from(Index slot) {
        std::size_t next = bodies_.size();
        include_body(slot);
        for (; next < bodies_.size() && fits_; ++next) {
            const Index body = bodies_[next];
            for_joints_of(world_, body, [&](Index, Index other) { jointed = true, include_body(other); });
            for_contacts_of(world_, body,
                            [&](Index contact, Index other) { include_contact(world_.contacts[contact], other); });
        }
        return fits_;
    }

    FixedVector<Manifold*, max_exact> manifolds;
    bool jointed = false;

private:
    void include_body(Index slot) {
        if (slot == no_index || !world_.activity[slot].dynamic || std::ranges::count(bodies_, slot) > 0) return;
        if (world_.bodies[slot].mass >= heavy_) return;
        fits_ = fits_ && !bodies_.full();
        if (fits_) bodies_.push_back(slot);
    }

    void include_contact(const Contact& contact, Index other) {
        for_manifolds_of(world_, contact, [&](Manifold& manifold) {
            if (std::ranges::count(manifolds, &manifold) > 0) return;
            fits_ = fits_ && !manifolds.full();
            if (fits_) manifolds.push_back(&manifold), include_body(other);
        });
    }

    WorldState& world_;
    float heavy_;
    FixedVector<Index, max_bodies> bodies_;
    bool fits_ = true;
};

}  // namespace

void find_hard_impacts(WorldState& world, const ConstraintGraph& graph, std::span<ConstraintGraph::Node> nodes,
                       std::vector<ConstraintGraph::ExactContact>& exact) {
    exact.clear();
    thread_local std::vector<Manifold*> had_hard_impact;
    had_hard_impact.clear();
    for (const auto& edge : graph.contacts()) {
        if (edge.approach < hard_speed && !edge.had_hard_impact &&
            edge.load <= hard_deceleration * nodes[edge.dynamic_body].mass)
            continue;
        ConstraintGraph::Node& root = nodes[nodes[edge.dynamic_body].root];
        const bool is_impact = edge.approach >= (edge.both_dynamic ? hard_speed : hard_landing) ||
                               edge.load > hard_deceleration * root.total_mass;
        if (!is_impact && !edge.had_hard_impact) continue;
        if (root.settings.collision_steps > 1) continue;
        if (edge.had_hard_impact) {
            edge.constraint->had_hard_impact = false;
            exact.push_back({edge.constraint, edge.dynamic_body});
            root.settings.turning = root.has_exact_contacts = true;
        }
        if (!is_impact) continue;

        // A body's effective mass in the impact: its own, or the whole island's if it is jointed or immovable and the
        // island is small and stiff.
        const bool small = root.size <= max_bodies && (edge.bounces || !is_floppy(root));
        const float ratio = small ? hard_ratio : large_island_hard_ratio;
        const auto effective_mass = [&](Index body) {
            const bool constrained = body != no_index && nodes[body].constrained;
            return small && (!constrained || nodes[body].jointed) ? root.total_mass
                   : constrained                                  ? nodes[body].mass
                                                                  : 0;
        };
        const auto is_light = [&](Index body, Index other) {
            return body != no_index && nodes[body].constrained && ratio * nodes[body].mass <= effective_mass(other);
        };
        // A bounce must be exact through bodies of any mass, or it loses energy.
        const bool bounces = edge.bounces && small;
        if (!bounces && !is_light(edge.a, edge.b) && !is_light(edge.b, edge.a)) continue;

        const float heavy =
            bounces ? root.total_mass * 2 : std::max(effective_mass(edge.a), effective_mass(edge.b)) / ratio * 1.001F;
        LoadPath path(world, heavy);
        const Contact& contact = world.contacts[edge.owner];
        if (!path.spread_from(contact.a) || !path.spread_from(contact.b)) continue;
        if (path.manifolds.size() < 2 && !path.jointed && !bounces) continue;
        for (const Manifold* manifold : path.manifolds) exact.push_back({manifold, edge.dynamic_body});
        root.settings.turning = root.has_exact_contacts = true;
        had_hard_impact.insert(had_hard_impact.end(), path.manifolds.begin(), path.manifolds.end());
    }
    for (Manifold* manifold : had_hard_impact) manifold->had_hard_impact = true;
}

}  // namespace tumble::physics
