#include "server/physics/dynamics/impact.hpp"

#include <algorithm>

#include "server/physics/character/riding.hpp"
#include "server/physics/dynamics/contacts.hpp"
#include "server/physics/dynamics/demands.hpp"
#include "server/physics/dynamics/flight.hpp"
#include "server/physics/dynamics/inertia.hpp"
#include "server/physics/dynamics/manifolds.hpp"
#include "server/physics/dynamics/pairs.hpp"
#include "server/physics/joints/joints.hpp"

namespace tumble::physics {
namespace {

/// An impact spreads through touches to this many bodies. Those beyond feel it in the next step.
constexpr std::size_t most_touching = 8;

/// The most that a body turns in a slice of the rest of the step, radians.
constexpr float slice_turn = 0.3F;
/// Slices a second: after a first impact, and for a body that keeps hitting things.
constexpr float slice_rate = 100, rattling_rate = 360;
constexpr float most_slices = 23;

class Impact {
public:
    Impact(SweptWorld& swept, float time) : swept_(swept), world_(swept.world), time_(time) {}

    ImpactGroup resolve(BodyPair bodies) {
        enlist(bodies.a), enlist(bodies.b);
        add_touches(bodies);
        note_meeting(bodies);
        // The list grows as it is read.
        for (std::size_t i = 0; i < movers_.size(); ++i) {  // NOLINT(modernize-loop-convert)
            add_joints(movers_[i]);
            add_surroundings(movers_[i], bodies);
        }
        bounces_ =
            std::ranges::any_of(touches_, [&](const Touching& touch) { return bounces(world_, touch.manifold); });
        if (bounces_) keep_closed_points();

        thread_local Solver solver;
        solve(solver);
        std::vector<Strike>& strikes = swept_.movement.strikes;
        for (const Touching& touch : touches_) {
            const Manifold& manifold = touch.manifold;
            if (manifold.impulse <= 0) continue;
            strikes.push_back({touch.bodies, touch.origin + widen(touch_point(manifold)), manifold.normal,
                               manifold.approach, manifold.impulse, static_cast<Index>(strikes.size())});
        }
        for (std::size_t i = 0; i < movers_.size(); ++i) take_velocity(solver, movers_[i], static_cast<Index>(i + 1));
        finish_step();
        return movers_;
    }

private:
    struct Touching {
        BodyPair bodies;
        DVec3 origin;
        Manifold manifold;
    };

    [[nodiscard]] bool is_mover(Index slot) const { return std::ranges::count(movers_, slot) > 0; }

    /// False for a dynamic body that there is no room for.
    bool enlist(Index slot) {
        if (slot == no_index || !world_.bodies[slot].is_dynamic() || is_mover(slot)) return true;
        if (movers_.full()) return false;
        swept_.roll_back(slot, time_);
        movers_.push_back(slot);
        return true;
    }

    /// A body that rattles between two things may meet them without end, so those then take the impact together.
    void note_meeting(BodyPair bodies) {
        const bool slow = !touches_.empty() && touches_[0].manifold.approach < 1;
        for (const auto& [slot, other] : {bodies, BodyPair{bodies.b, bodies.a}}) {
            if (!world_.bodies[slot].is_dynamic()) continue;
            const Index last = swept_.path_of(slot)->last_met;
            if (world_.bodies[other].is_dynamic()) swept_.path_of(slot)->last_met = other;
            if (swept_.path_of(slot)->impacts < (slow ? 3 : 10)) continue;
            chatters_ = true;
            enlist(last);
        }
    }

    void add_joints(Index slot) {
        for_joints_of(world_, slot, [&](Index joint, Index other) {
            if (!joints_.full() && std::ranges::count(joints_, joint) == 0 && enlist(other)) joints_.push_back(joint);
        });
    }

    /// True if there are any.
    bool add_touches(BodyPair bodies) {
        ShapePair pair = swept_.pair_at(bodies, time_);
        pair.duration = 0;
        if (!touches_.empty()) {
            // What was hit hides the seams beside it.
            const Touching& hit = touches_[0];
            const bool same_side = hit.bodies.a == bodies.a || hit.bodies.b == bodies.b;
            if (same_body_on_scenery(bodies, hit.bodies))
                pair.guards.push_back({same_side ? hit.manifold.normal : -hit.manifold.normal, hit.manifold.least_gap});
        }
        Touches found;
        find_touches(pair, found);
        const DVec3 origin = swept_.center_at(world_.smaller(bodies.a, bodies.b), time_);
        const std::size_t known = touches_.size();
        for (const Touch& touch : found.list) {
            Manifold manifold;
            if (fill_manifold(world_, bodies, touch, manifold) && manifold.least_gap < touch_gap && !touches_.full())
                touches_.push_back({bodies, origin, manifold});
        }
        return touches_.size() > known;
    }

    /// Whether each pair has one dynamic body, and it is the same in both.
    [[nodiscard]] bool same_body_on_scenery(BodyPair one, BodyPair other) const {
        const auto on_scenery = [&](BodyPair pair) {
            return world_.bodies[pair.a].is_dynamic() != world_.bodies[pair.b].is_dynamic();
        };
        const auto mover = [&](BodyPair pair) { return world_.bodies[pair.a].is_dynamic() ? pair.a : pair.b; };
        return on_scenery(one) && on_scenery(other) && mover(one) == mover(other);
    }

    /// Whether the solver has taken a body through later slices, in which it may have traded momentum with the others.
    [[nodiscard]] bool is_entangled(Index slot) const {
        const Path* path = swept_.path_of(slot);
        return path != nullptr && path->slicing != 0 && path->last_lean > time_ && path->since > time_;
    }

    void add_surroundings(Index slot, BodyPair hit) {
        thread_local std::vector<Index> near;
        near.clear();
        const Bounds box = grown(bounds_of(world_, slot), touch_gap);
        for (const Tree tree : {Tree::Static, Tree::Kinematic}) {
            world_.tree(tree).query(box, [&](Index other) {
                if (may_collide(world_, slot, other) && !rides_on(world_, other, slot)) near.push_back(other);
            });
        }
        for_contacts_of(world_, slot, [&](Index index, Index other) {
            const Contact& contact = world_.contacts[index];
            if (world_.activity[other].dynamic && (contact.first_manifold != no_index || is_entangled(other)))
                near.push_back(other);
        });
        std::ranges::sort(near);
        for (const Index other : near) {
            const BodyPair bodies = world_.by_age(slot, other);
            if (bodies == hit || std::ranges::count(touches_, bodies, &Touching::bodies) > 0) continue;
            if (world_.activity[other].dynamic && !is_mover(other) && movers_.size() >= most_touching) continue;
            if (add_touches(bodies) || is_entangled(other)) enlist(other);
        }
    }

    /// A point that has yet to arrive makes an impact of its own. Braking it now would lose energy.
    void keep_closed_points() {
        for (Touching& touch : touches_) {
            for (float& gap : touch.manifold.gaps) gap = gap < touch_gap ? 0 : 1e3F;
        }
    }

    [[nodiscard]] float time_left() const { return std::max(swept_.tick - time_, 1e-4F * swept_.tick); }

    Index add_to_solver(Solver& solver, Index slot) const {
        if (slot == no_index || world_.bodies[slot].motion == Motion::Static) return Solver::fixed_body;
        const Index index = solver.add_bodies(1);
        solver.set_body(index, to_solver(world_.bodies[slot], world_.shape(slot), std::nullopt));
        return index;
    }

    void solve(Solver& solver) {
        solver.clear(true);
        for (const Index slot : movers_) add_to_solver(solver, slot);
        const auto index_of = [&](Index slot) {
            const auto* mover = std::ranges::find(movers_, slot);
            return mover != movers_.end() ? static_cast<Index>(mover - movers_.begin() + 1)
                                          : add_to_solver(solver, slot);
        };
        const bool one_point = touches_.size() == 1 && touches_[0].manifold.size() == 1 && joints_.empty();
        for (Touching& touch : touches_) {
            const Index a = index_of(touch.bodies.a), b = index_of(touch.bodies.b);
            solver.add({a, b, &touch.manifold}, touch.manifold.kind());
            if (!one_point) solver.solve_exactly(touch.manifold);
        }
        std::ranges::sort(joints_);
        for (const Index index : joints_) {
            Joint& joint = world_.joints[index];
            const auto pose = [&](Index slot) {
                return slot == no_index ? Pose{} : Pose{swept_.center_at(slot, time_), swept_.rotation_at(slot, time_)};
            };
            measure_joint(world_, joint, pose(joint.a.body), pose(joint.b.body));
            const Index a = index_of(joint.a.body), b = index_of(joint.b.body);
            solver.add({a, b, &joint.linkage});
        }
        solver.impact({time_left(), 1, world_.settings.bounce_threshold, bounces_, world_.flat()});
    }

    void take_velocity(const Solver& solver, Index slot, Index index) {
        Body& body = world_.bodies[slot];
        const DVec3 velocity = widen(solver.velocity(index).linear);
        const Vec3 spin = from_solver(solver.mobility(index), solver.velocity(index).angular);
        // A flat landing gives no spin, but rounding leaves a trace of one, and each bounce would multiply it.
        constexpr double trace = 1e-3;
        if (length(spin - body.spin) * world_.shape(slot).outer_radius > trace * length(velocity - body.velocity))
            body.spin = spin;
        body.velocity = velocity;
        limit_motion(world_, body);
        swept_.path_of(slot)->begin(body, time_);
    }

    /// Bodies that stay in touch, or keep meeting, are the solver's job.
    void finish_step() {
        ImpactGroup places;
        int impacts = 0;
        float turn = 0;
        for (const Index slot : movers_) {
            places.push_back(world_.activity[slot].awake_index);
            impacts = std::max(impacts, swept_.path_of(slot)->impacts);
            turn = std::max(turn, swing_of(world_, slot) * time_left());
        }
        const auto lasts = [&](const Touching& touch) {
            return (chatters_ || !bounces(world_, touch.manifold)) && find_contact(world_, touch.bodies) != no_index;
        };
        if (!joints_.empty() || std::ranges::any_of(touches_, lasts)) {
            const float wanted = std::max(turn / slice_turn, time_left() * (impacts >= 2 ? rattling_rate : slice_rate));
            const float most = std::min(most_slices, 2 * most_slices / static_cast<float>(movers_.size()));
            const int slices = static_cast<int>(std::min(wanted, most)) + 1;
            move_bodies_from(world_, places, time_, slices, joints_.empty() && !chatters_, swept_.movement);
            return;
        }
        for (const Index slot : movers_) {
            world_.bodies[slot].flying = true;
            fly(world_, slot, time_left());
            swept_.path_of(slot)->end_in_flight(world_.bodies[slot], time_left());
        }
    }

    SweptWorld& swept_;
    WorldState& world_;
    float time_;
    ImpactGroup movers_;
    FixedVector<Index, 48> joints_;
    FixedVector<Touching, 24> touches_;
    bool bounces_ = false;
    bool chatters_ = false;
};

}  // namespace

ImpactGroup resolve_impact(SweptWorld& swept, BodyPair bodies, float time) {
    return Impact(swept, time).resolve(bodies);
}

}  // namespace tumble::physics
