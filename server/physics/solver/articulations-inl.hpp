// Solves a batch of articulations exactly. Pushing solves for the velocities that keep the joints together through a
// substep, and relaxing for those that fit where the bodies have got to. That is RATTLE (Andersen, 1983), which keeps
// energy and angular momentum.
#if defined(TUMBLE_ARTICULATIONS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TUMBLE_ARTICULATIONS_INL
#undef TUMBLE_ARTICULATIONS_INL
#else
#define TUMBLE_ARTICULATIONS_INL
#endif

#include "server/physics/solver/added_inertia-inl.hpp"
#include "server/physics/solver/contact_rows-inl.hpp"
#include "server/physics/solver/factors-inl.hpp"
#include "server/physics/solver/holds-inl.hpp"
#include "server/physics/solver/joint_rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tumble::physics::HWY_NAMESPACE {

class ArticulationSolver {
public:
    HWY_INLINE ArticulationSolver(const Problem& problem, std::size_t index)
        : problem_(problem),
          index_(index),
          batch_(problem.articulations.batches[index]),
          state_(batch_, problem.articulations.memory),
          plan_(state_.plan) {}

    HWY_NOINLINE void prepare() {
        for (std::size_t i = 0; i < state_.bodies.size(); ++i) load_body(i);
        place_bodies();
        for_links([](const auto& link) HWY_ATTR { link.load(); });
        set_compliance();
        state_.head.begun = false;
        linearize();
        read_velocities();
        note_velocities();
        Lanes3 momentum = zero3();
        for (BodyLanes& body : state_.bodies) {
            body.first_velocity = body.velocity;
            momentum = momentum + body.velocity.linear * inverse_or_zero(body.index.inverse_mass);
        }
        state_.head.velocity = momentum * (state_.head.linear_compliance * all(1 / compliance));
    }

    /// The contacts come first in each pass, and must find the joints' impulses there. A strand, which is not solved
    /// alone, starts from those of the last step.
    HWY_NOINLINE void warm_start() {
        if (!batch_.is_strand) {
            solve<Pass::Push>(true);
            return;
        }
        read_velocities();
        for (std::size_t i = 0; i < state_.rows.size(); ++i) state_.changes[i] = state_.rows[i].impulse;
        state_.apply_changes();
        write_velocities();
    }

    /// Friction needs the normal impulses of exact contacts, so those also relax ahead of it.
    HWY_NOINLINE void relax_early() {
        if (!plan_.has_contacts) return;
        place_bodies(), linearize();
        solve<Pass::Relax>(true);
    }

    template <Pass pass>
    HWY_INLINE void solve(bool early = false) {
        if (pass == Pass::Relax && !plan_.has_contacts) place_bodies(), linearize();
        if constexpr (pass == Pass::Push) {
            begin_substep();
        } else {
            read_velocities();
        }
        aim<pass>();
        if (pass != Pass::Push && plan_.has_bounds) review_holds(state_, all(1) > zero(), true, 0);
        find_impulses(pass == Pass::Push);
        write_velocities();
        if constexpr (pass == Pass::Relax) note_velocities();
        if constexpr (pass == Pass::Push) state_.head.begun = !early;
        for (std::size_t i = 0; i < plan_.links.size() && plan_.has_bounds; ++i) {
            if (plan_.links[i].points > 0)
                ContactRowsOf(problem_, batch_, state_, i)
                    .store_impulses(pass == Pass::Settle || (pass == Pass::Relax && !early));
            if (plan_.links[i].breakable && pass == Pass::Bounce) joint(i).store_wear();
        }
    }

    HWY_NOINLINE void store() {
        for (std::size_t i = 0; i < plan_.links.size(); ++i) {
            if (plan_.links[i].points == 0 && !problem_.instant) joint(i).store_forces();
            if (plan_.links[i].breakable) joint(i).store_wear();
        }
    }

private:
    /// Rigid rows give way by this share of what the whole articulation's mass would. It settles how redundant joints
    /// share a load, and keeps the pull in a chain finite when it is drawn straight.
    static constexpr float compliance = 3e-3F;
    [[nodiscard]] HWY_INLINE JointRowsOf joint(std::size_t link) const { return {problem_, batch_, state_, link}; }

    template <class Visit>
    HWY_INLINE void for_links(const Visit& visit) const {
        for (std::size_t i = 0; i < plan_.links.size(); ++i) {
            if (plan_.links[i].points > 0) {
                visit(ContactRowsOf(problem_, batch_, state_, i));
            } else {
                visit(joint(i));
            }
        }
    }

    template <Pass pass>
    HWY_NOINLINE void aim() const {
        for_links([](const auto& link) HWY_ATTR { link.template aim<pass>(); });
    }

    /// Idle lanes get the fixed body.
    HWY_INLINE void load_body(std::size_t i) {
        BodyLanes& body = state_.bodies[i];
        const Index spare = problem_.body_count + static_cast<Index>(index_);
        for (std::size_t lane = 0; lane < lane_count; ++lane) {
            const bool used = lane < batch_.lane_count;
            body.index.sources[lane] = used ? problem_.articulations.lanes[batch_.first_lane + lane].bodies[i] : 0;
            body.index.targets[lane] = used ? body.index.sources[lane] : spare;
        }
        body.index.load_mobility(problem_);
        body.agility = gather(picked(problem_.rotors, body.index.sources, offsetof(Rotor, agility))).xyz;
        body.sluggishness = inverse_or_zero(body.agility);
        body.inverse_mass = own_inverse_mass(body);
        body.applied = zero_twist();
    }

    [[nodiscard]] HWY_INLINE LaneTwist own_inverse_mass(const BodyLanes& body) const {
        const Lanes linear = body.index.inverse_mass;
        return {{linear, linear, problem_.flat ? zero() : linear},
                scale(body.agility, body.agility) * body.index.yields};
    }

    HWY_INLINE void set_compliance() {
        Lanes mass = zero(), moment = zero(), spread = zero();
        for (const BodyLanes& body : state_.bodies) {
            mass += inverse_or_zero(body.index.inverse_mass);
            moment += dot(body.sluggishness, body.sluggishness) * body.index.yields;
        }
        for (const LinkLanes& link : std::span(state_.links, plan_.links.size()))
            spread += dot(link.reach_a, link.reach_a) + dot(link.reach_b, link.reach_b);
        mass = hn::Max(mass, all(1e-12F));
        state_.head.linear_compliance = all(compliance) / mass;
        state_.head.angular_compliance = all(compliance) / (moment + mass * (spread + all(1e-8F)));
    }

    HWY_NOINLINE void place_bodies() {
        for (BodyLanes& body : state_.bodies) {
            body.frame = gather(picked(problem_.rotors, body.index.sources, offsetof(Rotor, frame)));
            body.axes = to_matrix(body.frame);
            body.moved = gather(picked(problem_.displacement, body.index.sources, offsetof(Twist, linear))).xyz;
        }
    }

    HWY_NOINLINE void linearize() {
        for (BodyLanes& body : state_.bodies) body.inverse_mass = own_inverse_mass(body);
        for_links([](const auto& link) HWY_ATTR { link.linearize(); });
        want_inertia();
        for (BodyLanes& body : state_.bodies) {
            if (any(lacks_inertia(body, 1))) body.inverse_mass = wanted_inverse_mass(body);
        }
        state_.head.outdated = all(1);
    }

    HWY_INLINE void want_inertia() {
        for (BodyLanes& body : state_.bodies) body.mass_wanted = zero(), body.moments_wanted = zero3();
        for (std::size_t i = 0; i < plan_.links.size(); ++i) {
            if (plan_.links[i].points == 0) joint(i).want_inertia();
        }
    }

    [[nodiscard]] HWY_INLINE LaneTwist to_own(const BodyLanes& body, const LaneTwist& twist) const {
        return {twist.linear, scale(transpose_times(body.axes, twist.angular), body.agility)};
    }

    HWY_NOINLINE void read_velocities() {
        for (BodyLanes& body : state_.bodies) body.velocity = to_own(body, body.index.read(problem_.velocity));
    }

    /// For the next substep.
    HWY_NOINLINE void note_velocities() {
        for (BodyLanes& body : state_.bodies) body.last_velocity = body.velocity, note_spin(body);
    }

    /// The solver has repeated the last substep's impulses along the old rows, so this takes them back.
    HWY_NOINLINE void begin_substep() {
        for (BodyLanes& body : state_.bodies) {
            body.velocity = to_own(body, body.index.read(problem_.velocity) - body.applied);
            stiffen(body, own_inverse_mass(body));
        }
        bool any_fixed = false;
        for (std::size_t i = 0; i < plan_.links.size(); ++i) {
            const Plan::Link& link = plan_.links[i];
            if (link.breakable && state_.head.begun)
                state_.links[i].passed_on = state_.links[i].passed_on + joint(i).linear_impulse();
            for (Index r = link.first_row; r < link.first_row + link.row_count; ++r) {
                RowLanes& row = state_.rows[r];
                const Lanes kept = clamp(row.impulse, hn::Neg(row.strongest), row.strongest) * state_.links[i].intact;
                state_.changes[r] = row.impulse = choose(row.held == zero(), kept, zero());
                any_fixed = any_fixed || any(row.impulse != zero());
            }
        }
        if (any_fixed) state_.apply_changes();
    }

    /// Also counts what the links have added.
    HWY_NOINLINE void write_velocities() {
        for (std::size_t i = 0; i < state_.bodies.size(); ++i) {
            BodyLanes& body = state_.bodies[i];
            if (!plan_.movable[i]) continue;
            const LaneTwist now{body.velocity.linear, body.axes * scale(body.velocity.angular, body.sluggishness)};
            body.applied = body.applied + (now - body.index.read(problem_.velocity));
            body.index.write(problem_.velocity, now);
        }
    }

    /// Solves as if the held rows were equations, changes those that prove wrong, and tries again (Júdice and Pires,
    /// 1994). A lane that is right takes no further part, so it does not matter what shares its batch.
    HWY_NOINLINE void find_impulses(bool pushing) {
        LaneMask lanes = hn::FirstN(LaneTag(), batch_.lane_count);
        LaneMask reaimed = no_lanes();
        for (int round = 0; any(lanes); ++round) {
            solve_held(lanes);
            const bool free = round < free_rounds;
            LaneMask changed = no_lanes();
            if (plan_.has_bounds) changed = review_holds(state_, lanes, problem_.instant, round);
            // The impulses mean something only in the lanes where every row was right.
            if (plan_.has_bounds)
                changed = hn::Or(changed, break_joints(free ? hn::AndNot(changed, lanes) : lanes, free));
            if (pushing && free) changed = hn::Or(changed, add_inertia(hn::AndNot(changed, lanes)));
            if (pushing && free) {
                const LaneMask jolted = follow_jolt(hn::AndNot(hn::Or(changed, reaimed), lanes));
                changed = hn::Or(changed, jolted), reaimed = hn::Or(reaimed, jolted);
            }
            lanes = changed;
        }
    }

    HWY_INLINE void solve_held(LaneMask lanes) {
        for (const Plan::Link& link : plan_.links) {
            for (Index r = link.first_row; r < link.first_row + link.row_count; ++r) {
                const RowLanes& row = state_.rows[r];
                const Lanes lack = choose(row.held > zero(), row.slowest, row.fastest) - row.compliance * row.impulse -
                                   state_.speed_of(link, row);
                state_.changes[r] = choose(hn::And(lanes, row.held != zero()), lack, zero());
            }
        }
        if (batch_.needs_doubles) {
            solve_factors<double>(lanes);
        } else {
            solve_factors<float>(lanes);
        }
        for (std::size_t r = 0; r < state_.rows.size(); ++r) {
            state_.changes[r] = choose(lanes, state_.changes[r], zero());
            state_.rows[r].impulse += state_.changes[r];
        }
        state_.apply_changes();
    }

    template <class Real>
    HWY_INLINE void solve_factors(LaneMask lanes) {
        constexpr std::size_t width = Factors<Real>::width;
        for (std::size_t first = 0; first < batch_.lane_count; first += width) {
            const LaneMask part = hn::AndNot(hn::FirstN(LaneTag(), first), hn::FirstN(LaneTag(), first + width));
            if (!any(hn::And(part, lanes))) continue;
            const Factors<Real> factors(state_, first);
            if (any(hn::And(hn::And(part, lanes), state_.head.outdated > zero()))) {
                factors.factor();
                state_.head.outdated = choose(part, zero(), state_.head.outdated);
            }
            factors.solve();
        }
    }

    /// For a pull that has grown suddenly. Returns the lanes that changed.
    HWY_NOINLINE LaneMask add_inertia(LaneMask lanes) {
        constexpr float stable_shortfall = 2;
        LaneMask changed = no_lanes();
        if (!any(lanes)) return changed;
        want_inertia();
        for (const BodyLanes& body : state_.bodies) changed = hn::Or(changed, lacks_inertia(body, stable_shortfall));
        changed = hn::And(changed, lanes);
        if (!any(changed)) return changed;
        for (BodyLanes& body : state_.bodies) {
            body.mass_wanted = choose(changed, body.mass_wanted, zero());
            body.moments_wanted = body.moments_wanted * choose(changed, all(1), zero());
            raise_inertia(body, state_.head.velocity);
        }
        aim<Pass::Push>();
        state_.outdate_factors(changed);
        return changed;
    }

    /// The rows were aimed for the arcs of the last substep. This aims them again where a blow has changed those much.
    /// Returns the lanes that changed.
    HWY_NOINLINE LaneMask follow_jolt(LaneMask lanes) {
        constexpr float least_turn = 0.05F;  // Radians in a substep.
        Lanes most = zero();
        for (const BodyLanes& body : state_.bodies) {
            const Lanes3 change = body.velocity.angular - body.last_velocity.angular;
            most = hn::Max(most, dot(change, change));
        }
        const LaneMask changed =
            hn::And(lanes, most * all(problem_.substep * problem_.substep) > all(least_turn * least_turn));
        if (!any(changed)) return changed;
        for (BodyLanes& body : state_.bodies) {
            body.last_velocity =
                body.last_velocity + (body.velocity - body.last_velocity) * choose(changed, all(1), zero());
            note_spin(body);
        }
        aim<Pass::Push>();
        return changed;
    }

    /// How many times its strength a joint would pass on in this tick, or 0 if it has broken.
    [[nodiscard]] HWY_INLINE Lanes strain_of(std::size_t link) const {
        const LinkLanes& own = state_.links[link];
        return length(own.passed_on + joint(link).linear_impulse()) / own.strength * own.intact;
    }

    /// A joint that breaks passes on what is left of its strength. The most strained goes first, which may spare the
    /// rest. Returns the lanes that changed.
    HWY_NOINLINE LaneMask break_joints(LaneMask lanes, bool only_worst) {
        Lanes worst = zero();
        for (std::size_t i = 0; i < plan_.links.size(); ++i) {
            if (plan_.links[i].breakable) worst = hn::Max(worst, strain_of(i));
        }
        const LaneMask changed = hn::And(lanes, worst > all(1));
        if (!any(changed)) return changed;
        std::fill_n(state_.changes, state_.rows.size(), zero());
        for (std::size_t i = 0; i < plan_.links.size(); ++i) {
            const Plan::Link& link = plan_.links[i];
            if (!link.breakable) continue;
            LinkLanes& own = state_.links[i];
            const LaneMask breaks = hn::And(changed, only_worst ? strain_of(i) >= worst : strain_of(i) > all(1));
            const Lanes left = own.strength - length(own.passed_on);
            const Lanes share = clamp(left * inverse_or_zero(length(joint(i).linear_impulse())), zero(), all(1));
            for (Index r = link.first_row; r < link.first_row + link.row_count; ++r) {
                RowLanes& row = state_.rows[r];
                state_.changes[r] = choose(breaks, row.impulse * share - row.impulse, zero());
                row.impulse += state_.changes[r];
                row.held = choose(breaks, zero(), row.held);
            }
            own.intact = choose(breaks, zero(), own.intact);
        }
        state_.apply_changes();
        state_.outdate_factors(changed);
        return changed;
    }

    const Problem& problem_;
    std::size_t index_;
    const ArticulationBatch& batch_;
    ArticulationState state_;
    const Plan& plan_;
};

}  // namespace tumble::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
