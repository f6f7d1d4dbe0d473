#include "server/physics/collide/epa.hpp"

#include <array>

#include "server/physics/support/fixed_vector.hpp"
#include "server/physics/support/work.hpp"

namespace tumble::physics {
namespace {

/// A convex solid of triangles that grows one corner at a time.
class Polytope {
public:
    struct Face {
        std::array<std::uint8_t, 3> corners;
        DVec3 normal;
        double distance;  ///< From the origin to the face's plane. Negative if the origin is outside.
    };

    static constexpr std::size_t max_corners = 64;

    /// Two faces back to back.
    Polytope(DVec3 a, DVec3 b, DVec3 c) {
        for (const DVec3 corner : {a, b, c}) corners_.push_back(corner);
        add_face(0, 1, 2);
        add_face(0, 2, 1);
    }

    [[nodiscard]] Face nearest_face() const { return std::ranges::min(faces_, {}, &Face::distance); }

    /// Replaces the faces that see the point with a fan from their rim. False if there is no room.
    bool add(DVec3 point, double rounding) {
        if (corners_.full()) return false;
        FixedVector<Edge, 6 * max_corners> rim;
        for (std::size_t i = faces_.size(); i-- > 0;) {
            const Face face = faces_[i];
            if (dot(face.normal, point) <= face.distance + rounding) continue;
            faces_[i] = faces_.pop_back();
            for (int side = 0; side < 3; ++side) {
                const Edge edge{face.corners[side], face.corners[(side + 1) % 3]};
                if (Edge* shared = std::ranges::find(rim, Edge{edge[1], edge[0]}); shared != rim.end()) {
                    *shared = rim.pop_back();
                } else {
                    rim.push_back(edge);
                }
            }
        }
        if (rim.empty() || faces_.size() + rim.size() > 2 * max_corners) return false;
        const auto added = static_cast<std::uint8_t>(corners_.size());
        corners_.push_back(point);
        for (const Edge& edge : rim) add_face(edge[0], edge[1], added);
        return true;
    }

private:
    using Edge = std::array<std::uint8_t, 2>;

    void add_face(std::uint8_t a, std::uint8_t b, std::uint8_t c) {
        const DVec3 normal = normalized(cross(corners_[b] - corners_[a], corners_[c] - corners_[a]), {});
        // A face with no area gets a huge distance, so it is never the nearest and never visible.
        faces_.push_back({{a, b, c}, normal, normal == DVec3{} ? far_away : dot(normal, corners_[a])});
    }

    FixedVector<DVec3, max_corners> corners_;
    FixedVector<Face, 2 * max_corners> faces_;
};

}  // namespace

// The polytope lies inside the Minkowski difference a - b, so its nearest face gives a lower bound on the depth. Each
// direction that is tried gives an upper bound.
std::optional<Vec3> epa_penetration_axis(const Convex& a, const Convex& b, Vec3 known, float tolerance) {
    const auto farthest = [&](Vec3 direction) { return widen(a.support(direction)) - widen(b.support(-direction)); };
    const DVec3 first = farthest(known), second = farthest(-known);
    double to_beat = dot(first, widen(known)) - tolerance;
    if (to_beat <= 0) return std::nullopt;

    const Vec3 aside = perpendicular(narrow(normalized(second - first)));
    const DVec3 left = farthest(aside), right = farthest(-aside);
    Polytope inner(first, second, dot(left + right - first * 2, widen(aside)) > 0 ? left : right);
    std::optional<Vec3> best;
    for (Polytope::Face face = inner.nearest_face(); face.distance < to_beat; face = inner.nearest_face()) {
        count_work(400 + a.support_work() + b.support_work());
        const DVec3 corner = farthest(narrow(face.normal));
        if (const double depth = dot(corner, face.normal); depth < to_beat) {
            best = narrow(face.normal);
            to_beat = depth - tolerance;
        }
        if (!inner.add(corner, 1e-6 * tolerance)) break;
    }
    return best;
}

}  // namespace tumble::physics
