// Solves a batch of articulations exactly. The push pass finds the velocities that keep the joints together through a
// substep, and the relax pass finds those that suit the new poses. This is RATTLE (Andersen, 1983), which conserves
// energy and angular momentum.
#if defined(TUMBLE_ARTICULATIONS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TUMBLE_ARTICULATIONS_INL
#undef TUMBLE_ARTICULATIONS_INL
#else
#define TUMBLE_ARTICULATIONS_INL
#endif

#include "server/physics/solver/active_set-inl.hpp"
#include "server/physics/solver/added_inertia-inl.hpp"
#include "server/physics/solver/contact_rows-inl.hpp"
#include "server/physics/solver/factors-inl.hpp"
#include "server/physics/solver/joint_breaking-inl.hpp"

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
        record_velocities();
        if (problem_.instant) aim_servos();
        Lanes3 momentum = zero3();
        for (BodyLanes& body : state_.bodies) {
            body.first_velocity = body.velocity;
            momentum = momentum + body.velocity.linear * inverse_or_zero(body.index.inverse_mass);
        }
        state_.head.velocity = momentum * (state_.head.linear_compliance * all(1 / compliance));
    }

    /// Contacts are solved first in each pass, so the joints' impulses must already be applied. A whole articulation is
    /// solved to get them. A strand cannot be solved alone, so it applies those of the last step.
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

    /// Friction needs the normal impulses of exact contacts, so articulations that have such contacts are also relaxed
    /// before it.
    HWY_NOINLINE void relax_early() {
        if (!plan_.has_contacts) return;
        place_bodies(), linearize();
        solve<Pass::Relax>(true);
    }

    template <Pass pass>
    HWY_INLINE void solve(bool early = false) {
        // The passes over a large net wait for memory. So a strand does all of a substep's work in one of them, and is
        // relaxed only when the solve ends.
        if (pass == Pass::Relax && batch_.is_strand && !problem_.is_last_substep) return;
        if (pass == Pass::Push && batch_.is_strand && state_.head.begun) follow_bodies();
        if (pass == Pass::Relax && !plan_.has_contacts) place_bodies(), linearize();
        if constexpr (pass == Pass::Push) {
            begin_substep();
        } else {
            read_velocities();
        }
        set_targets<pass>();
        if (pass != Pass::Push && plan_.has_bounds) update_active_set(state_, all(1) > zero(), true, 0);
        find_impulses(pass == Pass::Push);
        write_velocities();
        if constexpr (pass == Pass::Relax) record_velocities();
        if constexpr (pass == Pass::Push) state_.head.begun = !early;
        for (std::size_t i = 0; i < plan_.links.size() && plan_.has_bounds; ++i) {
            if (plan_.links[i].points > 0)
                ContactRowsOf(problem_, batch_, state_, i)
                    .store_impulses(pass == Pass::Settle || (pass == Pass::Relax && !early));
        }
        if constexpr (pass == Pass::Bounce) store_transmitted();
    }

    HWY_NOINLINE void store() {
        for (std::size_t i = 0; i < plan_.links.size(); ++i) {
            if (plan_.links[i].points == 0 && !problem_.instant) joint(i).store_forces();
        }
        store_transmitted();
    }

private:
    /// The compliance of rigid rows, as a share of the whole articulation's inverse mass. It decides how redundant
    /// joints share a load, and keeps the tension finite in a chain that is pulled straight.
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
    HWY_NOINLINE void set_targets() const {
        for_links([](const auto& link) HWY_ATTR { link.template set_targets<pass>(); });
    }

    HWY_NOINLINE void store_transmitted() const {
        for (std::size_t i = 0; i < plan_.links.size(); ++i) {
            if (plan_.links[i].points == 0) joint(i).store_transmitted();
        }
    }

    HWY_NOINLINE void aim_servos() const {
        for (std::size_t i = 0; i < plan_.links.size(); ++i) {
            if (plan_.links[i].servos != 0) joint(i).servos().aim();
        }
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
        body.sqrt_inverse_inertia =
            gather(picked(problem_.inertia_frames, body.index.sources, offsetof(InertiaFrame, sqrt_inverse_inertia)))
                .xyz;
        body.sqrt_inertia = inverse_or_zero(body.sqrt_inverse_inertia);
        body.any_world_axes = any(has_world_axes(body.sqrt_inverse_inertia));
        const Lanes unlocked = body.index.inverse_mass;
        body.own_inverse_mass = along_free_axes({unlocked, unlocked, unlocked}, body.index, problem_.mobility);
        if (problem_.flat) body.own_inverse_mass.z = zero();
        body.inverse_mass = own_inverse_mass(body);
        body.applied = zero_twist();
    }

    [[nodiscard]] static HWY_INLINE LaneTwist own_inverse_mass(const BodyLanes& body) {
        return {body.own_inverse_mass,
                scale(body.sqrt_inverse_inertia, body.sqrt_inverse_inertia) * body.index.movable};
    }

    HWY_INLINE void set_compliance() {
        Lanes mass = zero(), moment = zero(), spread = zero();
        for (const BodyLanes& body : state_.bodies) {
            mass += inverse_or_zero(body.index.inverse_mass);
            moment += dot(body.sqrt_inertia, body.sqrt_inertia) * body.index.movable;
        }
        for (const LinkLanes& link : std::span(state_.links, plan_.links.size()))
            spread +=
                dot(link.axis_distances_a, link.axis_distances_a) + dot(link.axis_distances_b, link.axis_distances_b);
        mass = hn::Max(mass, all(1e-12F));
        state_.head.linear_compliance = all(compliance) / mass;
        state_.head.angular_compliance = all(compliance) / (moment + mass * (spread + all(1e-8F)));
    }

    HWY_NOINLINE void place_bodies() {
        for (BodyLanes& body : state_.bodies) {
            body.frame = gather(picked(problem_.inertia_frames, body.index.sources, offsetof(InertiaFrame, frame)));
            Quad principal = body.frame;
            if (body.any_world_axes) {
                const LaneMask world_axes = has_world_axes(body.sqrt_inverse_inertia);
                principal = {choose3(world_axes, zero3(), principal.xyz), choose(world_axes, all(1), principal.w)};
            }
            body.axes = to_matrix(principal);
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

    /// Catches up with a substep that had no relax pass.
    HWY_INLINE void follow_bodies() { record_velocities(), place_bodies(), linearize(); }

    HWY_INLINE void want_inertia() {
        for (BodyLanes& body : state_.bodies) body.mass_wanted = zero(), body.moments_wanted = zero3();
        for (std::size_t i = 0; i < plan_.links.size(); ++i) {
            if (plan_.links[i].points == 0) joint(i).want_inertia();
        }
    }

    [[nodiscard]] HWY_INLINE LaneTwist to_own(const BodyLanes& body, const LaneTwist& twist) const {
        return {twist.linear, scale(transpose_times(body.axes, twist.angular), body.sqrt_inverse_inertia)};
    }

    HWY_NOINLINE void read_velocities() {
        for (BodyLanes& body : state_.bodies) body.velocity = to_own(body, body.index.read(problem_.velocity));
    }

    /// Saves the velocities for the next substep.
    HWY_NOINLINE void record_velocities() {
        for (BodyLanes& body : state_.bodies) body.last_velocity = body.velocity, record_spin(body);
    }

    /// `accelerate` has repeated the last substep's impulses along the old rows, so this removes them again.
    HWY_NOINLINE void begin_substep() {
        for (BodyLanes& body : state_.bodies) {
            body.velocity = to_own(body, body.index.read(problem_.velocity) - body.applied);
            stiffen(body, own_inverse_mass(body));
        }
        bool any_fixed = false;
        for (std::size_t i = 0; i < plan_.links.size(); ++i) {
            const Plan::Link& link = plan_.links[i];
            if (link.points == 0 && state_.head.begun) joint(i).transmit();
            if (link.servos != 0) joint(i).servos().aim();
            for (RowLanes& row : state_.rows_of(link).first(link.locked())) row.impulse = zero();
            for (Index r = link.first_row + link.locked(); r < link.first_row + link.row_count; ++r) {
                RowLanes& row = state_.rows[r];
                const Lanes kept =
                    clamp(row.impulse, hn::Neg(row.max_impulse), row.max_impulse) * state_.links[i].intact;
                state_.changes[r] = row.impulse = choose(row.active_bound == zero(), kept, zero());
                any_fixed = any_fixed || any(row.impulse != zero());
            }
        }
        if (any_fixed) state_.apply_changes(false);
    }

    /// Writes the velocities back, and adds their change to `applied`.
    HWY_NOINLINE void write_velocities() {
        for (std::size_t i = 0; i < state_.bodies.size(); ++i) {
            BodyLanes& body = state_.bodies[i];
            if (!plan_.movable[i]) continue;
            const LaneTwist now{body.velocity.linear, body.axes * scale(body.velocity.angular, body.sqrt_inertia)};
            body.applied = body.applied + (now - body.index.read(problem_.velocity));
            body.index.write(problem_.velocity, now);
        }
    }

    /// Block principal pivoting (Júdice and Pires, 1994): solves the active rows as equations, updates the active set,
    /// and repeats. A lane that has converged is masked out, so its result does not depend on the rest of its batch.
    HWY_NOINLINE void find_impulses(bool pushing) {
        LaneMask lanes = hn::FirstN(LaneTag(), batch_.lane_count);
        LaneMask retargeted = no_lanes();
        for (int round = 0; any(lanes); ++round) {
            solve_active_rows(lanes);
            const bool free = round < free_rounds;
            LaneMask changed = no_lanes();
            if (plan_.has_bounds) changed = update_active_set(state_, lanes, problem_.instant, round);
            // The impulses are valid only in the lanes whose active set did not change.
            if (plan_.has_bounds)
                changed = hn::Or(changed, JointBreaker(problem_, batch_, state_)
                                              .break_joints(free ? hn::AndNot(changed, lanes) : lanes, free));
            if (pushing && free) changed = hn::Or(changed, add_inertia(hn::AndNot(changed, lanes)));
            if (pushing && free) {
                const LaneMask jolted = follow_jolt(hn::AndNot(hn::Or(changed, retargeted), lanes));
                changed = hn::Or(changed, jolted), retargeted = hn::Or(retargeted, jolted);
            }
            lanes = changed;
        }
    }

    HWY_INLINE void solve_active_rows(LaneMask lanes) {
        for (const Plan::Link& link : plan_.links) {
            const LaneTwist a = state_.bodies[link.bodies[0]].velocity, b = state_.bodies[link.bodies[1]].velocity;
            for (Index r = link.first_row; r < link.first_row + link.row_count; ++r) {
                const RowLanes& row = state_.rows[r];
                const Lanes lack = choose(row.active_bound > zero(), row.min_speed, row.max_speed) -
                                   row.compliance * row.impulse - state_.speed_at(row, a, b);
                state_.changes[r] = choose(hn::And(lanes, row.active_bound != zero()), lack, zero());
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

    /// Adds inertia where the tension has grown suddenly. Returns the lanes that changed.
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
        set_targets<Pass::Push>();
        state_.outdate_factors(changed);
        return changed;
    }

    /// The rows' targets assume the spins of the last substep. This recomputes them where an impact has changed the
    /// spins much. Returns the lanes that changed.
    HWY_NOINLINE LaneMask follow_jolt(LaneMask lanes) {
        constexpr float min_turn = 0.05F;  // Radians in a substep.
        Lanes most = zero();
        for (const BodyLanes& body : state_.bodies) {
            const Lanes3 change = body.velocity.angular - body.last_velocity.angular;
            most = hn::Max(most, dot(change, change));
        }
        const LaneMask changed =
            hn::And(lanes, most * all(problem_.substep * problem_.substep) > all(min_turn * min_turn));
        if (!any(changed)) return changed;
        for (BodyLanes& body : state_.bodies) {
            body.last_velocity =
                body.last_velocity + (body.velocity - body.last_velocity) * choose(changed, all(1), zero());
            record_spin(body);
        }
        set_targets<Pass::Push>();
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
