#include "tumble/physics/dynamics/impact.hpp"

#include <algorithm>

#include "tumble/physics/dynamics/flight.hpp"
#include "tumble/physics/dynamics/inertia.hpp"
#include "tumble/physics/dynamics/manifolds.hpp"
#include "tumble/physics/dynamics/pairs.hpp"
#include "tumble/physics/joints/joints.hpp"

namespace tumble::physics {
namespace {

class Impact {
public:
    Impact(SweptWorld& swept, float time) : swept_(swept), world_(swept.world), time_(time) {}

    void resolve(Index slot, Index other, std::vector<Strike>& strikes) {
        for (const Index body : {slot, other}) {
            if (!world_.bodies[body].is_dynamic()) continue;
            swept_.roll_back(body, time_);
            movers_.push_back(body);
        }
        add_touches(slot, other);
        add_surroundings(slot, other);
        bounces_ =
            std::ranges::any_of(touches_, [&](const Touching& touch) { return bounces(world_, touch.manifold); });

        thread_local Solver solver;
        solve(solver);
        for (const Touching& touch : touches_) {
            const Manifold& manifold = touch.manifold;
            if (manifold.impulse <= 0) continue;
            strikes.push_back({touch.bodies, touch.origin + widen(touch_point(manifold)), manifold.normal,
                               manifold.approach, manifold.impulse, static_cast<Index>(strikes.size())});
        }
        for (std::size_t i = 0; i < movers_.size(); ++i) finish_step(solver, movers_[i], static_cast<Index>(i + 1));
    }

private:
    struct Touching {
        BodyPair bodies;
        DVec3 origin;
        Manifold manifold;
    };

    void add_touches(Index slot, Index other) {
        const BodyPair bodies = world_.by_age(slot, other);
        ShapePair pair = swept_.pair_at(bodies, time_);
        pair.duration = 0;
        if (!touches_.empty()) {
            // What was hit hides the seams beside it.
            const Touching& hit = touches_[0];
            const bool same_side = (hit.bodies.a == slot) == (bodies.a == slot);
            pair.guards.push_back({same_side ? hit.manifold.normal : -hit.manifold.normal, hit.manifold.least_gap});
        }
        Touches found;
        find_touches(pair, found);
        const DVec3 origin = swept_.center_at(world_.smaller(bodies.a, bodies.b), time_);
        for (const Touch& touch : found.list) {
            Manifold manifold;
            if (fill_manifold(world_, bodies, touch, manifold) && manifold.least_gap < touch_gap && !touches_.full())
                touches_.push_back({bodies, origin, manifold});
        }
    }

    void add_surroundings(Index slot, Index hit) {
        thread_local std::vector<Index> near;
        near.clear();
        const Bounds box = grown(bounds_of(world_, slot), touch_gap);
        for (const Tree tree : {Tree::Static, Tree::Kinematic}) {
            world_.tree(tree).query(box, [&](Index other) {
                if (other != hit && may_collide(world_, slot, other)) near.push_back(other);
            });
        }
        std::ranges::sort(near);
        for (const Index other : near) add_touches(slot, other);
    }

    [[nodiscard]] float time_left() const { return std::max(swept_.tick - time_, 1e-4F * swept_.tick); }

    /// A body that does not bounce would fall straight back in, so the solver holds it up for the rest of the step.
    [[nodiscard]] bool lands(Index slot) const { return world_.bodies[slot].flying && !bounces_; }

    Index add_to_solver(Solver& solver, Index slot) const {
        if (world_.bodies[slot].motion == Motion::Static) return Solver::fixed_body;
        const std::optional<Vec3> acceleration =
            lands(slot) ? std::optional(mean_acceleration(world_, slot)) : std::nullopt;
        const Index index = solver.add_bodies(1);
        solver.set_body(index, to_solver(world_.bodies[slot], world_.shape(slot), acceleration));
        return index;
    }

    void solve(Solver& solver) {
        solver.clear();
        for (const Index slot : movers_) add_to_solver(solver, slot);
        const auto index_of = [&](Index slot) {
            const auto* mover = std::ranges::find(movers_, slot);
            return mover != movers_.end() ? static_cast<Index>(mover - movers_.begin() + 1)
                                          : add_to_solver(solver, slot);
        };
        for (Touching& touch : touches_) {
            const Index a = index_of(touch.bodies.a), b = index_of(touch.bodies.b);
            solver.add({a, b, &touch.manifold}, touch.manifold.kind());
        }
        solver.impact(
            {.duration = time_left(), .bounce_threshold = world_.settings.bounce_threshold, .bounces = bounces_});
    }

    void finish_step(const Solver& solver, Index slot, Index index) {
        Body& body = world_.bodies[slot];
        Path& path = *swept_.path_of(slot);
        const DVec3 velocity = widen(solver.velocity(index).linear);
        const Vec3 spin = from_solver(solver.mobility(index), solver.velocity(index).angular);
        // A flat landing gives no spin, but iterations leave a trace of one, and each bounce would multiply it.
        constexpr double trace = 1e-3;
        if (length(spin - body.spin) * world_.shape(slot).outer_radius > trace * length(velocity - body.velocity))
            body.spin = spin;
        body.velocity = velocity;
        limit_motion(world_, body);
        if (lands(slot)) {
            damp(body, time_left());
            body.flying = false;
        }
        path.begin(body, time_);
        if (body.flying) {
            fly(world_, slot, time_left());
            path.end_in_flight(body, time_left());
        } else {
            glide(body, time_left());
            path.end_straight(body, body.spin * time_left(), time_left());
        }
    }

    SweptWorld& swept_;
    WorldState& world_;
    float time_;
    FixedVector<Index, 2> movers_;
    FixedVector<Touching, 16> touches_;
    bool bounces_ = false;
};

}  // namespace

void resolve_impact(SweptWorld& swept, Index slot, Index other, float time, std::vector<Strike>& strikes) {
    Impact(swept, time).resolve(slot, other, strikes);
}

}  // namespace tumble::physics
