#include "tests/sim/fixture.hpp"

namespace tumble::server {
namespace {

TEST_F(SimulationTest, QueriesObeyTheirFilters) {
    const BodyId near = spawn({.name = "near", .shape = Sphere{1}, .position = {0, 0, 2}, .layer = 2});
    const BodyId zone = spawn({.shape = Sphere{1}, .motion = Motion::Static, .position = {0, 0, 5}, .trigger = true});
    const BodyId far = spawn({.shape = Cylinder{1, 1}, .position = {0, 0, 8}});
    const Vec3 end{0, 0, 10};
    const auto first = [&](const Command& query) { return sim->apply(query, bob).hit.value_or(Hit{}); };
    EXPECT_NEAR(first(RayCast{{}, end}).t, 0.1, 1e-6);
    EXPECT_EQ(first(RayCast{.to = end, .mask = 1}).body, far);
    EXPECT_EQ(first(RayCast{.to = end, .triggers = true, .ignore = "near"}).body, zone);
    EXPECT_EQ(first(RayCast{.to = end, .mask = 4}).body, BodyId::None);
    EXPECT_NEAR(first(ShapeCast{.shape = Sphere{0.5}, .to = end, .ignore = near}).t, 0.65, 1e-3);
    EXPECT_THAT(sim->query(RayCast{{}, end, true}).hits,
                testing::ElementsAre(testing::Field(&Hit::body, near), testing::Field(&Hit::body, far)));
    EXPECT_THAT(sim->query(Overlap{Box{{1, 1, 9}}}).bodies, testing::ElementsAre(near, far));
}

TEST_F(SimulationTest, ABadQueryIsRefusedByName) {
    EXPECT_EQ(run(RayCast{.ignore = "none"}), R"(ignore: no body named "none")");
    EXPECT_THAT(run(RayCast{.to = {1e30, 0, 0}}), testing::StartsWith("to: "));
    EXPECT_THAT(run(Overlap{Sphere{-1}}), testing::StartsWith("shape.radius: "));
    EXPECT_THAT(run(ShapeCast{Plane{}}), testing::StartsWith("shape: "));
}

TEST_F(SimulationTest, ACommandNeverOpensAFile) {
    EXPECT_THAT(run(Spawn{{.shape = Mesh{.file = "level.obj"}}}), testing::StartsWith("body.shape.file: is for scene"));
    EXPECT_THAT(run(Overlap{Mesh{.file = "level.obj"}}), testing::StartsWith("shape.file: is for scene"));
}

TEST_F(SimulationTest, EqualShapesShareTheirLists) {
    const auto points_of_new_hull = [&] {
        const BodyId body = spawn({.shape = Hull{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}});
        return std::get<Hull>(sim->info(body).shape).points.data();
    };
    const Point* first = points_of_new_hull();
    EXPECT_EQ(points_of_new_hull(), first);
}

}  // namespace
}  // namespace tumble::server
