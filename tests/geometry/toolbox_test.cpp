#include "tests/geometry/samples.hpp"

namespace tumble::physics {
namespace {

TEST(Toolbox, PlanesAndSegmentsGiveDistancesAndClosestPoints) {
    const Plane plane{{0, 2, 0}, -4};
    EXPECT_EQ(signed_distance(plane, {7, 5, 1}), 3);
    EXPECT_EQ(closest_point(plane, {7, -5, 1}), (DVec3{7, 2, 1}));
    const Segment segment{{0, 0, 0}, {4, 0, 0}};
    EXPECT_EQ(closest_point(segment, {1, 3, 0}), (DVec3{1, 0, 0}));
    EXPECT_EQ(closest_point(segment, {9, 3, 0}), segment.end);
    EXPECT_EQ(closest_point(Segment{}, {9, 3, 0}), DVec3{});
}

TEST(Toolbox, TouchingCountsAsOverlapping) {
    EXPECT_TRUE(overlaps(Ball{{}, 2}, Ball{{3, 4, 0}, 3}));
    EXPECT_FALSE(overlaps(Ball{{}, 2}, Ball{{3, 4, 0}, 2.999}));
    EXPECT_TRUE(overlaps(Aabb2{{0, 0}, {1, 1}}, Aabb2{{1, 1}, {2, 2}}));
    EXPECT_FALSE(overlaps(Aabb2{{0, 0}, {1, 1}}, Aabb2{{0, 1.001}, {2, 2}}));
    EXPECT_TRUE(overlaps(Aabb3{{}, {1, 1, 1}}, Aabb3{{1, 0, 0}, {2, 2, 2}}));
    EXPECT_FALSE(overlaps(Aabb3{{}, {1, 1, 1}}, Aabb3{{0, 0, -2}, {2, 2, -0.001}}));
    EXPECT_TRUE(overlaps(Ball{{0, 1, 0}, 1}, Plane{}));
    EXPECT_TRUE(overlaps(Ball{{0, -9, 0}, 1}, Plane{}));
    EXPECT_FALSE(overlaps(Ball{{0, 1.001, 0}, 1}, Plane{}));
    for (const ShapeDef& def : std::vector<ShapeDef>{Box{splat(1)}, Cylinder{1, 1}, Hull{corners_of(splat(1))}}) {
        EXPECT_TRUE(overlaps(*shape_of(def), {}, *shape_of(def), {{0.3, 2, 0}}));
        EXPECT_FALSE(overlaps(*shape_of(def), {}, *shape_of(def), {{0.3, 2.0001, 0}}));
    }
}

TEST(Toolbox, ASegmentCrossesMissesParallelsOrLiesInAPlane) {
    using Kind = PlaneCrossing::Kind;
    using testing::FieldsAre;
    const Plane plane{{0, 1, 0}, -2};
    EXPECT_THAT(intersect({{0, 10, 0}, {10, 0, 0}}, plane), FieldsAre(Kind::Crosses, 0.8));
    EXPECT_THAT(intersect({{0, 0, 0}, {0, 8, 0}}, plane), FieldsAre(Kind::Crosses, 0.25));
    EXPECT_THAT(intersect({{0, 10, 0}, {0, 6, 0}}, plane), FieldsAre(Kind::Misses, 2));
    EXPECT_EQ(intersect({{0, 3, 0}, {9, 3, 0}}, plane).kind, Kind::Parallel);
    EXPECT_EQ(intersect({{0, 2, 0}, {9, 2, 0}}, plane).kind, Kind::InPlane);

    const Plane tilted = plane_through({1, 2, 3}, {1, 2, 2});
    const Segment lying{{1, 2, 3}, {5, 1, 2}};
    EXPECT_EQ(intersect(lying, tilted).kind, Kind::InPlane);
    EXPECT_EQ(intersect({{1, 3, 3}, {5, 2, 2}}, tilted).kind, Kind::Parallel);
    EXPECT_EQ(ray_cast(lying, *shape_of(tilted)).value().t, 0);
}

TEST(Toolbox, SweptSpheresGiveTheTimeOfImpact) {
    const SweptBall right{{{-10, 0, 0}, {10, 0, 0}}, 2};
    EXPECT_NEAR(time_of_impact(right, {{{10, 3, 0}, {-10, 3, 0}}, 3}).value(), 0.4, 1e-12);
    EXPECT_FALSE(time_of_impact(right, {{{10, 5.001, 0}, {-10, 5.001, 0}}, 3}));
    EXPECT_FALSE(time_of_impact(right, {{{0, 0, 0}, {20, 0, 0}}, 3}));
    EXPECT_EQ(time_of_impact(right, {{{-9, 0, 0}, {-20, 0, 0}}, 3}), 0);
}

TEST(Toolbox, ClosestPointsOfShapesApartAndOverlapping) {
    const ShapeRef cube = shape_of(Box{splat(1)}), ball = shape_of(Sphere{1});
    const ClosestPoints apart = closest_points(*cube, {{1e5, 0, 0}}, *ball, {{1e5 + 4, 5, 0}}).value();
    EXPECT_NEAR(apart.distance, 4, 1e-6);
    EXPECT_THAT(apart.on_a, is_at(1e5 + 1, 1, 0, 1e-5));
    EXPECT_THAT(apart.on_b, is_at(1e5 + 3.4, 4.2, 0, 1e-5));

    const ClosestPoints deep = closest_points(*cube, {}, *cube, {{2, 0, 0}, rotation_by({0, 0, 45 * degree})}).value();
    EXPECT_NEAR(deep.distance, 1 - std::sqrt(2.0), 1e-5);
    EXPECT_THAT(deep.normal, is_at(1, 0, 0, 1e-4));
    EXPECT_FALSE(closest_points(*ball, {}, *shape_of(HeightField{{{0, 0}, {0, 0}}}), {}));
}

/// Rays and the distance search share no code, so each checks the other.
TEST(Toolbox, ARayStopsAtTheFirstPointOfEverySolid) {
    Rng rng(2);
    const float radius = 1e-4F;
    const ShapeRef speck = shape_of(Sphere{radius});
    int hits = 0;
    for (int round = 0; round < 1200; ++round) {
        SCOPED_TRACE(round);
        const ShapeRef solid = shape_of(rng.solid(round % 6, 1));
        const Pose pose{DVec3{1e5, -1e5, 1e5} * (round / 6 % 2), rng.rotation()};
        const Segment segment{pose.position + widen(rng.direction() * 3), pose.position + widen(rng.within(1))};
        const auto separation_at = [&](double t) { return *closest_points(*solid, pose, *speck, {segment.at(t)}); };
        const std::optional<Hit> hit = ray_cast(segment, *solid, pose);
        for (int i = 0; i < 20; ++i) ASSERT_GT(separation_at((hit ? hit->t : 1) * i / 20).distance, -2 * radius);
        if (!hit) continue;
        ++hits;
        ASSERT_NEAR(separation_at(hit->t).distance, -radius, 2e-5);
        ASSERT_NEAR(closest_points(*solid, pose, *speck, {hit->point + widen(hit->normal) * 1e-3})->distance, 9e-4,
                    1e-4);
    }
    EXPECT_GT(hits, 300);
}

TEST(Toolbox, ACastShapeStopsAtItsFirstTouch) {
    Rng rng(4);
    int hits = 0;
    for (int round = 0; round < 1800; ++round) {
        SCOPED_TRACE(round);
        const ShapeRef moving = shape_of(rng.solid(round % 6, 0.5F)), still = shape_of(rng.solid(round / 6 % 6, 1));
        const Pose pose{DVec3{1e5, -1e5, 1e5} * (round / 36 % 2), rng.rotation()};
        const Quat rotation = rng.rotation();
        const Segment path{pose.position + widen(rng.direction() * 4), pose.position + widen(rng.within(1.5F))};
        const auto separation_at = [&](double t) {
            return *closest_points(*still, pose, *moving, {path.at(t), rotation});
        };
        const std::optional<Hit> hit = shape_cast(*moving, path, rotation, *still, pose);
        for (int i = 0; i <= 10; ++i) ASSERT_GT(separation_at((hit ? hit->t : 1) * i / 10).distance, -1.2e-3);
        if (!hit) continue;
        ++hits;
        ASSERT_NEAR(separation_at(hit->t).distance, 0, 1e-4);
        ASSERT_GT(dot(separation_at(hit->t - 1e-5).normal, hit->normal), 0.999);
        ASSERT_LT(closest_points(*still, pose, *shape_of(Sphere{1e-4F}), {hit->point})->distance, 1e-4);
    }
    EXPECT_GT(hits, 500);
}

TEST(Toolbox, NoRayPassesBetweenTriangles) {
    Rng rng(6);
    HeightField field{std::vector(9, std::vector<float>(9)), 0.7F};
    for (auto& row : field.heights) std::ranges::generate(row, [&] { return rng.between(0, 0.1F); });
    const ShapeRef ground = shape_of(field);
    for (int round = 0; round < 20'000; ++round) {
        const std::uint32_t x = 1 + rng.below(6), z = 1 + rng.below(6), way = rng.below(3);
        const auto sample = [&](std::uint32_t i, std::uint32_t k) {
            return widen({static_cast<float>(i) * 0.7F, field.heights[k][i], static_cast<float>(k) * 0.7F});
        };
        const Segment edge{sample(x, z + (way == 2 ? 1 : 0)), way == 1 ? sample(x, z + 1) : sample(x + 1, z)};
        const Pose pose{{1e5, 0, 0}, round % 4 < 2 ? Quat{} : rng.rotation()};
        const DVec3 aim = pose.position + rotate(pose.rotation, edge.at(round % 2 == 0 ? 0 : rng.between(0, 1)));
        const DVec3 back = rotate(pose.rotation, widen(rng.within(round % 3 == 0 ? 0 : 1)) + DVec3{0, 3, 0});
        const std::optional<Hit> hit = ray_cast({aim + back, aim - back}, *ground, pose);
        ASSERT_TRUE(hit) << round;
        ASSERT_NEAR(hit->t, 0.5, 1e-5);
    }
}

}  // namespace
}  // namespace tumble::physics
