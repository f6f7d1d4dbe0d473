#include "server/physics/collide/cylinder_separation.hpp"

namespace tumble::physics {
namespace {

/// An axis that was tried, with a lower bound on the separation along it.
struct Attempt {
    CoreDistance found{.distance = -far_away};
    bool exact = false;  ///< No other axis is better.
    float place = 0;     ///< For the side: where the other core is nearest the axis, from -1 to 1.

    [[nodiscard]] Attempt reversed() const {
        return {{found.distance, -found.normal, found.on_a + found.normal * found.distance}, exact, place};
    }
};

Vec3 without(Vec3 v, Vec3 axis) { return v - axis * dot(v, axis); }

/// Exact if the other core's nearest point is over the cap, or is sunk in it by less than its distance from the rim.
Attempt across_cap(const Convex& cylinder, const Convex& other) {
    const Vec3 normal = dot(cylinder.axes.y, other.center - cylinder.center) < 0 ? -cylinder.axes.y : cylinder.axes.y;
    const Vec3 nearest = other.support(-normal), offset = nearest - cylinder.center;
    const float height = dot(offset, normal) - cylinder.half_size.y,
                room = cylinder.half_size.x + std::min(height, 0.0F);
    return {{height, normal, nearest - normal * height},
            room > 0 && height > -cylinder.half_size.y && length_squared(without(offset, normal)) <= room * room};
}

/// Likewise for the face of a box that the cylinder is farthest from. The normal is from the box.
Attempt across_face(const Convex& box, const Convex& cylinder) {
    const Vec3 center = transpose_times(box.axes, cylinder.center - box.center);
    const Vec3 along = abs(transpose_times(box.axes, cylinder.axes.y));
    const auto extent = [&](float cosine) {
        return cylinder.half_size.y * cosine + cylinder.half_size.x * std::sqrt(std::max(1 - cosine * cosine, 0.0F));
    };
    const int axis =
        largest_axis(abs(center) - box.half_size - Vec3{extent(along.x), extent(along.y), extent(along.z)});
    const Vec3 normal = center[axis] < 0 ? -box.axes[axis] : box.axes[axis], nearest = cylinder.support(-normal);
    const float height = dot(nearest - box.center, normal) - box.half_size[axis];
    const Vec3 inside = box.half_size - abs(transpose_times(box.axes, nearest - box.center));
    const float room = std::min(inside[(axis + 1) % 3], inside[(axis + 2) % 3]);
    return {{height, normal, nearest - normal * height},
            room >= std::max(-height, 0.0F) && height > -box.half_size[axis]};
}

/// From the distance between a cylinder's axis and another core. That is exact for the capsule around the cylinder,
/// and so for the cylinder too if the nearest point is not at an end.
Attempt across_side(const Convex& cylinder, const Convex& other, float least, float max_distance) {
    const float radius = cylinder.half_size.x;
    float distance = 0, place = 0;
    Vec3 normal;
    if (other.core == Convex::Core::Cylinder) {
        const Vec3 half = transpose_times(other.axes, cylinder.half_segment());
        const auto [fraction, offset] =
            nearest_to_cylinder(widen(transpose_times(other.axes, cylinder.center - other.center) - half),
                                widen(half * 2), other.half_size.x, other.half_size.y);
        distance = length(narrow(offset)), place = static_cast<float>(2 * fraction - 1);
        if (distance < least) return {};
        normal = other.axes * narrow(offset) * (-1 / distance);
    } else {
        Convex axis = cylinder;
        axis.core = Convex::Core::Segment;
        const auto cores = core_distance(axis, other, {}, other.center - axis.center, max_distance + radius);
        if (!cores || cores->distance < least) return {};
        distance = cores->distance, normal = cores->normal;
        place = dot(cores->on_a - axis.center, axis.axes.y) / axis.half_size.y;
    }
    const float separation = distance - radius, from_end = (1 - std::abs(place)) * cylinder.half_size.y;
    const Vec3 on_side = cylinder.center + cylinder.half_segment() * place + normal * radius;
    return {{separation, normal, on_side}, from_end > std::max(-separation, 0.01F * least), place};
}

/// The circle around a cap, and a point on it.
struct Rim {
    Rim(const Convex& cylinder, float end)
        : outward(cylinder.axes.y * end),
          center(cylinder.center + outward * cylinder.half_size.y),
          radius(cylinder.half_size.x) {}

    [[nodiscard]] Vec3 point() const { return center + spoke * radius; }
    [[nodiscard]] Vec3 tangent() const { return cross(outward, spoke); }
    /// Half the length of the chord at this distance from the centre, or 0.
    [[nodiscard]] float half_chord(float distance) const {
        return std::sqrt(std::max(radius * radius - distance * distance, 0.0F));
    }

    Vec3 outward, center;
    float radius;
    Vec3 spoke;
};

/// Two rims that touch do so on the line where their planes meet. If the planes are nearly parallel, they touch where
/// the circles cross when seen along their axes.
void guess_nearest(Rim& a, Rim& b) {
    const Vec3 offset = b.center - a.center, line = cross(a.outward, b.outward);
    if (const float sine = length(line); sine > 0.2F) {
        const Vec3 along = line * std::copysign(1 / sine, dot(line, offset));
        const auto aim = [&](Rim& own, const Rim& other, Vec3 toward) {
            const Vec3 across = cross(along, own.outward);
            const float distance = dot(other.center - own.center, other.outward) / dot(across, other.outward);
            own.spoke = normalized(across * distance + toward * own.half_chord(distance), across);
        };
        aim(a, b, along), aim(b, a, -along);
        return;
    }
    const Vec3 level = without(offset, a.outward);
    const float apart = std::max(length(level), 1e-9F);
    const Vec3 toward = level / apart, aside = cross(a.outward, toward);
    const float distance = (apart * apart + a.radius * a.radius - b.radius * b.radius) / (2 * apart);
    a.spoke =
        normalized(toward * distance - aside * std::copysign(a.half_chord(distance), dot(aside, b.outward)), toward);
    b.spoke = normalized(without(a.point() - b.center, b.outward), -toward);
}

/// Newton's method on the squared distance between a point of each rim.
std::optional<CoreDistance> rim_distance(Rim a, Rim b, float least) {
    constexpr int max_steps = 8;
    constexpr float max_turn = 0.5F, settled_turn = 2e-3F;  // Radians.
    guess_nearest(a, b);
    for (int step = 0;; ++step) {
        const Vec3 between = b.point() - a.point(), along_a = a.tangent(), along_b = b.tangent();
        const float pull_a = dot(between, along_a), pull_b = -dot(between, along_b), cosine = dot(along_a, along_b);
        const float bend_a = 1 + dot(between, a.spoke) / a.radius, bend_b = 1 - dot(between, b.spoke) / b.radius;
        const float determinant = bend_a * bend_b - cosine * cosine;
        if (step == max_steps || determinant < 1e-3F || bend_a <= 0) return std::nullopt;
        const float turn_a = (bend_b * pull_a + cosine * pull_b) / (determinant * a.radius);
        const float turn_b = (bend_a * pull_b + cosine * pull_a) / (determinant * b.radius);
        const float most = std::max(std::abs(turn_a), std::abs(turn_b)), share = max_turn / std::max(most, max_turn);
        a.spoke = normalized(a.spoke + along_a * (turn_a * share)),
        b.spoke = normalized(b.spoke + along_b * (turn_b * share));
        if (most < settled_turn) break;
    }
    const Vec3 between = b.point() - a.point();
    Vec3 normal = cross(a.tangent(), b.tangent());
    if (length_squared(normal) < 0.01F) {
        if (length_squared(between) < least * least) return std::nullopt;
        normal = between;
    }
    normal = normalized(dot(normal, a.spoke + a.outward - b.spoke - b.outward) < 0 ? -normal : normal);
    // Each point must be its cylinder's farthest along the normal.
    if (std::min({dot(normal, a.spoke), dot(normal, a.outward), -dot(normal, b.spoke), -dot(normal, b.outward)}) <
        -1e-5F)
        return std::nullopt;
    return CoreDistance{dot(between, normal), normal, a.point()};
}

/// For a sphere or a capsule whose core is outside the cylinder.
std::optional<CoreDistance> round_distance(const Convex& cylinder, const Convex& round, float least) {
    const Vec3 center = transpose_times(cylinder.axes, round.center - cylinder.center), size = cylinder.half_size;
    Vec3 nearest = center, offset;
    if (round.core == Convex::Core::Point || round.half_size.y < 0.01F * least) {
        const Vec3 radial{center.x, 0, center.z};
        offset = radial - limit_length(radial, size.x) + Vec3{0, center.y - std::clamp(center.y, -size.y, size.y), 0};
    } else {
        const Vec3 half = transpose_times(cylinder.axes, round.half_segment());
        const EdgePlace place = nearest_to_cylinder(widen(center - half), widen(half * 2), size.x, size.y);
        nearest += half * static_cast<float>(2 * place.fraction - 1), offset = narrow(place.offset);
    }
    const float distance = length(offset);
    if (distance < least) return std::nullopt;
    return CoreDistance{distance, cylinder.axes * (offset / distance),
                        cylinder.center + cylinder.axes * (nearest - offset)};
}

}  // namespace

// Beside the cylinder, it is the point nearest the axis. Past an end, the squared distance is convex along the edge,
// and a bracketed Newton's method finds its minimum.
EdgePlace nearest_to_cylinder(DVec3 start, DVec3 edge, double radius, double half_height) {
    constexpr int max_steps = 12;
    const double across_squared = edge.x * edge.x + edge.z * edge.z, whole_squared = length_squared(edge);
    const double first = across_squared > 1e-12 * whole_squared
                             ? -(start.x * edge.x + start.z * edge.z) / across_squared
                             : -start.y / edge.y;
    double low = -1, high = 2, t = std::clamp(first, 0.0, 1.0);
    if (radius == 0) {
        const double height = start.y + edge.y * t;
        if (std::abs(height) > half_height)
            t = std::clamp((std::copysign(half_height, height) * edge.y - dot(start, edge)) / whole_squared, 0.0, 1.0);
        const DVec3 point = start + edge * t;
        return {t, {point.x, point.y - std::clamp(point.y, -half_height, half_height), point.z}};
    }
    for (int step = 0;; ++step) {
        const DVec3 point = start + edge * t;
        const double from_axis = std::sqrt(point.x * point.x + point.z * point.z);
        const double outside = from_axis > radius ? 1 - radius / from_axis : 0;
        const DVec3 offset{point.x * outside, point.y - std::clamp(point.y, -half_height, half_height),
                           point.z * outside};
        const double slope = dot(offset, edge);
        const bool level = slope * slope <= 1e-10 * length_squared(offset) * whole_squared;
        if (level || (t == 0 && slope > 0) || (t == 1 && slope < 0) || step == max_steps) return {t, offset};

        double curvature = offset.y != 0 ? edge.y * edge.y : 0;
        if (outside > 0) {
            const double outward = (point.x * edge.x + point.z * edge.z) / from_axis;
            curvature += outside * across_squared + (1 - outside) * outward * outward;
        }
        (slope > 0 ? high : low) = t;
        const double next = std::clamp(t - slope / curvature, 0.0, 1.0);
        t = next > low && next < high ? next : (std::max(low, 0.0) + std::min(high, 1.0)) / 2;
    }
}

[[gnu::flatten]] std::optional<CoreDistance> cylinder_distance(const Convex& cylinder, const Convex& other, float least,
                                                               float max_distance) {
    count_work(150);
    if (other.is_round()) return round_distance(cylinder, other, least);
    Attempt last;
    float best = -far_away;
    const auto settles = [&](const Attempt& attempt) {
        last = attempt, best = std::max(best, attempt.found.distance);
        return attempt.exact || attempt.found.distance > max_distance;
    };
    const bool both_round = other.core == Convex::Core::Cylinder;
    if (other.core == Convex::Core::Box && settles(across_face(other, cylinder).reversed())) return last.found;
    if (settles(across_cap(cylinder, other))) return last.found;
    if (both_round && settles(across_cap(other, cylinder).reversed())) return last.found;
    if (settles(across_side(cylinder, other, least, max_distance))) return last.found;
    if (!both_round) return std::nullopt;
    const float end = last.place;
    if (settles(across_side(other, cylinder, least, max_distance).reversed())) return last.found;
    if (end == 0 || last.place == 0) return std::nullopt;

    const auto rims =
        rim_distance({cylinder, std::copysign(1.0F, end)}, {other, std::copysign(1.0F, last.place)}, least);
    if (!rims) return std::nullopt;
    const float at_least = dot(other.support(-rims->normal) - cylinder.support(rims->normal), rims->normal);
    const float shallow = 0.1F * std::min(min_component(cylinder.half_size), min_component(other.half_size));
    if (at_least < std::max({rims->distance - 0.01F * least, best - 0.01F * least, -shallow})) return std::nullopt;
    return CoreDistance{at_least, rims->normal, rims->on_a};
}

}  // namespace tumble::physics
