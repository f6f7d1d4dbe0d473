#include "server/physics/dynamics/hard_impacts.hpp"

#include <algorithm>

#include "server/physics/dynamics/contacts.hpp"
#include "server/physics/joints/joints.hpp"

namespace tumble::physics {
namespace {

/// A slower impact stores too little to show, m/s: between dynamic bodies, and on scenery.
constexpr float hard_speed = 0.3F, hard_landing = 1;
/// An impact lasts while its force would slow the whole island by this much, m/s^2.
constexpr float hard_deceleration = 40;
/// A body is light beside one of this many times its mass: in a small island, and in a heap.
constexpr float hard_ratio = 4, hard_heap_ratio = 12;
/// An impact that involves more than these is left to iteration.
constexpr std::size_t most_bodies = 32, most_exact = 16;

/// The bodies that one impact is passed through, and the manifolds that pass it.
class LoadPath {
public:
    /// Bodies of at least `heavy` kg end it, since iterating moves them well enough.
    LoadPath(WorldState& world, float heavy) : world_(world), heavy_(heavy) {}

    /// False if there are too many.
    bool spread_from(Index slot) {
        std::size_t next = bodies_.size();
        reach(slot);
        for (; next < bodies_.size() && fits_; ++next) {
            const Index body = bodies_[next];
            for_joints_of(world_, body, [&](Index, Index other) { jointed = true, reach(other); });
            for_contacts_of(world_, body, [&](Index contact, Index other) { cross(world_.contacts[contact], other); });
        }
        return fits_;
    }

    FixedVector<Manifold*, most_exact> manifolds;
    bool jointed = false;

private:
    void reach(Index slot) {
        if (slot == no_index || !world_.activity[slot].dynamic || std::ranges::count(bodies_, slot) > 0) return;
        if (world_.bodies[slot].mass >= heavy_) return;
        fits_ = fits_ && !bodies_.full();
        if (fits_) bodies_.push_back(slot);
    }

    void cross(const Contact& contact, Index other) {
        for_manifolds_of(world_, contact, [&](Manifold& manifold) {
            if (std::ranges::count(manifolds, &manifold) > 0) return;
            fits_ = fits_ && !manifolds.full();
            if (fits_) manifolds.push_back(&manifold), reach(other);
        });
    }

    WorldState& world_;
    float heavy_;
    FixedVector<Index, most_bodies> bodies_;
    bool fits_ = true;
};

}  // namespace

void find_hard_impacts(WorldState& world, const ConstraintGraph& graph, std::span<ConstraintGraph::Node> nodes,
                       std::vector<Manifold*>& exact) {
    exact.clear();
    thread_local std::vector<Manifold*> shaken;
    shaken.clear();
    for (const auto& edge : graph.contacts()) {
        if (edge.approach < hard_speed && !edge.shaken && edge.load <= hard_deceleration * nodes[edge.mover].mass)
            continue;
        ConstraintGraph::Node& root = nodes[nodes[edge.mover].root];
        const bool is_impact =
            edge.approach >= (edge.ties ? hard_speed : hard_landing) || edge.load > hard_deceleration * root.total_mass;
        if (!is_impact && !edge.shaken) continue;
        if (root.demand.slices > 1) continue;
        if (edge.shaken) {
            edge.constraint->shaken = false;
            exact.push_back(edge.constraint);
            root.demand.turning = true;
        }
        if (!is_impact) continue;

        // What a body brings to the impact: its own mass, or on a joint as much as that of a small island.
        const bool small = root.size <= most_bodies;
        const float ratio = small ? hard_ratio : hard_heap_ratio;
        const auto bulk = [&](Index body) {
            const bool bound = body != no_index && nodes[body].bound;
            return small && (!bound || nodes[body].jointed) ? root.total_mass : bound ? nodes[body].mass : 0;
        };
        const auto is_light = [&](Index body, Index other) {
            return body != no_index && nodes[body].bound && ratio * nodes[body].mass <= bulk(other);
        };
        // A bounce must be exact through bodies of any mass, or it loses energy.
        const bool bounces = edge.bounces && small;
        if (!bounces && !is_light(edge.a, edge.b) && !is_light(edge.b, edge.a)) continue;

        const float heavy = bounces ? root.total_mass * 2 : std::max(bulk(edge.a), bulk(edge.b)) / ratio * 1.001F;
        LoadPath path(world, heavy);
        const Contact& contact = world.contacts[edge.owner];
        if (!path.spread_from(contact.a) || !path.spread_from(contact.b)) continue;
        if (path.manifolds.size() < 2 && !path.jointed && !bounces) continue;
        exact.insert(exact.end(), path.manifolds.begin(), path.manifolds.end());
        root.demand.turning = true;
        shaken.insert(shaken.end(), path.manifolds.begin(), path.manifolds.end());
    }
    for (Manifold* manifold : shaken) manifold->shaken = true;
}

}  // namespace tumble::physics
