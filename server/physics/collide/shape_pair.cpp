#include "server/physics/collide/shape_pair.hpp"

#include <algorithm>

#include "server/physics/collide/piece_pairs.hpp"

namespace tumble::physics {
namespace {

bool is_under_field(const PlacedShape& field, Vec3 point) {
    const std::optional<Surface>& surface = field.shape().surface;
    if (!surface || !surface->is_height_field()) return false;
    const DVec3 at = field.to_local(point);
    return at.y < surface->height_at(at.x, at.z).value_or(at.y);
}

/// Whether two pieces may have to pass through each other while their shapes depenetrate: they are already close, or a
/// triangle lies between a child and its compound's centre of mass.
bool blocks_depenetration(const ShapePair& pair, const Convex& a, const Convex& b, const Separation& separation) {
    if (pair.a.shape().is_convex() && pair.b.shape().is_convex()) return false;
    const bool near = separation.distance < pair.tolerances.margin;
    const std::optional<Vec3> face = face_normal(a, b);
    if (!face) return near;
    const Vec3 apart = a.core == Convex::Core::Triangle ? pair.b.center() - a.center : b.center - pair.a.center();
    return dot(*face, apart) < 0 || (near && dot(*face, separation.normal) < 0.99F);
}

}  // namespace

Sweep ShapePair::sweep() const {
    const auto turning = [&](const PlacedShape& placed, const Trajectory& path) {
        if (path.spin == Vec3{}) return 0.0F;
        const Shape& shape = placed.shape();
        const float any_way = std::min(length(path.spin) * duration, 2.0F) * shape.turn_radius;
        // For a shape that is neither round nor slender, the bound for the actual spin axis is hardly tighter.
        if (any_way < tolerances.margin / 2 ||
            (!shape.rolls && !shape.surface && shape.turn_radius < 3 * shape.inner_radius))
            return any_way;
        return std::min(shape.outline_speed(transpose_times(placed.axes(), path.spin)) * duration, any_way);
    };
    const float bend = length(path_a.acceleration - path_b.acceleration) * duration * duration / 8;
    return {path_a.move_by(duration) - path_b.move_by(duration), turning(a, path_a) + turning(b, path_b) + bend};
}

float ShapePair::graze() const {
    float sunk = 0;
    for (const SupportPlane& plane : support_planes) sunk = std::max(sunk, -plane.separation);
    return tolerances.graze + sunk;
}

std::optional<float> first_impact(const ShapePair& pair, float resting_graze, float flying_graze) {
    const float min_graze = pair.graze();
    const float thinnest = pair.thinnest();
    std::optional<float> first, first_in_way;
    bool sunk = false;
    PieceSearch search(pair);
    const auto sweep_pieces = [&](const Convex& a, const Convex& b, float travel) {
        const Separation separation = search.separation(a, b, travel);
        sunk |= separation.distance < -thinnest / 2;
        // Skip pieces that cannot meet, and those that start too deep inside each other to have a side to be kept on.
        if (separation.distance > travel || separation.distance < -thinnest) return;
        if (is_under_field(pair.a, b.center) || is_under_field(pair.b, a.center)) return;
        const float asked = std::max(separation.distance < touch_distance ? resting_graze : flying_graze, min_graze);
        // Even when it passes right through, a thin piece overlaps a triangle by at most its inner radius, and a solid
        // by twice that.
        const float deepest = face_normal(a, b) ? thinnest : 2 * thinnest;
        const float depth_left = std::max(deepest + std::min(separation.distance, 0.0F), 4 * pair.tolerances.graze);
        const SweepLimits limits{pair.duration, std::min(asked, 0.45F * depth_left),
                                 std::min(pair.tolerances.deep, depth_left / 4)};
        const std::optional<float> time = time_of_impact({a, pair.path_a}, {b, pair.path_b}, separation, limits);
        if (!time) return;
        std::optional<float>& earliest = blocks_depenetration(pair, a, b, separation) ? first_in_way : first;
        earliest = std::min(*time, earliest.value_or(*time));
    };
    for_moving_piece_pairs(pair, pair.sweep(), touch_distance, search.budget(), sweep_pieces);
    if (sunk || !first_in_way) return first;
    return std::min(*first_in_way, first.value_or(*first_in_way));
}

bool shapes_overlap(const PlacedShape& a, const PlacedShape& b) {
    WorkBudget search = WorkBudget::endless();
    const auto test = [&](const Convex& of_a, const Convex& of_b) {
        if (find_separation(of_a, of_b, {}, 0).distance <= 0) search.give_up();
    };
    for_piece_pairs(a, b, {}, 0, test, search);
    return search.spent();
}

}  // namespace tumble::physics
