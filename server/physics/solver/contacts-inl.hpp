// The contact constraints of one batch: a row for each point, and friction once for each manifold.
#if defined(TUMBLE_CONTACTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TUMBLE_CONTACTS_INL
#undef TUMBLE_CONTACTS_INL
#else
#define TUMBLE_CONTACTS_INL
#endif

#include "server/physics/solver/contact_state-inl.hpp"
#include "server/physics/support/pool.hpp"

HWY_BEFORE_NAMESPACE();
namespace tumble::physics::HWY_NAMESPACE {

class ContactBatch {
public:
    HWY_INLINE ContactBatch(const Problem& problem, std::size_t index)
        : problem_(problem),
          index_(index),
          batch_(problem.contacts.batches[index]),
          head_(reinterpret_cast<ContactHead*>(problem.contacts.heads)[index]),
          rows_(reinterpret_cast<ContactRow*>(problem.contacts.rows) + batch_.first_row,
                Manifold::max_points - batch_.kind) {}

    HWY_INLINE void prefetch_manifolds() const {
        const Link<Manifold>* links = problem_.contacts.links + batch_.first_link;
        for (std::size_t lane = 0; lane < batch_.link_count; ++lane) prefetch(*links[lane].constraint);
    }

    HWY_INLINE void prepare() {
        choose_bodies();
        const Manifolds manifolds = own_manifolds();
        const Quad normal = manifolds.read(offsetof(Manifold, normal));
        const Quad center_a = manifolds.read(offsetof(Manifold, center_a));
        const Quad center_b = manifolds.read(offsetof(Manifold, center_b));
        const Frame frame{head_.a.load_mobility(problem_), head_.b.load_mobility(problem_), center_a.xyz, center_b.xyz};
        head_.normal = normal.xyz, head_.friction = normal.w, head_.restitution = center_a.w, head_.iterated = all(1);
        const Lanes3 center = prepare_rows(manifolds, frame, center_b.w);
        prepare_friction(manifolds, frame, center);
        if (problem_.carried) find_carrier(frame, center);
    }

    HWY_INLINE void warm_start() {
        ContactVelocities velocities(head_, problem_.velocity, problem_.mobility);
        Lanes sum = zero();
        for (ContactRow& row : rows_) {
            velocities.turn(row.levers, row.impulse);
            sum += row.impulse;
        }
        velocities.push(head_.normal * sum);
        velocities.rub(head_.impulse_u, head_.impulse_v);
        velocities.turn(head_.twist, head_.impulse_twist);
        if (HWY_UNLIKELY(head_.has_surfaces)) warm_start_rolling(velocities);
        velocities.write(problem_.velocity);
    }

    HWY_INLINE void measure_separations() {
        const ContactVelocities moves(head_, problem_.displacement);
        const Lanes linear = moves.linear(head_.normal);
        for (ContactRow& row : rows_) row.separation = row.start_separation + (linear + moves.angular(row.levers));
    }

    template <Pass pass>
    HWY_INLINE void solve() {
        if constexpr (pass == Pass::Relax) measure_separations();
        ContactVelocities velocities(head_, problem_.velocity, problem_.mobility);
        if (pass == Pass::Relax && problem_.carried && any(head_.carrier != zero())) follow_rider(velocities);
        if (pass == Pass::Relax && problem_.bounces) measure_rebounds(velocities, false);
        solve_normals<pass>(velocities);

        for (ContactRow& row : rows_) {
            if constexpr (pass == Pass::Relax) row.total += row.impulse;
            if constexpr (pass == Pass::Settle) row.total = row.impulse;
        }
        // Friction stays out of the pushing pass, or it would lock in the motion that springs make.
        if constexpr (pass == Pass::Relax) damp_friction(velocities);
        if (pass == Pass::Relax && HWY_UNLIKELY(head_.has_surfaces)) resist_rolling(velocities);
        if constexpr (pass == Pass::Relax || pass == Pass::Settle) solve_friction(velocities);
        velocities.write(problem_.velocity);
    }

    HWY_INLINE void store() {
        const Lanes per_substep = all(1 / problem_.substep);
        Lanes separations[4], forces[4];
        Lanes total = zero(), load = zero(), min_separation = all(far_separation);
        for (std::size_t i = 0; i < 4; ++i) {
            separations[i] = i < rows_.size() ? rows_[i].separation : all(far_separation);
            forces[i] = i < rows_.size() ? rows_[i].impulse * per_substep : zero();
            total += i < rows_.size() ? rows_[i].total : zero();
            load += forces[i];
            min_separation = hn::Min(min_separation, separations[i]);
        }
        const Manifolds manifolds = own_manifolds();
        const Lanes3 friction = (head_.u * head_.impulse_u + head_.v * head_.impulse_v) * per_substep;
        manifolds.write(offsetof(Manifold, separations),
                        {{separations[0], separations[1], separations[2]}, separations[3]});
        manifolds.write(offsetof(Manifold, forces), {{forces[0], forces[1], forces[2]}, forces[3]});
        manifolds.write(offsetof(Manifold, friction_force), {friction, head_.impulse_twist * per_substep});
        manifolds.write(offsetof(Manifold, impulse),
                        {{total, min_separation, load}, manifolds.read(offsetof(Manifold, impulse)).w});
    }

    /// Restitution aims for Newton's separation speed. Where several points share a bounce, Poisson's impulse caps
    /// each.
    HWY_INLINE void begin_bounce() {
        for (ContactRow& row : rows_) {
            const LaneMask bounces = hn::And(row.rebound > zero(), row.total > zero());
            // A separating point that the impact reverses makes its own impact afterward (Moreau, 1988).
            const Lanes to_close = hn::Neg(hn::Max(row.separation, zero())) * all(1 / problem_.substep);
            row.rebound = choose(bounces, row.rebound, hn::Min(row.rebound, to_close));
            const LaneMask yet_to_arrive = hn::And(row.separation > zero(), row.total <= zero());
            row.total = choose(hn::Or(bounces, yet_to_arrive), row.total * head_.restitution, all(1e30F));
            row.impulse = zero();
        }
        head_.impulse_u = head_.impulse_v = head_.impulse_twist = zero();
    }

    /// Friction is solved after the bounce, where it can only remove energy. Solving the two together can add energy.
    HWY_INLINE void end_bounce() {
        ContactVelocities velocities(head_, problem_.velocity, problem_.mobility);
        solve_friction(velocities);
        velocities.write(problem_.velocity);

        const Manifolds manifolds = own_manifolds();
        Quad results = manifolds.read(offsetof(Manifold, impulse));
        for (const ContactRow& row : rows_) results.xyz.x += row.impulse;
        manifolds.write(offsetof(Manifold, impulse), results);
    }

private:
    using Manifolds = LaneConstraints<Manifold>;

    static constexpr float far_separation = 1e6F;

    struct Frame {
        Lanes3x3 turn_a, turn_b;
        Lanes3 center_a, center_b;

        [[nodiscard]] HWY_INLINE Levers levers(const Lanes3& point, const Lanes3& axis) const {
            return {turn_a * cross(point - center_a, axis), turn_b * cross(point - center_b, axis)};
        }
    };

    [[nodiscard]] HWY_INLINE Manifolds own_manifolds() const {
        const Link<Manifold>* links = problem_.contacts.links + batch_.first_link;
        return {batch_.link_count, [links](std::size_t lane) { return links[lane].constraint; }};
    }

    /// Idle lanes get the fixed body on both sides.
    HWY_INLINE void choose_bodies() {
        const Index spare = problem_.body_count + static_cast<Index>(index_);
        const auto target = [&](Index body) { return problem_.mobility[body].movable != 0 ? body : spare; };
        head_.has_locks = head_.has_surfaces = false;
        for (std::size_t lane = 0; lane < lane_count; ++lane) {
            const Link<Manifold> link =
                lane < batch_.link_count ? problem_.contacts.links[batch_.first_link + lane] : Link<Manifold>{};
            head_.a.sources[lane] = link.a, head_.a.targets[lane] = target(link.a);
            head_.b.sources[lane] = link.b, head_.b.targets[lane] = target(link.b);
            head_.has_locks |= problem_.mobility[link.a].position_locks + problem_.mobility[link.b].position_locks > 0;
            head_.has_surfaces |= link.constraint != nullptr && link.constraint->special_surface;
        }
    }

    /// The speed along one row that a unit impulse along another gives, from turning alone.
    [[nodiscard]] HWY_INLINE Lanes response(const Levers& first, const Levers& second) const {
        return dot(first.a, second.a) * head_.a.movable + dot(first.b, second.b) * head_.b.movable;
    }

    /// The speed along one unit axis that a unit impulse along another gives, without turning. `cosine` is their dot
    /// product.
    [[nodiscard]] HWY_INLINE Lanes linear_response(const Lanes3& first, const Lanes3& second, float cosine) const {
        if (HWY_LIKELY(!head_.has_locks)) return (head_.a.inverse_mass + head_.b.inverse_mass) * all(cosine);
        const auto of = [&](const LaneBodies& side) HWY_ATTR {
            const Lanes free_part = dot(along_free_axes(first, side, problem_.mobility), second);
            return choose(position_locks_of(side, problem_.mobility) > zero(), free_part, all(cosine)) *
                   side.inverse_mass;
        };
        return of(head_.a) + of(head_.b);
    }

    /// A response below this, in a lane with locks, comes from rounding and not from a way to move.
    [[nodiscard]] HWY_INLINE Lanes negligible_response() const {
        const Lanes a = head_.a.inverse_mass, b = head_.b.inverse_mass, least = hn::Min(a, b);
        const LaneMask locked =
            position_locks_of(head_.a, problem_.mobility) + position_locks_of(head_.b, problem_.mobility) > zero();
        return choose(locked, choose(least > zero(), least, a + b) * all(1e-4F), zero());
    }

    /// 0 for a row along which locks let neither body move.
    [[nodiscard]] HWY_INLINE Lanes mass_for(Lanes response) const {
        const Lanes mass = inverse_or_zero(response);
        return HWY_LIKELY(!head_.has_locks) ? mass : choose(response > negligible_response(), mass, zero());
    }

    /// Returns the centre of friction: that of the last step's pressure, or else of the nearest points.
    HWY_INLINE Lanes3 prepare_rows(const Manifolds& manifolds, const Frame& frame, Lanes point_count) {
        const Quad separation_quad = manifolds.read(offsetof(Manifold, separations));
        const Quad force_quad = manifolds.read(offsetof(Manifold, forces));
        const Lanes separations[4] = {separation_quad.xyz.x, separation_quad.xyz.y, separation_quad.xyz.z,
                                      separation_quad.w};
        const Lanes forces[4] = {force_quad.xyz.x, force_quad.xyz.y, force_quad.xyz.z, force_quad.w};
        const Lanes3 totals = manifolds.read(offsetof(Manifold, impulse)).xyz;
        const Lanes min_separation = totals.y, load = totals.z;
        const Lanes inverse_mass = linear_response(head_.normal, head_.normal, 1);

        Lanes3 points[4], center{zero(), zero(), zero()};
        Lanes weights = zero();
        for (std::size_t i = 0; i < rows_.size(); ++i) {
            const LaneMask present = point_count > all(static_cast<float>(i));
            ContactRow& row = rows_[i];
            points[i] = manifolds.read(offsetof(Manifold, points) + i * sizeof(Vec3)).xyz;
            row.levers = frame.levers(points[i], head_.normal);
            row.mass = choose(present, mass_for(inverse_mass + response(row.levers, row.levers)), zero());
            row.start_separation = row.separation = choose(present, separations[i], all(far_separation));
            row.impulse = choose(row.mass > zero(), forces[i] * all(problem_.substep), zero());
            row.total = row.rebound = zero();

            const Lanes nearness = all(1e-3F) / (all(1e-3F) + (separations[i] - min_separation));
            const Lanes weight = choose(present, choose(load > all(1e-20F), forces[i], nearness * nearness), zero());
            center = center + points[i] * weight;
            weights += weight;
        }
        center = center * inverse_or_zero(weights);
        for (std::size_t i = 0; i < rows_.size(); ++i) {
            const Lanes3 arm = points[i] - center;
            rows_[i].arm = choose(point_count > all(1), hn::Sqrt(dot(arm, arm)), zero());
        }
        if (any(head_.restitution > zero())) measure_rebounds(ContactVelocities(head_, problem_.velocity), true);
        return center;
    }

    /// Sets each point's rebound from its latest approach speed before any impulse slowed it.
    HWY_INLINE void measure_rebounds(const ContactVelocities& velocities, bool at_start) {
        Lanes braked = zero();
        for (const ContactRow& row : rows_) braked += at_start ? zero() : row.total + row.impulse;
        for (ContactRow& row : rows_) {
            const Lanes approach = hn::Neg(velocities.linear(head_.normal) + velocities.angular(row.levers));
            const Lanes rebound =
                choose(hn::Abs(approach) >= all(problem_.bounce_threshold), approach * head_.restitution, zero());
            row.rebound = at_start ? rebound : choose(braked > zero(), row.rebound, hn::Max(rebound, row.rebound));
        }
    }

    HWY_INLINE void prepare_friction(const Manifolds& manifolds, const Frame& frame, const Lanes3& center) {
        // A basis around the normal, after Duff and others (2017).
        const Lanes3& n = head_.normal;
        const Lanes sign = choose(n.z < zero(), all(-1), all(1));
        const Lanes scale = all(-1) / (sign + n.z), mixed = n.x * n.y * scale;
        head_.u = {all(1) + sign * n.x * n.x * scale, sign * mixed, hn::Neg(sign * n.x)};
        head_.v = {mixed, sign + n.y * n.y * scale, hn::Neg(n.y)};
        head_.along_u = frame.levers(center, head_.u);
        head_.along_v = frame.levers(center, head_.v);
        head_.twist = {frame.turn_a * n, frame.turn_b * n};

        // Scaled by the trace, so that the products stay in a float's range for any mass.
        Lanes uu = linear_response(head_.u, head_.u, 1) + response(head_.along_u, head_.along_u);
        Lanes vv = linear_response(head_.v, head_.v, 1) + response(head_.along_v, head_.along_v);
        // Locks can leave only one way to slide, or none. This keeps the 2 x 2 response invertible.
        if (HWY_UNLIKELY(head_.has_locks)) uu += negligible_response(), vv += negligible_response();
        const Lanes unit = inverse_or_zero(uu + vv);
        const Lanes uv = (linear_response(head_.u, head_.v, 0) + response(head_.along_u, head_.along_v)) * unit;
        uu *= unit, vv *= unit;
        const Lanes inverse = inverse_or_zero(uu * vv - uv * uv) * unit;
        head_.mass_uu = vv * inverse, head_.mass_vv = uu * inverse, head_.mass_uv = hn::Neg(uv * inverse);
        head_.sliding_mass = unit * inverse_or_zero(hn::Max(uu, vv) + hn::Abs(uv));
        head_.twist_mass = inverse_or_zero(response(head_.twist, head_.twist));

        const Quad last = manifolds.read(offsetof(Manifold, friction_force));
        const Lanes substep = all(problem_.substep);
        head_.impulse_u = dot(last.xyz, head_.u) * substep;
        head_.impulse_v = dot(last.xyz, head_.v) * substep;
        head_.impulse_twist = last.w * substep;
    }

    /// Finds which body, if either, is a rotating support: the one whose centre is well to the side of the contact.
    HWY_INLINE void find_carrier(const Frame& frame, const Lanes3& center) {
        constexpr float min_spin = 0.02F;  // rad/s
        const auto offset = [&](const Lanes3& of_mass) HWY_ATTR {
            const Lanes3 aside = cross(center - of_mass, head_.normal);
            return dot(aside, aside);
        };
        const auto turns = [&](const LaneBodies& side, const Lanes3& lever) HWY_ATTR {
            const Lanes3 spin = gather(picked(problem_.velocity, side.sources, offsetof(Twist, angular))).xyz;
            return hn::Abs(dot(spin, lever)) > all(min_spin);
        };
        const Lanes a = offset(frame.center_a), b = offset(frame.center_b);
        head_.carrier = choose(hn::And(a > b * all(4), turns(head_.a, head_.twist.a)), all(1),
                               choose(hn::And(b > a * all(4), turns(head_.b, head_.twist.b)), all(-1), zero()));
        head_.half_u = head_.half_v = zero();
    }

    /// Moves the support's friction lever arms to where the rider was in the middle of this substep. With fixed arms
    /// the rider would leave along the tangent, and so creep off a turntable.
    HWY_INLINE void follow_rider(ContactVelocities& velocities) {
        const Lanes half = all(problem_.substep / 2) * head_.carrier;
        const Lanes half_u = velocities.linear(head_.u) * half, half_v = velocities.linear(head_.v) * half;
        const Lanes move_u = half_u + head_.half_u, move_v = half_v + head_.half_v;
        head_.half_u = half_u, head_.half_v = half_v;
        const Levers twist{head_.twist.a * hn::Max(head_.carrier, zero()),
                           head_.twist.b * hn::Max(hn::Neg(head_.carrier), zero())};
        head_.along_u = {head_.along_u.a - twist.a * move_v, head_.along_u.b - twist.b * move_v};
        head_.along_v = {head_.along_v.a + twist.a * move_u, head_.along_v.b + twist.b * move_u};
        velocities.turn(twist, head_.impulse_v * move_u - head_.impulse_u * move_v);
    }

    /// One iteration over the points leaves a face tilted toward the last point, which makes a tall stack lean and a
    /// flat landing spin. So the push pass always takes two, and a lane that is still changing quickly gets more.
    template <Pass pass>
    HWY_INLINE void solve_normals(ContactVelocities& velocities) {
        constexpr int max_sweeps = 5;
        constexpr float settled_speed = 0.02F;  // m/s
        const Lanes inverse_mass = linear_response(head_.normal, head_.normal, 1);
        const Lanes per_substep = all(1 / problem_.substep), linear = velocities.linear(head_.normal);
        Lanes added = zero();
        const LaneMask iterated = head_.iterated > zero();
        LaneMask lanes = iterated;
        for (int sweep = 0; sweep < max_sweeps; ++sweep) {
            Lanes change = zero();
            for (ContactRow& row : rows_) {
                const Lanes speed = linear + added * inverse_mass + velocities.angular(row.levers);
                const Lanes impulse =
                    choose(lanes, hn::Max(wanted_impulse<pass>(row, speed, per_substep), zero()), row.impulse);
                velocities.turn(row.levers, impulse - row.impulse);
                added += impulse - row.impulse;
                change += hn::Abs(impulse - row.impulse);
                row.impulse = impulse;
            }
            if (rows_.size() == 1) break;
            lanes = hn::And(iterated, rows_[1].mass > zero());
            if (pass != Pass::Push || sweep > 0) lanes = hn::And(lanes, change * inverse_mass > all(settled_speed));
            if (!any(lanes)) break;
        }
        velocities.push(head_.normal * added);
    }

    /// A point that is still apart may close its separation in one substep, and no more.
    template <Pass pass>
    [[nodiscard]] HWY_INLINE Lanes wanted_impulse(const ContactRow& row, Lanes speed, Lanes per_substep) const {
        if constexpr (pass == Pass::Bounce) return hn::Min(row.impulse + row.mass * (row.rebound - speed), row.total);
        const Lanes rigid = row.impulse - row.mass * (speed + hn::Max(row.separation, zero()) * per_substep);
        if constexpr (pass == Pass::Settle) return rigid;
        // Relaxing must not brake a point that does not touch yet: the step may end first, and the point may miss.
        if constexpr (pass == Pass::Relax)
            return choose(hn::And(row.separation > zero(), row.impulse <= zero()), zero(), rigid);

        const Softness& soft = problem_.softness;
        const Lanes bias = hn::Max(row.separation * all(soft.bias_rate), all(-max_push_speed));
        const Lanes springy =
            row.impulse * all(1 - soft.impulse_scale) - row.mass * all(soft.mass_scale) * (speed + bias);
        return choose(row.separation > zero(), rigid, springy);
    }

    /// Friction is iterated even where the normal impulses are exact. Undamped, it would store a hard impact.
    HWY_INLINE void damp_friction(ContactVelocities& velocities) {
        if (!any(head_.iterated == zero())) return;
        const Lanes share = (head_.iterated - all(1)) * all(0.03F);
        const Lanes u = head_.impulse_u * share, v = head_.impulse_v * share;
        velocities.rub(u, v);
        head_.impulse_u += u, head_.impulse_v += v;
    }

    /// The levers of a torque about an axis.
    [[nodiscard]] HWY_INLINE Levers levers_about(const Lanes3& axis) const {
        LaneBodies a = head_.a, b = head_.b;
        return {a.load_mobility(problem_) * axis, b.load_mobility(problem_) * axis};
    }

    HWY_INLINE void warm_start_rolling(ContactVelocities& velocities) const {
        const Lanes3 torque = own_manifolds().read(offsetof(Manifold, rolling_torque)).xyz;
        for (const Lanes3& axis : {head_.u, head_.v})
            velocities.turn(levers_about(axis), dot(torque, axis) * all(problem_.substep));
    }

    /// Friction against turning about the two tangents. Its running sum stays in the manifold.
    HWY_INLINE void resist_rolling(ContactVelocities& velocities) const {
        const Manifolds manifolds = own_manifolds();
        const Levers about_u = levers_about(head_.u), about_v = levers_about(head_.v);
        const Lanes mass = inverse_or_zero(hn::Max(response(about_u, about_u), response(about_v, about_v)) +
                                           hn::Abs(response(about_u, about_v)));
        Lanes most = zero();
        for (const ContactRow& row : rows_) most += row.impulse;
        most *= manifolds.read(offsetof(Manifold, belt_velocity)).w;

        const Lanes3 last = manifolds.read(offsetof(Manifold, rolling_torque)).xyz * all(problem_.substep);
        const Lanes last_u = dot(last, head_.u), last_v = dot(last, head_.v);
        Lanes u = last_u - mass * velocities.angular(about_u), v = last_v - mass * velocities.angular(about_v);
        const Lanes size = hn::Sqrt(u * u + v * v), shrink = choose(size > most, most / size, all(1));
        u *= shrink, v *= shrink;
        velocities.turn(about_u, u - last_u);
        velocities.turn(about_v, v - last_v);
        manifolds.write(offsetof(Manifold, rolling_torque),
                        {(head_.u * u + head_.v * v) * all(1 / problem_.substep), zero()});
    }

    HWY_INLINE void solve_friction(ContactVelocities& velocities) {
        Lanes grip = zero(), twist_grip = zero();
        for (const ContactRow& row : rows_) grip += row.impulse, twist_grip += row.impulse * row.arm;
        twist_grip *= head_.friction;
        Lanes belt_u = zero(), belt_v = zero();
        if (HWY_UNLIKELY(head_.has_surfaces)) {
            const Quad surface = own_manifolds().read(offsetof(Manifold, belt_velocity));
            belt_u = dot(surface.xyz, head_.u), belt_v = dot(surface.xyz, head_.v);
            // Rolling resistance also slows a spin about the normal, or a ball would never stop turning.
            twist_grip += grip * surface.w;
        }
        grip *= head_.friction;

        if (rows_.size() > 1 || head_.has_surfaces) {
            const Lanes wanted = head_.impulse_twist - head_.twist_mass * velocities.angular(head_.twist);
            const Lanes twist = hn::Min(hn::Max(wanted, hn::Neg(twist_grip)), twist_grip);
            velocities.turn(head_.twist, twist - head_.impulse_twist);
            head_.impulse_twist = twist;
        }

        const Lanes slip_u = velocities.linear(head_.u) + velocities.angular(head_.along_u) + belt_u;
        const Lanes slip_v = velocities.linear(head_.v) + velocities.angular(head_.along_v) + belt_v;
        const Lanes stick_u = head_.impulse_u - (head_.mass_uu * slip_u + head_.mass_uv * slip_v);
        const Lanes stick_v = head_.impulse_v - (head_.mass_uv * slip_u + head_.mass_vv * slip_v);
        // With the same effective mass in all directions, sliding friction converges to exactly oppose the slip.
        const Lanes slide_u = head_.impulse_u - head_.sliding_mass * slip_u;
        const Lanes slide_v = head_.impulse_v - head_.sliding_mass * slip_v;
        const Lanes size = hn::Sqrt(slide_u * slide_u + slide_v * slide_v);
        const Lanes shrink = choose(size > grip, grip / size, all(1));

        const LaneMask sticks = stick_u * stick_u + stick_v * stick_v < grip * grip;
        const Lanes u = choose(sticks, stick_u, slide_u * shrink), v = choose(sticks, stick_v, slide_v * shrink);
        velocities.rub(u - head_.impulse_u, v - head_.impulse_v);
        head_.impulse_u = u, head_.impulse_v = v;
    }

    const Problem& problem_;
    std::size_t index_;
    const Batch& batch_;
    ContactHead& head_;
    std::span<ContactRow> rows_;
};

}  // namespace tumble::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
