#include <thread>

#include "tests/geometry/samples.hpp"

namespace tumble::physics {
namespace {

World empty_world(BroadPhase broad_phase = BroadPhase::Bvh) {
    return World::create({.broad_phase = broad_phase}).value();
}

/// One of each kind of solid, each 1 m tall and centred on its origin.
std::vector<ShapeDef> unit_solids() {
    const Box slab{{0.25F, 0.5F, 0.5F}};
    return {Sphere{0.5F},
            Aabb{splat(0.5F)},
            Box{splat(0.5F)},
            Capsule{{-0.3F, 0, 0}, {0.3F, 0, 0}, 0.5F},
            Cylinder{0.5F, 0.5F},
            Hull{corners_of(splat(0.5F))},
            Compound{{{slab, {-0.25F, 0, 0}}, {slab, {0.25F, 0, 0}}}}};
}

/// Worlds with a floor at `origin` that extends at least 3 m along X and Z: a plane, tiles, a mesh and a height field.
std::vector<World> floors_at(DVec3 origin) {
    std::vector<World> worlds;
    std::generate_n(std::back_inserter(worlds), 4, [] { return empty_world(); });
    add_static(worlds[0], Plane{}, origin);
    for (int x = -3; x <= 3; ++x) {
        for (int z = -3; z <= 3; ++z) add_static(worlds[1], Box{splat(0.5F)}, origin + DVec3{1.0 * x, -0.5, 1.0 * z});
    }
    add_static(worlds[2], extruded({{-4, 0, 0}, {0, 0, 0}, {1, 0, 0}, {4, 0, 0}}), origin);
    add_static(worlds[3], HeightField{std::vector(9, std::vector<float>(9))}, origin - DVec3{4, 0, 4});
    return worlds;
}

TEST(Query, ARayHitsEverySolidFromOutsideAndInside) {
    for (const ShapeDef& def : unit_solids()) {
        SCOPED_TRACE(def.index());
        World world = empty_world();
        add_static(world, def, {1e5, 0, 0});
        const BodyHit outside = world.ray_cast({1e5, 1e5, 0}, {1e5, 0, 0})->value();
        EXPECT_THAT(outside.point, is_at(1e5, 0.5, 0, 1e-6));
        EXPECT_THAT(outside.normal, is_at(0, 1, 0, 1e-6));
        const BodyHit inside = world.ray_cast({1e5 + 0.1, 0, 0}, {1e5 + 0.1, 3, 4})->value();
        EXPECT_EQ(inside.t, 0);
        EXPECT_THAT(inside.normal, is_at(0, -0.6, -0.8, 1e-6));
        EXPECT_TRUE(*world.ray_cast({1e5, 0, 0}, {1e5, 0, 0}));
        EXPECT_FALSE(*world.ray_cast({1e5, 9, 0}, {1e5, 0.5001, 0}));
        EXPECT_FALSE(*world.ray_cast({1e5, 0.5001, 0}, {1e5, 9, 0}));
    }
}

TEST(Query, ASegmentThatLiesInAFloorHitsAtItsStart) {
    for (const World& world : floors_at({0, 2, 0})) {
        EXPECT_EQ(world.ray_cast({0.3, 2, 0.1}, {2, 2, 1})->value().t, 0);
        EXPECT_FALSE(*world.ray_cast({0, 2.0001, 0}, {2, 2.0001, 1}));
        EXPECT_NEAR(world.ray_cast({0, 10, 0}, {2, 0, 0})->value().t, 0.8, 1e-12);
    }
}

TEST(Query, EverySolidLandsOnEveryFloor) {
    const DVec3 origin{1e5, 1e5, -1e5};
    for (const World& world : floors_at(origin)) {
        for (const ShapeDef& def : unit_solids()) {
            for (const double height : {2.0, 1e5}) {
                SCOPED_TRACE(testing::Message() << def.index() << " from " << height);
                const DVec3 from = origin + DVec3{0.4, height, 0.1}, to = origin + DVec3{0.4, 0, 0.1};
                const BodyHit hit = world.shape_cast(shape_of(def), from, to)->value();
                EXPECT_NEAR(height * (1 - hit.t), 0.5, 1e-4);
                EXPECT_NEAR(hit.point.y, origin.y, 1e-4);
                EXPECT_THAT(hit.normal, is_at(0, 1, 0, 1e-2));
            }
        }
    }
}

TEST(Query, AShapeThatTouchesAFloorCanGoAlongOrAwayButNotIn) {
    for (const World& world : floors_at({})) {
        for (const ShapeDef& def : unit_solids()) {
            for (const double height : {0.5005, 0.5, 0.4995}) {
                SCOPED_TRACE(testing::Message() << def.index() << " at " << height);
                const ShapeRef shape = shape_of(def);
                const DVec3 start{0, height, 0};
                for (const DVec3 move : {DVec3{2, 0, 0}, DVec3{-2, 0, 1.3}, DVec3{0, 1, 0}, DVec3{2, 0.01, 0}, DVec3{}})
                    EXPECT_FALSE(*world.shape_cast(shape, start, start + move)) << move;
                EXPECT_LT(world.shape_cast(shape, start, start + DVec3{1, -1, 0})->value().t, 6e-4);
            }
            const BodyHit sunk = world.shape_cast(shape_of(def), {0, 0.4, 0}, {2, 0.4, 0})->value();
            EXPECT_EQ(sunk.t, 0);
            EXPECT_EQ(sunk.normal, (Vec3{-1, 0, 0}));
        }
    }
}

TEST(Query, FiltersChooseLayersTriggersAndABodyToIgnore) {
    World world = empty_world();
    const ShapeRef ball = shape_of(Sphere{0.5F});
    const BodyId third = *world.add_body({.shape = ball, .position = {6, 0, 0}, .layer = 2});
    const BodyId second = *world.add_body({.shape = ball, .motion = Motion::Kinematic, .position = {4, 0, 0}});
    const BodyId first = *world.add_body({.shape = ball, .position = {2, 0, 0}, .trigger = true});
    const ShapeRef beam = shape_of(Box{{9, 0.1F, 0.1F}});
    const auto expect = [&](const QueryFilter& filter, std::vector<BodyId> seen) {
        EXPECT_EQ(world.ray_cast({}, {9, 0, 0}, filter)->value().body, seen[0]);
        EXPECT_EQ(world.shape_cast(ball, {}, {9, 0, 0}, {}, filter)->value().body, seen[0]);
        const std::vector<BodyHit> hits = *world.ray_cast_all({}, {9, 0, 0}, filter);
        EXPECT_TRUE(std::ranges::equal(hits, seen, {}, &BodyHit::body));
        std::ranges::reverse(seen);
        EXPECT_EQ(*world.overlap(beam, {}, {}, filter), seen);
    };
    expect({}, {second, third});
    expect({.triggers = true}, {first, second, third});
    expect({.mask = 2}, {third});
    expect({.ignore = second}, {third});
}

TEST(Query, SeesEditsAtOnce) {
    World world = empty_world();
    const BodyId ball = add_static(world, Sphere{1});
    ASSERT_TRUE(world.edit_body(ball, {.position = DVec3{5, 0, 0}}));
    EXPECT_FALSE(*world.ray_cast({0, 9, 0}, {}));
    EXPECT_THAT(*world.overlap(shape_of(Sphere{1}), {6.9, 0, 0}), testing::ElementsAre(ball));
    EXPECT_THAT(*world.overlap(shape_of(Sphere{1}), {6.5, 1.5, 0}), testing::IsEmpty());
    ASSERT_TRUE(world.remove_body(ball));
    EXPECT_FALSE(*world.ray_cast({5, 9, 0}, {5, 0, 0}));
}

TEST(Query, TheOlderBodyWinsATie) {
    for (const BroadPhase broad_phase : {BroadPhase::Bvh, BroadPhase::Quadtree}) {
        World world = empty_world(broad_phase);
        const BodyId gone = add_static(world, Sphere{1}), oldest = add_static(world, Box{splat(1)});
        ASSERT_TRUE(world.remove_body(gone));
        for (int i = 0; i < 20; ++i) ASSERT_TRUE(world.add_body({.shape = shape_of(Box{splat(1)})}));
        EXPECT_EQ(world.ray_cast({0, 7, 0}, {})->value().body, oldest);
        EXPECT_EQ(world.ray_cast_all({0, 7, 0}, {})->front().body, oldest);
        EXPECT_EQ(world.shape_cast(shape_of(Sphere{1}), {0, 7, 0}, {})->value().body, oldest);
    }
}

TEST(Query, MatchesBruteForceFromSeveralThreads) {
    for (const BroadPhase broad_phase : {BroadPhase::Bvh, BroadPhase::Quadtree}) {
        Rng placement(7);
        World world = empty_world(broad_phase);
        std::vector<BodyDef> defs;
        for (int i = 0; i < 200; ++i) {
            defs.push_back({shape_of(placement.solid(i % 6, 1)), static_cast<Motion>(i % 3), widen(placement.within(8)),
                            placement.rotation()});
            ASSERT_TRUE(world.add_body(defs.back()));
        }
        const auto compare = [&](Rng rng) {
            for (int round = 0; round < 100; ++round) {
                const Segment path{widen(rng.within(9)), widen(rng.within(9))};
                const ShapeRef probe = shape_of(rng.solid(round % 6, 0.5F));
                const Hit miss{.t = 2};
                double ray = 2, cast = 2;
                std::size_t touched = 0;
                for (const BodyDef& def : defs) {
                    const Pose pose{def.position, def.rotation};
                    ray = std::min(ray, ray_cast(path, *def.shape, pose).value_or(miss).t);
                    cast = std::min(cast, shape_cast(*probe, path, {}, *def.shape, pose).value_or(miss).t);
                    touched += overlaps(*probe, {path.start}, *def.shape, pose) ? 1 : 0;
                }
                EXPECT_NEAR(world.ray_cast(path.start, path.end)->value_or(BodyHit{miss}).t, ray, 1e-5);
                EXPECT_NEAR(world.shape_cast(probe, path.start, path.end)->value_or(BodyHit{miss}).t, cast, 1e-4);
                EXPECT_EQ(world.overlap(probe, path.start)->size(), touched);
            }
        };
        const std::jthread other(compare, Rng(1));
        compare(Rng(2));
    }
}

TEST(Query, BadArgumentsAreRefusedByName) {
    const World world = empty_world();
    const ShapeRef ball = shape_of(Sphere{1});
    EXPECT_EQ(world.ray_cast({NAN, 0, 0}, {}).error().field, "from");
    EXPECT_EQ(world.ray_cast_all({}, {0, 1e7, 0}).error().field, "to");
    EXPECT_EQ(world.shape_cast(nullptr, {}, {}).error().field, "shape");
    EXPECT_EQ(world.shape_cast(shape_of(Plane{}), {}, {}).error().field, "shape");
    EXPECT_EQ(world.shape_cast(ball, {}, {}, {0, 0, 0, 0}).error().field, "rotation");
    EXPECT_EQ(world.overlap(ball, {INFINITY, 0, 0}).error().field, "position");
}

}  // namespace
}  // namespace tumble::physics
