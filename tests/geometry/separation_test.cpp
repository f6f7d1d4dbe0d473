#include "server/physics/collide/shape_pair.hpp"
#include "tests/geometry/samples.hpp"

namespace tumble::physics {
namespace {

using Core = Convex::Core;

/// A piece as plain corners in doubles, measured with none of the engine's methods.
struct Outline {
    explicit Outline(const Convex& of) : piece(of), center(widen(of.center)), axis(widen(of.axes.y)) {
        std::vector<Vec3> own = corners_of(piece.half_size);
        if (piece.core == Core::Hull) own = piece.hull->vertices;
        if (piece.core == Core::Triangle) own = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
        for (const Vec3 corner : own) corners.push_back(center + widen(piece.axes * corner));

        if (piece.core == Core::Hull) {
            for (const Polyhedron::Face& face : piece.hull->faces) {
                for (std::size_t i = 1; i < face.corners.size(); ++i)
                    edges.push_back(corners[face.corners[i]] - corners[face.corners[i - 1]]);
            }
        } else if (piece.core == Core::Triangle) {
            edges = {corners[1] - corners[0], corners[2] - corners[1], corners[0] - corners[2]};
        } else {
            edges = {widen(piece.axes.x), axis, widen(piece.axes.z)};
        }
    }

    [[nodiscard]] double support_distance(DVec3 n) const {
        if (piece.core == Core::HalfSpace) return dot(n, axis) > 1 - 1e-6 ? dot(center, n) : 1e30;
        if (piece.core == Core::Cylinder)
            return dot(center, n) + std::abs(dot(n, axis)) * piece.half_size.y +
                   length(cross(n, axis)) * piece.half_size.x;
        double most = -1e30;
        for (const DVec3 corner : corners) most = std::max(most, dot(corner, n));
        return most + piece.radius;
    }

    /// 0 on the surface and negative inside.
    [[nodiscard]] double height_of(DVec3 point) const {
        const DVec3 own = widen(transpose_times(piece.axes, narrow(point - center))), half = widen(piece.half_size);
        double most = -1e30;
        switch (piece.core) {
            case Core::HalfSpace: return own.y;
            case Core::Box: return max_component(abs(own) - half);
            case Core::Cylinder: return std::max(std::abs(own.y) - half.y, std::hypot(own.x, own.z) - half.x);
            case Core::Hull:
                for (const auto& face : piece.hull->faces)
                    most = std::max(most, dot(own, widen(face.normal)) - face.distance);
                return most;
            case Core::Triangle: {
                const DVec3 normal = normalized(cross(edges[0], edges[1]));
                for (int i = 0; i < 3; ++i)
                    most = std::max(most, dot(point - corners[i], normalized(cross(edges[i], normal))));
                return std::max(most, std::abs(dot(point - center, normal)));
            }
            default: return std::hypot(own.x, std::max(std::abs(own.y) - half.y, 0.0), own.z) - piece.radius;
        }
    }

    Convex piece;
    DVec3 center, axis;
    std::vector<DVec3> corners, edges;
};

double separation_along_axis(const Outline& a, const Outline& b, DVec3 n) {
    return -b.support_distance(-n) - a.support_distance(n);
}

/// The best separation over all face normals, edge pairs and a random search. It is a lower bound on the true one.
double widest_separation(const Outline& a, const Outline& b, Rng& rng) {
    if (b.piece.core == Core::HalfSpace) return separation_along_axis(a, b, -b.axis);
    DVec3 best{0, 1, 0};
    double widest = separation_along_axis(a, b, best);
    const auto consider = [&](DVec3 direction) {
        const DVec3 n = normalized(direction);
        if (const double separation = separation_along_axis(a, b, n); separation > widest)
            widest = separation, best = n;
    };
    std::vector<DVec3> edges = a.edges;
    edges.insert(edges.end(), b.edges.begin(), b.edges.end());
    for (const DVec3 first : edges) {
        for (const DVec3 second : edges) consider(cross(first, second));
    }
    for (int i = 0; i < 200; ++i) consider(widen(rng.direction()));
    for (int i = 0; i < 300; ++i) consider(best + widen(rng.within(0.3F)) * std::pow(0.97, i));
    return widest;
}

constexpr int triangle_kind = Rng::convex_kinds, plane_kind = triangle_kind + 1;

/// Two random shapes of given kinds, and their poses with the first at the origin.
struct RandomPair {
    RandomPair(Rng& rng, int kind_a, int kind_b, float size, float size_b, float separation)
        : shape_a(shape_of(rng.solid(kind_a, size))),
          shape_b(make_second(rng, kind_b, size_b)),
          rotation_a(rng.rotation()),
          rotation_b(rng.rotation()),
          center_b(widen(rng.within(size + size_b))) {
        if (rng.below(4) == 0) center_b.x = center_b.z = 0;
        for (int round = 0; round < 2; ++round) {
            const Separation now = exact_separation(a(), b());
            center_b += widen(now.normal * (separation - now.distance));
        }
    }

    static ShapeRef make_second(Rng& rng, int kind, float size) {
        if (kind == plane_kind) return shape_of(Plane{});
        if (kind != triangle_kind) return shape_of(rng.solid(kind, size));
        return shape_of(Mesh{{{-size, 0, -size / 2}, {size, 0, rng.between(-size, 0)}, {0, 0, size}}, {{0, 1, 2}}});
    }

    [[nodiscard]] PlacedShape placed_a() const { return {*shape_a, {}, rotation_a}; }
    [[nodiscard]] PlacedShape placed_b() const { return {*shape_b, center_b, rotation_b}; }
    [[nodiscard]] Convex a() const { return placed_a().part(0); }
    [[nodiscard]] Convex b() const {
        Convex only;
        placed_b().for_pieces_in({bounds_around({}, splat(1e6F))}, [&](const Convex& piece) { only = piece; });
        return only;
    }

    ShapeRef shape_a, shape_b;
    Quat rotation_a, rotation_b;
    DVec3 center_b;
};

/// Calls `check(pair, size, rounding, rng)` for every pair of kinds, from 1 cm to 1 km across and up to 100 times as
/// large as each other, at about these separations in proportion to the smaller.
template <class Check>
void for_random_pairs(std::initializer_list<float> separations, const Check& check) {
    Rng rng(1);
    for (int kind_a = 0; kind_a < Rng::convex_kinds; ++kind_a) {
        for (int kind_b = kind_a; kind_b <= plane_kind; ++kind_b) {
            for (int round = 0; round < 90; ++round) {
                const auto [size, size_b] = std::array<std::pair<float, float>, 6>{
                    {{0.005F, 0.005F}, {0.005F, 0.5F}, {0.5F, 0.5F}, {0.5F, 50}, {5, 50}, {500, 500}}}[round % 6];
                const float separation = separations.begin()[rng.below(separations.size())] * size;
                SCOPED_TRACE(testing::Message() << "kinds " << kind_a << kind_b << " round " << round << " size "
                                                << size << " separation " << separation / size);
                check(RandomPair(rng, kind_a, kind_b, size, size_b, separation), size, 3e-6 * size_b, rng);
            }
        }
    }
}

/// A separating plane gives a lower bound on the separation, and a point on each piece gives an upper bound. Both must
/// match.
void check_separation(const RandomPair& pair, float size, double rounding, Rng& rng) {
    const Outline a(pair.a()), b(pair.b());
    const Separation separation = exact_separation(a.piece, b.piece);
    const double tolerance = 1e-3 * size + rounding;
    const DVec3 normal = widen(separation.normal), half = normal * (separation.distance / 2);
    EXPECT_NEAR(length(normal), 1, 1e-5);
    EXPECT_NEAR(separation_along_axis(a, b, normal), separation.distance, tolerance);
    EXPECT_GE(separation.distance, widest_separation(a, b, rng) - tolerance);
    EXPECT_NEAR(a.height_of(widen(*separation.point) - half), 0, tolerance);
    EXPECT_NEAR(b.height_of(widen(*separation.point) + half), 0, tolerance);
    EXPECT_NEAR(exact_separation(b.piece, a.piece, -separation.normal).distance, separation.distance, tolerance);
}

TEST(Separation, IsTheDistanceOfPiecesThatAreApart) { for_random_pairs({1e-4F, 0.01F, 0.3F, 10}, check_separation); }

TEST(Separation, IsTheDepthOfPiecesThatTouchOrOverlap) {
    for_random_pairs({0, -1e-4F, -0.01F, -0.1F}, check_separation);
}

TEST(Separation, IsTheDepthOfPiecesThatOverlapDeeply) { for_random_pairs({-0.3F, -0.6F}, check_separation); }

TEST(Separation, IsRightForCylindersOfAnyBuildThatAreNearlyInLine) {
    Rng rng(2);
    for (int round = 0; round < 600; ++round) {
        SCOPED_TRACE(round);
        RandomPair pair(rng, 3, 3, 0.5F, 0.5F, 0);
        for (ShapeRef* cylinder : {&pair.shape_a, &pair.shape_b})
            *cylinder = shape_of(Cylinder{rng.between(0.05F, 0.5F), rng.between(0.05F, 0.5F)});
        const std::array<float, 4> tilts{1e-4F, 0.02F, 0.3F, 1.57F};
        pair.rotation_b = pair.rotation_a * rotation_by(rng.direction() * tilts[rng.below(tilts.size())]);
        const float separation = rng.between(-0.003F, 0.02F);
        for (int i = 0; i < 3; ++i) {
            const Separation now = exact_separation(pair.a(), pair.b());
            pair.center_b += widen(now.normal * (separation - now.distance));
        }
        check_separation(pair, 0.5F, 0, rng);
    }
}

/// In overlap a witness may lead to an axis that is only locally the shallowest, as a hint may.
TEST(Separation, IsTheSameWithAWitnessThatIsOldOrWrongUnlessThePiecesOverlap) {
    for_random_pairs({0.3F, 0.01F, 0, -0.002F}, [](RandomPair pair, float size, double rounding, Rng& rng) {
        const Separation old = exact_separation(pair.a(), pair.b());
        pair.rotation_a = turned(pair.rotation_a, rng.within(0.02F)), pair.center_b += widen(rng.within(0.01F * size));
        Witness wrong{3};
        for (std::uint8_t* corner : {&wrong.a[0], &wrong.a[1], &wrong.a[2], &wrong.b[0], &wrong.b[1], &wrong.b[2]})
            *corner = static_cast<std::uint8_t>(rng.below(10));
        const float distance = exact_separation(pair.a(), pair.b()).distance;
        const Outline a(pair.a()), b(pair.b());
        const double tolerance = 1e-3 * size + rounding;
        for (const Witness& witness : {old.witness, wrong}) {
            const Separation found = exact_separation(a.piece, b.piece, {}, far_away, witness);
            const double expected = distance >= 0 ? distance : separation_along_axis(a, b, widen(found.normal));
            EXPECT_NEAR(found.distance, expected, tolerance);
        }
    });
}

TEST(Separation, TheQuickOneIsASeparationThatIsExactInOverlap) {
    for_random_pairs({0.3F, 0.01F, 0, -0.01F, -0.3F}, [](const RandomPair& pair, float size, double rounding, Rng&) {
        const Outline a(pair.a()), b(pair.b());
        const Separation quick = find_separation(a.piece, b.piece);
        const double exact = exact_separation(a.piece, b.piece).distance, tolerance = 2e-3 * size + rounding;
        EXPECT_NEAR(separation_along_axis(a, b, widen(quick.normal)), quick.distance, tolerance);
        EXPECT_LE(quick.distance, exact + tolerance);
        EXPECT_GE(quick.distance, std::min(exact, 0.0) - tolerance);
    });
}

TEST(Manifold, LiesOnBothShapesAndHoldsTheDeepestPoint) {
    for_random_pairs({0, -0.002F, -0.02F}, [](const RandomPair& pair, float size, double rounding, Rng&) {
        const Outline a(pair.a()), b(pair.b());
        const float distance = exact_separation(a.piece, b.piece).distance;
        const double tolerance = 0.01 * size + rounding;
        const LocalManifold manifold = make_manifold(a.piece, b.piece, find_separation(a.piece, b.piece), 0.02F * size);
        EXPECT_NEAR(manifold.min_separation(), distance, tolerance);
        EXPECT_NEAR(separation_along_axis(a, b, widen(manifold.normal)), distance, tolerance);
        for (const ManifoldPoint& point : manifold.points) {
            const DVec3 half = widen(manifold.normal) * (point.separation / 2);
            for (const auto& [side, offset] : {std::pair(&a, -half), std::pair(&b, half)}) {
                // A tilted capsule's farther point is one radius from its axis along the normal, so it lies inside the
                // capsule.
                const double height = side->height_of(widen(point.position) + offset);
                const bool further = side->piece.core == Core::Segment && point.separation > manifold.min_separation();
                EXPECT_NEAR(further ? std::max(height, 0.0) : height, 0, tolerance);
            }
        }

        ShapeContacts contacts;
        const ShapePair shapes(pair.placed_a(), pair.placed_b());
        collide_shapes(shapes, contacts);
        if (distance > -1e-3 * size) return;
        ASSERT_EQ(contacts.list.size(), 1U);
        EXPECT_NEAR(contacts.list[0].manifold.min_separation(), distance, tolerance + shapes.tolerances.graze);
    });
}

}  // namespace
}  // namespace tumble::physics
