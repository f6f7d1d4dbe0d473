#include "server/assets/polygon.hpp"

#include <algorithm>

#include "server/physics/math/vector.hpp"

namespace tumble::server {
namespace {

/// The tests for ear clipping. They look along the polygon's normal, so the polygon need not be flat.
class Outline {
public:
    Outline(std::span<const std::uint32_t> corners, std::span<const Point> vertices) : vertices_(vertices) {
        for (std::size_t i = 2; i < corners.size(); ++i) normal_ += area(corners[0], corners[i - 1], corners[i]);
    }

    /// Whether `triangle` is convex and holds no other corner. An outline may visit a point twice, to go around a hole.
    [[nodiscard]] bool is_ear(const Triangle& triangle, std::span<const std::uint32_t> corners) const {
        const auto& [a, b, c] = triangle;
        if (turn(a, b, c) <= 0) return false;
        for (const std::uint32_t corner : corners) {
            if (std::ranges::any_of(triangle, [&](std::uint32_t own) { return at(own) == at(corner); })) continue;
            if (turn(a, b, corner) >= 0 && turn(b, c, corner) >= 0 && turn(c, a, corner) >= 0) return false;
        }
        return true;
    }

private:
    [[nodiscard]] physics::DVec3 at(std::uint32_t index) const {
        const auto& [x, y, z] = vertices_[index];
        return {x, y, z};
    }

    /// Twice the triangle's area, along its normal.
    [[nodiscard]] physics::DVec3 area(std::uint32_t a, std::uint32_t b, std::uint32_t c) const {
        return cross(at(b) - at(a), at(c) - at(a));
    }

    /// Positive if the triangle has the polygon's winding.
    [[nodiscard]] double turn(std::uint32_t a, std::uint32_t b, std::uint32_t c) const {
        return dot(area(a, b, c), normal_);
    }

    std::span<const Point> vertices_;
    physics::DVec3 normal_;
};

}  // namespace

void triangulate(std::vector<std::uint32_t> corners, std::span<const Point> vertices, std::vector<Triangle>& out) {
    const Outline outline(corners, vertices);
    std::size_t tip = 1;
    for (std::size_t misses = 0; corners.size() > 3 && misses < corners.size(); tip %= corners.size()) {
        const std::size_t count = corners.size();
        const Triangle triangle{corners[(tip + count - 1) % count], corners[tip], corners[(tip + 1) % count]};
        if (outline.is_ear(triangle, corners)) {
            out.push_back(triangle);
            corners.erase(corners.begin() + static_cast<std::ptrdiff_t>(tip));
            misses = 0;
        } else {
            ++tip;
            ++misses;
        }
    }
    // More than a triangle is left only if the rest of the polygon has no area, or crosses itself.
    for (std::size_t i = 2; i < corners.size(); ++i) out.push_back({corners[0], corners[i - 1], corners[i]});
}

}  // namespace tumble::server
