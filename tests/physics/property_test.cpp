#include <set>

#include "server/physics/shapes/shape.hpp"
#include "tests/physics/random_scene.hpp"

namespace tumble::physics {
namespace {

struct Totals {
    DVec3 momentum;
    double energy = 0;
};

Totals totals_of(const TestScene& scene, const std::vector<std::pair<BodyId, ShapeRef>>& bodies) {
    Totals totals;
    for (const auto& [body, solid] : bodies) {
        const BodyState state = scene[body];
        const double mass = scene.world.mass(body);
        const Vec3 spin = unrotate(state.rotation * solid->principal_axes, state.angular_velocity);
        totals.momentum += state.velocity * mass;
        totals.energy += mass * (length_squared(state.velocity) + dot(scale(spin, spin), solid->moments)) / 2;
    }
    return totals;
}

TEST(Properties, CollisionsKeepMomentumAndGainNoEnergy) {
    const std::vector<NamedShape> kinds = solids();
    int collisions = 0;
    for (std::uint32_t seed = 0; seed < 1500; ++seed) {
        Rng rng(seed);
        TestScene scene({.gravity = {}, .sleep = false});
        std::vector<std::pair<BodyId, ShapeRef>> bodies;
        const float speed = rng.magnitude(0.3F, 1.3F), restitution = rng.one_in(2) ? 1 : rng.between(0, 1);
        for (const DVec3 from : {DVec3{2, 0, 0}, {-1, 1.7, 0}, {-1, -1.7, 0}}) {
            const ShapeRef solid = rng.pick(kinds).shape;
            bodies.emplace_back(scene.add({.shape = solid,
                                           .position = from,
                                           .rotation = rng.rotation(),
                                           .velocity = (widen(rng.vector(0.3F)) - from / 2) * speed,
                                           .angular_velocity = rng.vector(3),
                                           .mass = rng.magnitude(0, 1),
                                           .friction = rng.between(0, 1),
                                           .restitution = restitution,
                                           .bullet = rng.one_in(4)}),
                                solid);
        }
        const Totals before = totals_of(scene, bodies);
        scene.run(90);
        const Totals after = totals_of(scene, bodies);
        EXPECT_TRUE(near(after.momentum, before.momentum, 1e-3 * speed)) << seed;
        EXPECT_LE(after.energy, before.energy * 1.001) << seed;
        collisions += static_cast<int>(scene.all(EventKind::ContactBegin).size());
    }
    EXPECT_GT(collisions, 1500);
}

TEST(Properties, ABouncingBodyNeverRisesAboveItsEnergy) {
    const std::vector<NamedShape> kinds = solids();
    for (std::uint32_t seed = 0; seed < 100; ++seed) {
        Rng rng(seed);
        TestScene scene;
        scene.fix(rng.one_in(2) ? shape(Plane{}) : flat_grid(40, 2));
        const ShapeRef solid = rng.pick(kinds).shape;
        const BodyId body = scene.add({.shape = solid,
                                       .position = {0, 3, 0},
                                       .rotation = rng.rotation(),
                                       .angular_velocity = rng.vector(3),
                                       .mass = 1,
                                       .friction = rng.between(0, 1),
                                       .restitution = 1});
        const auto energy = [&] { return totals_of(scene, {{body, solid}}).energy + gravity * scene[body].position.y; };
        const double start = energy();
        double most = 0;
        scene.run(300, [&] { most = std::max(most, energy()); });
        EXPECT_LE(most, start * 1.002) << seed;
    }
}

BodyDef extreme_body(Rng& rng) {
    const float size = rng.magnitude(-2.3F, 2.7F);
    const bool dynamic = !rng.one_in(4);
    return {.shape = rng.one_in(3) ? block(size, rng.magnitude(-2.3F, 1), size) : rng.pick(solids(size)).shape,
            .motion = dynamic ? Motion::Dynamic : Motion::Kinematic,
            .position = widen(rng.vector(rng.one_in(2) ? 0 : size)),
            .rotation = rng.one_in(2) ? Quat{} : rng.rotation(),
            .velocity = widen(rng.vector(rng.magnitude(-3, 4.9F))),
            .angular_velocity = rng.vector(rng.magnitude(-3, 2.9F)),
            .mass = rng.magnitude(-8.9F, 15.9F),
            .friction = rng.magnitude(-2, 1.9F),
            .restitution = rng.one_in(2) ? 0 : rng.between(0, 10),
            .linear_damping = rng.one_in(2) ? 0 : rng.magnitude(-2, 2.9F),
            .bullet = rng.one_in(3)};
}

TEST(Properties, NoValidSceneGivesNaN) {
    for (std::uint32_t seed = 0; seed < 150; ++seed) {
        Rng rng(seed);
        TestScene scene({.tick_rate = rng.magnitude(0.5F, 3),
                         .gravity = widen(rng.vector(rng.magnitude(0, 5.9F))),
                         .dimensions = rng.one_in(4) ? 2 : 3,
                         .integrator = static_cast<Integrator>(seed % 4)});
        scene.fix(rng.one_in(2) ? shape(Plane{}) : flat_grid(4, 3));
        std::vector<BodyId> bodies;
        for (int i = 0; i < 6; ++i) {
            const BodyId body = bodies.emplace_back(scene.add(extreme_body(rng)));
            if (scene.world.motion(body) != Motion::Dynamic) continue;
            const DVec3 point = widen(rng.vector(rng.magnitude(-2, 3)));
            const Motor motor{rng.between(-1000, 1000), rng.magnitude(0, 17.9F)};
            const std::vector<decltype(JointDef::type)> joints{
                FixedJoint{point}, BallJoint{.anchor = point, .cone = 0.0F},
                HingeJoint{point, {1, 2, 3}, Range{1, 2}, motor}, SliderJoint{point, {0, 0, 1}, {}, motor},
                DistanceJoint{point, point, {}, JointSpring{motor.max_force}}};
            if (i > 0 && rng.one_in(2)) scene.join({rng.pick(joints), body, bodies[0]});
            if (rng.one_in(3)) must(scene.world.apply_force(body, rng.vector(rng.magnitude(0, 17.9F)), point, 5));
            if (rng.one_in(3)) must(scene.world.apply_impulse(body, rng.vector(rng.magnitude(0, 17.9F)), point));
            if (rng.one_in(6)) must(scene.world.add_field(Spring{body, point, motor.max_force, 1}));
        }
        if (rng.one_in(4)) must(scene.world.add_field(Attractor{{}, rng.magnitude(0, 17.9F)}));

        bool finite = true;
        scene.run(12, [&] {
            for (const BodyId body : scene.world.bodies()) {
                const BodyState s = scene[body];
                finite &= std::isfinite(length(s.position) + length(s.velocity) + length(s.angular_velocity)) &&
                          std::abs(dot(s.rotation, s.rotation) - 1) < 1e-3F;
            }
        });
        for (const Event& event : scene.events)
            finite &= std::isfinite(length(event.point) + event.speed + event.impulse);
        EXPECT_TRUE(finite) << seed;
    }
}

TEST(Properties, EveryBeginGetsExactlyOneEnd) {
    TestScene scene;
    add_mixed_scene(scene, 300);
    Rng rng(11);
    scene.run(300, [&] { apply_random_edit(scene.world, rng); });
    for (const BodyId body : scene.world.bodies()) must(scene.world.remove_body(body));
    scene.run(1);

    std::set<std::array<std::uint32_t, 4>> open;
    for (const Event& event : scene.events) {
        const std::array pair{event.a.slot, event.a.generation, event.b.slot, event.b.generation};
        if (event.kind == EventKind::ContactBegin || event.kind == EventKind::TriggerEnter) {
            ASSERT_TRUE(open.insert(pair).second);
        } else if (event.kind == EventKind::ContactEnd || event.kind == EventKind::TriggerExit) {
            ASSERT_EQ(open.erase(pair), 1);
        }
    }
    EXPECT_TRUE(open.empty());
    EXPECT_GT(scene.events.size(), 1000);
}

TEST(Properties, NothingInAMixedSceneGetsThroughAWallOrTheGround) {
    TestScene scene;
    add_mixed_scene(scene, 400);
    scene.run(400);
    for (const BodyId body : scene.world.bodies()) {
        if (scene.world.motion(body) != Motion::Dynamic) continue;
        const DVec3 at = scene[body].position;
        EXPECT_LT(std::max(std::abs(at.x), std::abs(at.z)), 7.5 - 0.3) << at;
        EXPECT_GT(at.y, 0.02 * at.x * at.z + 0.3) << at;
    }
}

}  // namespace
}  // namespace tumble::physics
