#include <algorithm>
#include <cmath>

#include "server/physics/collide/tolerances.hpp"
#include "server/physics/dynamics/world_state.hpp"
#include "server/physics/history.hpp"
#include "server/physics/limits.hpp"
#include "server/physics/query/shape_cast.hpp"
#include "server/physics/support/checks.hpp"
#include "server/physics/world.hpp"

namespace tumble::physics {

/// The bodies that a filter lets through. The trees only rule bodies out, so their kind never shows in a result.
class QueryTargets {
public:
    QueryTargets(const WorldState& world, const QueryFilter& filter) : world_(world), filter_(filter) {}

    /// Calls `visit(slot, shape)` for the bodies that may be on a path, which it may shorten.
    template <class Visit>
    void along(const BoxCast& path, const Visit& visit) const {
        const History* past = filter_.past;
        const double moment = past != nullptr ? past->clamp(filter_.moment) : 0;
        const auto offer_past = [&](BodyId body, const History::Placement& then) {
            if (world_.contains(body) && admits(body.slot))
                visit(body.slot, PosedShape{*then.shape, then.pose.position, then.pose.rotation});
        };
        for_trees([&](const SpatialIndex& tree) {
            tree.cast(path, [&](Index slot) {
                if (past == nullptr) return offer(slot, visit);
                if (world_.bodies[slot].changed) return;
                if (const auto then = past->stayed(world_.id(slot), moment)) offer_past(world_.id(slot), *then);
            });
        });
        if (past == nullptr) return;
        // The trees no longer tell where a body was that has been edited since the last step.
        for (const BodyId body : world_.pending_changed) {
            if (const auto then = past->stayed(body, moment)) offer_past(body, *then);
        }
        past->moved_along(path, moment, offer_past);
    }

    template <class Visit>
    void within(const Bounds& box, const Visit& visit) const {
        for_trees([&](const SpatialIndex& tree) { tree.query(box, [&](Index slot) { offer(slot, visit); }); });
    }

    /// The earliest of the hits that `cast(shape, end)` returns. `cast` may skip hits after `end`.
    template <class Cast>
    std::optional<BodyHit> nearest(BoxCast path, const Cast& cast) const {
        std::optional<BodyHit> first;
        along(path, [&](Index slot, const PosedShape& target) {
            const std::optional<Hit> hit = cast(target, first ? first->t : 1);
            if (!hit || (first && rank(first->t, first->body.slot) < rank(hit->t, slot))) return;
            first = BodyHit{*hit, world_.id(slot)};
            path.shorten_to(hit->t);
        });
        return first;
    }

    [[nodiscard]] std::pair<double, std::uint64_t> rank(double t, Index slot) const {
        return {t, world_.bodies[slot].birth};
    }

private:
    template <class Search>
    void for_trees(const Search& search) const {
        for (const Tree kind : {Tree::Dynamic, Tree::Kinematic, Tree::Static, Tree::Trigger}) {
            if (kind != Tree::Trigger || filter_.triggers) search(world_.tree(kind));
        }
    }

    [[nodiscard]] bool admits(Index slot) const {
        const Body& body = world_.bodies[slot];
        return body.enabled && (body.layer & filter_.mask) != 0 && (!body.trigger || filter_.triggers) &&
               filter_.ignore != world_.id(slot) && filter_.accept.accepts(world_.id(slot));
    }

    template <class Visit>
    void offer(Index slot, const Visit& visit) const {
        const Body& body = world_.bodies[slot];
        if (admits(slot)) visit(slot, PosedShape{world_.shape(slot), body.center, body.rotation});
    }

    const WorldState& world_;
    const QueryFilter& filter_;
};

namespace {

Checks check_cast(DVec3 from, DVec3 to, const QueryFilter& filter) {
    return Checks()
        .vector("from", from, limits::max_position)
        .vector("to", to, limits::max_position)
        .that(filter.past == nullptr || !std::isnan(filter.moment), "moment", "must not be NaN");
}

Checks& check_probe(Checks& checks, const WorldState& world, const ShapeRef& shape, Quat rotation) {
    if (checks.that(shape != nullptr, "shape", "is missing").failed()) return checks;
    return checks.that(shape->has_mass(), "shape", "must be convex or a compound, not a plane, mesh or height field")
        .that(!shape->needs_2d || world.flat(), "shape.points",
              "must enclose a volume, unless the world's dimensions are 2")
        .rotation("rotation", rotation);
}

BoxCast path_of_ray(DVec3 from, DVec3 to) { return {{narrow(from), narrow(from)}, narrow(to - from)}; }

Bounds bounds_of_probe(const PosedShape& probe, bool flat) {
    return moved(grown(place(probe, probe.center, flat).bounds(), touch_distance), probe.center);
}

}  // namespace

Result<std::optional<BodyHit>> World::ray_cast(DVec3 from, DVec3 to, const QueryFilter& filter) const {
    if (const Checks checks = check_cast(from, to, filter); checks.failed()) return checks.error();
    return QueryTargets(*state_, filter).nearest(path_of_ray(from, to), [&](const PosedShape& target, double end) {
        return cast_ray({from, to - from, end}, target);
    });
}

Result<std::vector<BodyHit>> World::ray_cast_all(DVec3 from, DVec3 to, const QueryFilter& filter) const {
    if (const Checks checks = check_cast(from, to, filter); checks.failed()) return checks.error();
    const QueryTargets candidates(*state_, filter);
    std::vector<BodyHit> hits;
    candidates.along(path_of_ray(from, to), [&](Index slot, const PosedShape& target) {
        if (const std::optional<Hit> hit = cast_ray({from, to - from}, target))
            hits.push_back({*hit, state_->id(slot)});
    });
    std::ranges::sort(hits, {}, [&](const BodyHit& hit) { return candidates.rank(hit.t, hit.body.slot); });
    return hits;
}

Result<std::optional<BodyHit>> World::shape_cast(const ShapeRef& shape, DVec3 from, DVec3 to, Quat rotation,
                                                 const QueryFilter& filter) const {
    Checks checks = check_cast(from, to, filter);
    if (check_probe(checks, *state_, shape, rotation).failed()) return checks.error();
    const PosedShape probe = posed(*shape, {from, normalized(rotation)});
    const BoxCast path(bounds_of_probe(probe, state_->flat()), narrow(to - from));
    return QueryTargets(*state_, filter).nearest(path, [&](const PosedShape& target, double) {
        return cast_shape(probe, to - from, target, state_->flat());
    });
}

Result<std::vector<BodyId>> World::overlap(const ShapeRef& shape, DVec3 position, Quat rotation,
                                           const QueryFilter& filter) const {
    Checks checks = Checks().vector("position", position, limits::max_position);
    if (check_probe(checks, *state_, shape, rotation).failed()) return checks.error();
    const PosedShape probe = posed(*shape, {position, normalized(rotation)});
    std::vector<BodyId> found;
    QueryTargets(*state_, filter)
        .within(bounds_of_probe(probe, state_->flat()), [&](Index slot, const PosedShape& target) {
            if (posed_shapes_overlap(probe, target, state_->flat())) found.push_back(state_->id(slot));
        });
    std::ranges::sort(found, {}, [&](BodyId body) { return state_->bodies[body.slot].birth; });
    return found;
}

}  // namespace tumble::physics
