#pragma once

#include "tests/physics/rng.hpp"
#include "tests/physics/test_scene.hpp"

namespace tumble::physics {

/// Adds every kind of body and joint, dropped onto hills inside walls.
inline void add_mixed_scene(TestScene& scene, int count) {
    Rng rng(7);
    scene.fix(grid(16, 1, [](float x, float z) { return 0.02F * x * z; }));
    for (const Vec3 inward : {Vec3{1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}}) scene.fix(shape(Plane{inward, 7.5F}));
    scene.add({.shape = block(3, 0.3F, 0.2F),
               .motion = Motion::Kinematic,
               .position = {0, 0.6, 0},
               .angular_velocity = {0, 1, 0}});
    scene.add({.shape = cube(2), .motion = Motion::Static, .position = {3, 1, 3}, .trigger = true});

    const std::vector<NamedShape> kinds = solids(0.35F);
    BodyId last;
    for (int i = 0; i < count; ++i) {
        const int column = i % 11, row = i / 11 % 11, layer = i / 121;
        const DVec3 position{1.25 * column - 6.25, 2 + 1.25 * layer, 1.25 * row - 6.25};
        const BodyId body = scene.add({.shape = rng.pick(kinds).shape,
                                       .position = position,
                                       .rotation = rng.rotation(),
                                       .velocity = widen(rng.vector(i % 37 == 0 ? 40 : 2)),
                                       .restitution = i % 9 == 0 ? 0.6F : 0,
                                       .bullet = i % 37 == 0});
        const DVec3 anchor = position - DVec3{0.6, 0, 0};
        const std::vector<decltype(JointDef::type)> joints{FixedJoint{anchor},
                                                           BallJoint{anchor},
                                                           BallJoint{.anchor = anchor, .cone = 0.5F},
                                                           HingeJoint{anchor, {0, 0, 1}, Range{-1, 1}, Motor{1, 50}},
                                                           SliderJoint{anchor, {1, 0, 0}, Range{0, 0.5F}},
                                                           DistanceJoint{position, anchor}};
        if (column % 4 == 1) scene.join({rng.pick(joints), body, last, i % 5 == 0 ? 2e4F : 1e9F});
        last = body;
    }
}

/// One edit of any kind, valid or not.
inline void apply_random_edit(World& world, Rng& rng) {
    const std::vector<BodyId> bodies = world.bodies();
    const BodyId body = rng.pick(bodies);
    const DVec3 place = widen(rng.vector(5)) + DVec3{0, 7, 0};
    if (rng.one_in(4)) {
        must(world.add_body({.shape = rng.pick(solids(0.3F)).shape, .position = place}));
    } else if (world.motion(body) != Motion::Dynamic) {
        return;
    } else if (rng.one_in(3)) {
        must(world.remove_body(body));
    } else if (rng.one_in(2)) {
        must(world.apply_force(body, rng.vector(5000), {}, 10));
    } else {
        must(world.edit_body(body, {.position = place}));
    }
}

}  // namespace tumble::physics
