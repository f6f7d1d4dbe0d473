#include "server/physics/math/functions.hpp"

#include <numbers>

namespace tumble::physics {
namespace {

constexpr double half_pi = std::numbers::pi / 2;

/// Taylor series in the square of an angle of at most pi / 4.
double sine_over_angle(double square) {
    double sum = 1;
    for (const double factor : {1.0 / 156, 1.0 / 110, 1.0 / 72, 1.0 / 42, 1.0 / 20, 1.0 / 6}) {
        sum = 1 - square * factor * sum;
    }
    return sum;
}

double cosine_from_square(double square) {
    double sum = 1;
    for (const double factor : {1.0 / 132, 1.0 / 90, 1.0 / 56, 1.0 / 30, 1.0 / 12, 1.0 / 2}) {
        sum = 1 - square * factor * sum;
    }
    return sum;
}

/// For a slope in [0, 1].
double arc_tangent_of(double slope) {
    // Halving the angle twice brings the slope under 0.2, where the series is short.
    for (int halving = 0; halving < 2; ++halving) slope /= 1 + std::sqrt(1 + slope * slope);
    double sum = 0;
    for (const double factor : {1.0 / 15, 1.0 / 13, 1.0 / 11, 1.0 / 9, 1.0 / 7, 1.0 / 5, 1.0 / 3, 1.0}) {
        sum = factor - slope * slope * sum;
    }
    return 4 * slope * sum;
}

}  // namespace

SineCosine sine_cosine(double angle) {
    const double quarters = std::floor(angle / half_pi + 0.5);
    const double rest = angle - quarters * half_pi;
    const double sine = rest * sine_over_angle(rest * rest);
    const double cosine = cosine_from_square(rest * rest);
    switch (static_cast<long long>(quarters) & 3) {
        case 0: return {sine, cosine};
        case 1: return {cosine, -sine};
        case 2: return {-sine, -cosine};
        default: return {-cosine, sine};
    }
}

double arc_tangent(double y, double x) {
    const double rise = std::abs(y), run = std::abs(x);
    if (rise == 0 && run == 0) return 0;
    double angle = rise <= run ? arc_tangent_of(rise / run) : half_pi - arc_tangent_of(run / rise);
    if (x < 0) angle = std::numbers::pi - angle;
    return y < 0 ? -angle : angle;
}

double exponential(double x) {
    if (x < -700) return 0;
    const double doublings = std::floor(x * std::numbers::log2e + 0.5);
    const double rest = x - doublings * std::numbers::ln2;
    double sum = 1;
    for (int term = 11; term > 0; --term) sum = 1 + rest / term * sum;
    return std::ldexp(sum, static_cast<int>(doublings));
}

Quat rotation_by(Vec3 turn) {
    // Most rotations in a step are small, and three Taylor terms then give a float's full precision.
    if (const float square = length_squared(turn); square < 0.1F) {
        const Vec3 axis = turn * (0.5F - square * (1.0F / 48 - square * (1.0F / 3840)));
        return {axis.x, axis.y, axis.z, 1 - square * (1.0F / 8 - square * (1.0F / 384))};
    }
    const double half_squared = length_squared(widen(turn)) / 4;
    double scale = 0, cosine = 0;
    if (half_squared < 0.6) {
        scale = sine_over_angle(half_squared) / 2;
        cosine = cosine_from_square(half_squared);
    } else {
        const double half = std::sqrt(half_squared);
        const SineCosine of_half = sine_cosine(half);
        scale = of_half.sine / (2 * half);
        cosine = of_half.cosine;
    }
    const Vec3 axis = narrow(widen(turn) * scale);
    return {axis.x, axis.y, axis.z, static_cast<float>(cosine)};
}

Vec3 turn_of(Quat rotation) {
    const Vec3 axis = rotation.w < 0 ? -rotation.axis() : rotation.axis();
    const float sine = length(axis);
    if (sine < 1e-4F) return axis * 2;
    return axis * static_cast<float>(2 * arc_tangent(sine, std::abs(rotation.w)) / sine);
}

Quat rotation_between(Vec3 from, Vec3 to) {
    const Vec3 halfway = normalized(from + to, perpendicular(from));
    const Vec3 axis = cross(from, halfway);
    return normalized(Quat{axis.x, axis.y, axis.z, dot(from, halfway)});
}

// Jacobi's method: each rotation zeroes the largest off-diagonal entry.
Eigensystem diagonalize(const Mat3& symmetric) {
    Quat rotation;
    Mat3 m = symmetric;
    for (int sweep = 0; sweep < 24; ++sweep) {
        const Vec3 off_diagonal{m.y.z, m.z.x, m.x.y};
        const int axis = largest_axis(abs(off_diagonal));
        if (std::abs(off_diagonal[axis]) <= 1e-7F * (m.x.x + m.y.y + m.z.z)) break;
        const int i = (axis + 1) % 3, j = (axis + 2) % 3;
        const float spread = m[i][i] - m[j][j];
        Vec3 turn;
        turn[axis] =
            static_cast<float>(arc_tangent((spread < 0 ? -2.0 : 2.0) * off_diagonal[axis], std::abs(spread)) / 2);
        rotation = normalized(rotation * rotation_by(turn));
        const Mat3 axes = to_matrix(rotation);
        m = transpose(axes) * symmetric * axes;
    }
    return {{m.x.x, m.y.y, m.z.z}, rotation};
}

}  // namespace tumble::physics
