#include "server/physics/dynamics/impact.hpp"

#include <algorithm>

#include "server/physics/character/riding.hpp"
#include "server/physics/dynamics/contacts.hpp"
#include "server/physics/dynamics/flight.hpp"
#include "server/physics/dynamics/inertia.hpp"
#include "server/physics/dynamics/island_settings.hpp"
#include "server/physics/dynamics/manifolds.hpp"
#include "server/physics/dynamics/pairs.hpp"
#include "server/physics/joints/joints.hpp"

namespace tumble::physics {
namespace {

/// An impact spreads through contacts to at most this many bodies. Bodies beyond those respond in the next step.
constexpr std::size_t max_touching_bodies = 8;

/// The largest angle by which a body may rotate in one collision step after an impact, radians.
constexpr float collision_step_turn = 0.3F;
/// Collision steps per second: after a first impact, and for a body that keeps hitting things.
constexpr float collision_step_rate = 100, rattling_rate = 360;
constexpr float max_collision_steps = 23;

class ImpactResolver {
public:
    ImpactResolver(SweptWorld& swept, float time) : swept_(swept), world_(swept.world), time_(time) {}

    ImpactGroup resolve(BodyPair bodies) {
        add_to_group(bodies.a), add_to_group(bodies.b);
        add_contacts(bodies);
        track_rattling(bodies);
        // The loop appends to the list that it reads.
        for (std::size_t i = 0; i < group_.size(); ++i) {  // NOLINT(modernize-loop-convert)
            add_joints(group_[i]);
            add_neighbours(group_[i], bodies);
        }
        bounces_ = std::ranges::any_of(contacts_,
                                       [&](const ImpactContact& contact) { return bounces(world_, contact.manifold); });
        if (bounces_) keep_closed_points();

        thread_local Solver solver;
        solve(solver);
        std::vector<Impact>& impacts = swept_.movement.impacts;
        for (const ImpactContact& contact : contacts_) {
            const Manifold& manifold = contact.manifold;
            if (manifold.impulse <= 0) continue;
            impacts.push_back({contact.bodies, contact.origin + widen(contact_point(manifold)), manifold.normal,
                               manifold.approach, manifold.impulse, static_cast<Index>(impacts.size())});
        }
        for (std::size_t i = 0; i < group_.size(); ++i) take_velocity(solver, group_[i], static_cast<Index>(i + 1));
        finish_step();
        return group_;
    }

private:
    struct ImpactContact {
        BodyPair bodies;
        DVec3 origin;
        Manifold manifold;
    };

    [[nodiscard]] bool is_in_group(Index slot) const { return std::ranges::count(group_, slot) > 0; }

    /// Rolls a dynamic body back and adds it to the group. False if the group is full.
    bool add_to_group(Index slot) {
        if (slot == no_index || !world_.bodies[slot].is_dynamic() || is_in_group(slot)) return true;
        if (group_.full()) return false;
        swept_.roll_back(slot, time_);
        group_.push_back(slot);
        return true;
    }

    /// Tracks repeated impacts. A body that rattles between two others could hit them endlessly, so all three are then
    /// solved together.
    void track_rattling(BodyPair bodies) {
        const bool slow = !contacts_.empty() && contacts_[0].manifold.approach < 1;
        for (const auto& [slot, other] : {bodies, BodyPair{bodies.b, bodies.a}}) {
            if (!world_.bodies[slot].is_dynamic()) continue;
            const Index last = swept_.path_of(slot)->last_met;
            if (world_.bodies[other].is_dynamic()) swept_.path_of(slot)->last_met = other;
            if (swept_.path_of(slot)->impacts < (slow ? 3 : 10)) continue;
            rattles_ = true;
            add_to_group(last);
        }
    }

    void add_joints(Index slot) {
        for_joints_of(world_, slot, [&](Index joint, Index other) {
            if (!joints_.full() && std::ranges::count(joints_, joint) == 0 && add_to_group(other))
                joints_.push_back(joint);
        });
    }

    /// Adds the manifolds of a pair that touches at the time of impact. True if it added any.
    bool add_contacts(BodyPair bodies) {
        ShapePair pair = swept_.pair_at(bodies, time_);
        pair.duration = 0;
        if (!contacts_.empty()) {
            // The surface that was hit hides the seams next to it.
            const ImpactContact& hit = contacts_[0];
            const bool same_side = hit.bodies.a == bodies.a || hit.bodies.b == bodies.b;
            if (share_only_dynamic_body(bodies, hit.bodies))
                pair.support_planes.push_back(
                    {same_side ? hit.manifold.normal : -hit.manifold.normal, hit.manifold.min_separation});
        }
        ShapeContacts found;
        collide_shapes(pair, found);
        const DVec3 origin = swept_.center_at(world_.smaller(bodies.a, bodies.b), time_);
        const std::size_t known = contacts_.size();
        for (const ShapeContact& contact : found.list) {
            Manifold manifold;
            if (fill_manifold(world_, bodies, contact, manifold) && manifold.min_separation < touch_distance &&
                !contacts_.full())
                contacts_.push_back({bodies, origin, manifold});
        }
        return contacts_.size() > known;
    }

    /// Whether both pairs have exactly one dynamic body, and it is the same body.
    [[nodiscard]] bool share_only_dynamic_body(BodyPair one, BodyPair other) const {
        const auto has_one_dynamic_body = [&](BodyPair pair) {
            return world_.bodies[pair.a].is_dynamic() != world_.bodies[pair.b].is_dynamic();
        };
        const auto dynamic_body = [&](BodyPair pair) { return world_.bodies[pair.a].is_dynamic() ? pair.a : pair.b; };
        return has_one_dynamic_body(one) && has_one_dynamic_body(other) && dynamic_body(one) == dynamic_body(other);
    }

    /// Whether a body has been solved in collision steps after this time, in which it may have exchanged momentum with
    /// the group.
    [[nodiscard]] bool was_solved_later(Index slot) const {
        const Path* path = swept_.path_of(slot);
        return path != nullptr && path->stepper_run != 0 && path->last_lean > time_ && path->since > time_;
    }

    void add_neighbours(Index slot, BodyPair hit) {
        thread_local std::vector<Index> near;
        near.clear();
        const Bounds box = grown(bounds_of(world_, slot), touch_distance);
        for (const Tree tree : {Tree::Static, Tree::Kinematic}) {
            world_.tree(tree).query(box, [&](Index other) {
                if (may_collide(world_, slot, other) && !rides_on(world_, other, slot)) near.push_back(other);
            });
        }
        for_contacts_of(world_, slot, [&](Index index, Index other) {
            const Contact& contact = world_.contacts[index];
            if (world_.activity[other].dynamic && (contact.first_manifold != no_index || was_solved_later(other)))
                near.push_back(other);
        });
        std::ranges::sort(near);
        for (const Index other : near) {
            const BodyPair bodies = world_.by_age(slot, other);
            if (bodies == hit || std::ranges::count(contacts_, bodies, &ImpactContact::bodies) > 0) continue;
            if (world_.activity[other].dynamic && !is_in_group(other) && group_.size() >= max_touching_bodies) continue;
            if (add_contacts(bodies) || was_solved_later(other)) add_to_group(other);
        }
    }

    /// Disables the points that do not touch yet. Each makes its own impact later, and braking it now would lose
    /// energy.
    void keep_closed_points() {
        for (ImpactContact& contact : contacts_) {
            for (float& separation : contact.manifold.separations) separation = separation < touch_distance ? 0 : 1e3F;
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
        for (const Index slot : group_) add_to_solver(solver, slot);
        const auto index_of = [&](Index slot) {
            const auto* dynamic_body = std::ranges::find(group_, slot);
            return dynamic_body != group_.end() ? static_cast<Index>(dynamic_body - group_.begin() + 1)
                                                : add_to_solver(solver, slot);
        };
        const bool one_point = contacts_.size() == 1 && contacts_[0].manifold.size() == 1 && joints_.empty();
        for (ImpactContact& contact : contacts_) {
            const Index a = index_of(contact.bodies.a), b = index_of(contact.bodies.b);
            solver.add({a, b, &contact.manifold}, contact.manifold.kind());
            if (!one_point) solver.solve_exactly(contact.manifold);
        }
        std::ranges::sort(joints_);
        for (const Index index : joints_) {
            Joint& joint = world_.joints[index];
            const auto pose = [&](Index slot) {
                return slot == no_index ? Pose{} : Pose{swept_.center_at(slot, time_), swept_.rotation_at(slot, time_)};
            };
            measure_joint(world_, joint, pose(joint.a.body), pose(joint.b.body));
            const Index a = index_of(joint.a.body), b = index_of(joint.b.body);
            solver.add({a, b, &joint.constraint}, summarize(joint.constraint));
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

    /// Moves the group to the end of the step: through the solver if bodies are jointed, stay in contact or keep
    /// colliding, and otherwise in free flight.
    void finish_step() {
        ImpactGroup places;
        int impacts = 0;
        float turn = 0;
        for (const Index slot : group_) {
            places.push_back(world_.activity[slot].awake_index);
            impacts = std::max(impacts, swept_.path_of(slot)->impacts);
            turn = std::max(turn, swing_of(world_, slot) * time_left());
        }
        const auto lasts = [&](const ImpactContact& contact) {
            return (rattles_ || !bounces(world_, contact.manifold)) && find_contact(world_, contact.bodies) != no_index;
        };
        if (!joints_.empty() || std::ranges::any_of(contacts_, lasts)) {
            const float wanted = std::max(turn / collision_step_turn,
                                          time_left() * (impacts >= 2 ? rattling_rate : collision_step_rate));
            const float most =
                std::min(max_collision_steps, 2 * max_collision_steps / static_cast<float>(group_.size()));
            const int collision_steps = static_cast<int>(std::min(wanted, most)) + 1;
            move_bodies_from(world_, places, time_, collision_steps, joints_.empty() && !rattles_, swept_.movement);
            return;
        }
        for (const Index slot : group_) {
            world_.bodies[slot].flying = true;
            fly(world_, slot, time_left());
            swept_.path_of(slot)->end_in_flight(world_.bodies[slot], time_left());
        }
    }

    SweptWorld& swept_;
    WorldState& world_;
    float time_;
    ImpactGroup group_;
    FixedVector<Index, 48> joints_;
    FixedVector<ImpactContact, 24> contacts_;
    bool bounces_ = false;
    bool rattles_ = false;
};

}  // namespace

ImpactGroup resolve_impact(SweptWorld& swept, BodyPair bodies, float time) {
    return ImpactResolver(swept, time).resolve(bodies);
}

}  // namespace tumble::physics
