#include "server/physics/dynamics/inertia.hpp"

#include <tuple>

#include "server/physics/math/functions.hpp"

namespace tumble::physics {
namespace {

Quat principal_frame(const Body& body, const Shape& shape) {
    return body.anisotropic ? body.rotation * shape.principal_axes : Quat{};
}

/// The principal axes, ordered so that the middle moment is about Y.
InertiaFrame inertia_frame_of(const Body& body, const Shape& shape) {
    const Vec3 a = body.sqrt_inverse_inertia;
    if (!body.anisotropic) return {.sqrt_inverse_inertia = a};
    const Quat frame = principal_frame(body, shape);
    const auto is_between = [](float low, float middle, float high) { return (middle - low) * (high - middle) >= 0; };
    if (is_between(a.x, a.y, a.z)) return {frame, a};
    if (is_between(a.y, a.z, a.x)) return {frame * Quat{0.5F, 0.5F, 0.5F, 0.5F}, {a.y, a.z, a.x}};
    return {frame * Quat{-0.5F, -0.5F, -0.5F, 0.5F}, {a.z, a.x, a.y}};
}

Vec3 reciprocal(Vec3 v) { return {v.x > 0 ? 1 / v.x : 0, v.y > 0 ? 1 / v.y : 0, v.z > 0 ? 1 / v.z : 0}; }

struct FreeTurn {
    Quat wobble;  ///< The rotation of the principal frame, in its own axes.
    Vec3 steady;  ///< The rotation vector about the momentum, applied after `wobble`.
    Vec3 spin;    ///< The final spin, in the principal frame.
};

/// Follows the rotation (`w`, `own`, `next`, `last`) with one about the axis of `own`, and turns the other two
/// components of the momentum back by as much.
[[gnu::always_inline]] inline void turn_about_axis(float angle, float& w, float& own, float& next, float& last,
                                                   float& next_momentum, float& last_momentum) {
    const float square = angle * angle;
    Quat half{angle * (0.5F - square * (1.0F / 48 - square * (1.0F / 3840))), 0, 0,
              1 - square * (1.0F / 8 - square * (1.0F / 384 - square * (1.0F / 46080)))};
    if (square > 0.25F) half = rotation_by({angle, 0, 0});
    const float s = half.x, c = half.w, sine = 2 * s * c, versine = 2 * s * s;
    std::tie(own, w) = std::pair(own * c + w * s, w * c - own * s);
    std::tie(next, last) = std::pair(next * c + last * s, last * c - next * s);
    std::tie(next_momentum, last_momentum) =
        std::pair(next_momentum + (last_momentum * sine - next_momentum * versine),
                  last_momentum - (next_momentum * sine + last_momentum * versine));
}

/// Euler's equations by splitting the energy into parts that are each a plain rotation (Touma and Wisdom, 1994).
/// Momentum is kept exactly, the energy does not drift, and a body with two equal moments has no error at all.
FreeTurn turn_without_torque(const Shape& shape, Vec3 spin, float duration) {
    const Tumbling& rates = shape.tumbling;
    Vec3 momentum = scale(spin, shape.moments);
    Quat turn;
    if (rates.coupling == 0) {
        turn = rotation_by(scale(rates.lightest + rates.heaviest, momentum) * duration);
        momentum = unrotate(turn, momentum);
    } else {
        constexpr float angle_per_part = 0.1F, max_parts = 32;
        const float angle = rates.coupling * length(momentum) * duration;
        const int parts = 1 + static_cast<int>(std::min(angle / angle_per_part, max_parts));
        const Vec3 rate = (rates.lightest + rates.heaviest) * (duration / static_cast<float>(parts));
        // The axes are renamed in cyclic order, so that the middle moment is about Y.
        const int y = 3 - largest_axis(abs(rates.lightest)) - largest_axis(abs(rates.heaviest));
        const int z = (y + 1) % 3, x = (y + 2) % 3;
        Vec3 p{momentum[x], momentum[y], momentum[z]}, q;
        float w = 1;
        for (int part = 0; part <= parts; ++part) {
            turn_about_axis(rate[x] * p.x * (part == 0 || part == parts ? 0.5F : 1), w, q.x, q.y, q.z, p.y, p.z);
            if (part < parts) turn_about_axis(rate[z] * p.z, w, q.z, q.x, q.y, p.x, p.y);
        }
        Vec3 axis;
        momentum[x] = p.x, momentum[y] = p.y, momentum[z] = p.z, axis[x] = q.x, axis[y] = q.y, axis[z] = q.z;
        turn = {axis.x, axis.y, axis.z, w};
    }
    return {turn, momentum * (rates.steady * duration), scale(momentum, rates.inverse_moments)};
}

}  // namespace

void set_inertia(Body& body, const Shape& shape, bool flat) {
    body.sqrt_inverse_inertia = {};
    body.anisotropic = false;
    if (!body.is_dynamic() || shape.never_turns) return;
    const auto sqrt_inverse_inertia = [&](float moment) { return 1 / std::sqrt(moment * body.mass); };
    if (flat || body.rotation_locks != 0) {
        for (int axis = 0; axis < 3; ++axis) {
            const Vec3 along = unrotate(body.rotation * shape.principal_axes, diagonal(splat(1))[axis]);
            body.sqrt_inverse_inertia[axis] = sqrt_inverse_inertia(dot(scale(along, along), shape.moments));
        }
        constexpr unsigned x_and_y = 3;
        body.sqrt_inverse_inertia = without_axes(body.sqrt_inverse_inertia, body.rotation_locks | (flat ? x_and_y : 0));
    } else if (max_component(shape.moments) < 1.00001F * min_component(shape.moments)) {
        body.sqrt_inverse_inertia = splat(sqrt_inverse_inertia(shape.moments.x));
    } else {
        body.sqrt_inverse_inertia = {sqrt_inverse_inertia(shape.moments.x), sqrt_inverse_inertia(shape.moments.y),
                                     sqrt_inverse_inertia(shape.moments.z)};
        body.anisotropic = true;
    }
}

Vec3 spin_from(const Body& body, const Shape& shape, Vec3 angular_impulse) {
    const Quat frame = principal_frame(body, shape);
    return rotate(frame,
                  scale(scale(unrotate(frame, angular_impulse), body.sqrt_inverse_inertia), body.sqrt_inverse_inertia));
}

void turn_freely(Body& body, const Shape& shape, float duration) {
    if (!body.anisotropic || body.spin == Vec3{}) {
        body.rotation = turned(body.rotation, body.spin * duration);
        return;
    }
    const Quat frame = principal_frame(body, shape);
    const FreeTurn free = turn_without_torque(shape, unrotate(frame, body.spin), duration);
    body.rotation = normalized(frame * (free.wobble * rotation_by(free.steady)) * inverse(shape.principal_axes));
    body.spin = rotate(principal_frame(body, shape), free.spin);
}

float wobble_of(const Body& body, const Shape& shape) {
    const Vec3 spin = unrotate(principal_frame(body, shape), body.spin);
    return length(scale(cross(scale(spin, shape.moments), spin), shape.tumbling.inverse_moments));
}

Vec3 blend_spins(const Shape& shape, Vec3 first, Vec3 last, float fraction) {
    const auto energy = [&](Vec3 spin) {
        const Vec3 principal = unrotate(shape.principal_axes, spin);
        return dot(scale(principal, principal), shape.moments);
    };
    const Vec3 blend = first + (last - first) * fraction;
    const float wanted = energy(first) + (energy(last) - energy(first)) * fraction, own = energy(blend);
    return own > 0.25F * wanted ? blend * std::sqrt(wanted / own) : blend;
}

void turn_to(Body& body, const Shape& shape, Quat rotation, float duration) {
    if (body.anisotropic) {
        const Vec3 own_spin = unrotate(principal_frame(body, shape), body.spin);
        body.spin = rotate(rotation * shape.principal_axes, turn_without_torque(shape, own_spin, duration).spin);
    }
    body.rotation = rotation;
}

SolverBody to_solver(const Body& body, const Shape& shape, std::optional<Vec3> acceleration) {
    if (!body.is_dynamic()) return {.velocity = {.linear = narrow(body.velocity), .angular = body.spin}};
    const InertiaFrame inertia_frame = inertia_frame_of(body, shape);
    const Mat3 axes = to_matrix(inertia_frame.frame);
    const Vec3 a = inertia_frame.sqrt_inverse_inertia;
    const Mat3 s = body.anisotropic ? Mat3{axes.x * a.x, axes.y * a.y, axes.z * a.z} * transpose(axes) : diagonal(a);
    return {{.x = s.x,
             .inverse_mass = 1 / body.mass,
             .y = s.y,
             .movable = 1,
             .z = s.z,
             .position_locks = static_cast<float>(body.position_locks)},
            {.linear = narrow(body.velocity), .angular = axes * scale(transpose_times(axes, body.spin), reciprocal(a))},
            acceleration ? Twist{.linear = *acceleration, .angular = s * body.torque} : Twist{},
            inertia_frame};
}

void turn_with(Body& body, const Shape& shape, const InertiaFrame& inertia_frame, Vec3 angular) {
    body.spin = {};
    if (inertia_frame.frame == Quat{0, 0, 0, 0} || shape.never_turns) return;
    body.spin =
        rotate(inertia_frame.frame, scale(unrotate(inertia_frame.frame, angular), inertia_frame.sqrt_inverse_inertia));
    body.rotation = normalized(inertia_frame.frame * inverse(inertia_frame_of(body, shape).frame) * body.rotation);
}

}  // namespace tumble::physics
