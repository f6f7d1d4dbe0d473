#include <set>

#include "server/physics/shapes/shape.hpp"
#include "tests/physics/random_scene.hpp"

namespace tumble::physics {
namespace {

struct Totals {
    DVec3 momentum;
    double energy = 0;
};

Totals totals_of(const Stage& stage, const std::vector<std::pair<BodyId, ShapeRef>>& bodies) {
    Totals totals;
    for (const auto& [body, solid] : bodies) {
        const BodyState state = stage[body];
        const double mass = stage.world.mass(body);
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
        Dice dice(seed);
        Stage stage({.gravity = {}, .sleep = false});
        std::vector<std::pair<BodyId, ShapeRef>> bodies;
        const float speed = dice.magnitude(0.3F, 1.3F), restitution = dice.one_in(2) ? 1 : dice.between(0, 1);
        for (const DVec3 from : {DVec3{2, 0, 0}, {-1, 1.7, 0}, {-1, -1.7, 0}}) {
            const ShapeRef solid = dice.pick(kinds).shape;
            bodies.emplace_back(stage.add({.shape = solid,
                                           .position = from,
                                           .rotation = dice.rotation(),
                                           .velocity = (widen(dice.vector(0.3F)) - from / 2) * speed,
                                           .angular_velocity = dice.vector(3),
                                           .mass = dice.magnitude(0, 1),
                                           .friction = dice.between(0, 1),
                                           .restitution = restitution,
                                           .bullet = dice.one_in(4)}),
                                solid);
        }
        const Totals before = totals_of(stage, bodies);
        stage.run(90);
        const Totals after = totals_of(stage, bodies);
        EXPECT_TRUE(near(after.momentum, before.momentum, 1e-3 * speed)) << seed;
        EXPECT_LE(after.energy, before.energy * 1.001) << seed;
        collisions += static_cast<int>(stage.all(EventKind::ContactBegin).size());
    }
    EXPECT_GT(collisions, 1500);
}

TEST(Properties, ABouncingBodyNeverRisesAboveItsEnergy) {
    const std::vector<NamedShape> kinds = solids();
    for (std::uint32_t seed = 0; seed < 100; ++seed) {
        Dice dice(seed);
        Stage stage;
        stage.fix(dice.one_in(2) ? shape(Plane{}) : flat_grid(40, 2));
        const ShapeRef solid = dice.pick(kinds).shape;
        const BodyId body = stage.add({.shape = solid,
                                       .position = {0, 3, 0},
                                       .rotation = dice.rotation(),
                                       .angular_velocity = dice.vector(3),
                                       .mass = 1,
                                       .friction = dice.between(0, 1),
                                       .restitution = 1});
        const auto energy = [&] { return totals_of(stage, {{body, solid}}).energy + gravity * stage[body].position.y; };
        const double start = energy();
        double most = 0;
        stage.run(300, [&] { most = std::max(most, energy()); });
        EXPECT_LE(most, start * 1.002) << seed;
    }
}

BodyDef extreme_body(Dice& dice) {
    const float size = dice.magnitude(-2.3F, 2.7F);
    const bool dynamic = !dice.one_in(4);
    return {.shape = dice.one_in(3) ? block(size, dice.magnitude(-2.3F, 1), size) : dice.pick(solids(size)).shape,
            .motion = dynamic ? Motion::Dynamic : Motion::Kinematic,
            .position = widen(dice.vector(dice.one_in(2) ? 0 : size)),
            .rotation = dice.one_in(2) ? Quat{} : dice.rotation(),
            .velocity = widen(dice.vector(dice.magnitude(-3, 4.9F))),
            .angular_velocity = dice.vector(dice.magnitude(-3, 2.9F)),
            .mass = dice.magnitude(-8.9F, 15.9F),
            .friction = dice.magnitude(-2, 1.9F),
            .restitution = dice.one_in(2) ? 0 : dice.between(0, 10),
            .linear_damping = dice.one_in(2) ? 0 : dice.magnitude(-2, 2.9F),
            .bullet = dice.one_in(3)};
}

TEST(Properties, NoValidSceneGivesNaN) {
    for (std::uint32_t seed = 0; seed < 150; ++seed) {
        Dice dice(seed);
        Stage stage({.tick_rate = dice.magnitude(0.5F, 3),
                     .gravity = widen(dice.vector(dice.magnitude(0, 5.9F))),
                     .dimensions = dice.one_in(4) ? 2 : 3,
                     .integrator = static_cast<Integrator>(seed % 4)});
        stage.fix(dice.one_in(2) ? shape(Plane{}) : flat_grid(4, 3));
        std::vector<BodyId> bodies;
        for (int i = 0; i < 6; ++i) {
            const BodyId body = bodies.emplace_back(stage.add(extreme_body(dice)));
            if (stage.world.motion(body) != Motion::Dynamic) continue;
            const DVec3 point = widen(dice.vector(dice.magnitude(-2, 3)));
            const Motor motor{dice.between(-1000, 1000), dice.magnitude(0, 17.9F)};
            const std::vector<decltype(JointDef::type)> joints{
                FixedJoint{point}, BallJoint{.anchor = point, .cone = 0.0F},
                HingeJoint{point, {1, 2, 3}, Range{1, 2}, motor}, SliderJoint{point, {0, 0, 1}, {}, motor},
                DistanceJoint{point, point, {}, JointSpring{motor.max_force}}};
            if (i > 0 && dice.one_in(2)) stage.join({dice.pick(joints), body, bodies[0]});
            if (dice.one_in(3)) must(stage.world.apply_force(body, dice.vector(dice.magnitude(0, 17.9F)), point, 5));
            if (dice.one_in(3)) must(stage.world.apply_impulse(body, dice.vector(dice.magnitude(0, 17.9F)), point));
            if (dice.one_in(6)) must(stage.world.add_field(Spring{body, point, motor.max_force, 1}));
        }
        if (dice.one_in(4)) must(stage.world.add_field(Attractor{{}, dice.magnitude(0, 17.9F)}));

        bool finite = true;
        stage.run(12, [&] {
            for (const BodyId body : stage.world.bodies()) {
                const BodyState s = stage[body];
                finite &= std::isfinite(length(s.position) + length(s.velocity) + length(s.angular_velocity)) &&
                          std::abs(dot(s.rotation, s.rotation) - 1) < 1e-3F;
            }
        });
        for (const Event& event : stage.events)
            finite &= std::isfinite(length(event.point) + event.speed + event.impulse);
        EXPECT_TRUE(finite) << seed;
    }
}

TEST(Properties, EveryBeginGetsExactlyOneEnd) {
    Stage stage;
    add_jumble(stage, 300);
    Dice dice(11);
    stage.run(300, [&] { meddle(stage.world, dice); });
    for (const BodyId body : stage.world.bodies()) must(stage.world.remove_body(body));
    stage.run(1);

    std::set<std::array<std::uint32_t, 4>> open;
    for (const Event& event : stage.events) {
        const std::array pair{event.a.slot, event.a.generation, event.b.slot, event.b.generation};
        if (event.kind == EventKind::ContactBegin || event.kind == EventKind::TriggerEnter) {
            ASSERT_TRUE(open.insert(pair).second);
        } else if (event.kind == EventKind::ContactEnd || event.kind == EventKind::TriggerExit) {
            ASSERT_EQ(open.erase(pair), 1);
        }
    }
    EXPECT_TRUE(open.empty());
    EXPECT_GT(stage.events.size(), 1000);
}

TEST(Properties, NothingInAJumbleGetsThroughAWallOrTheGround) {
    Stage stage;
    add_jumble(stage, 400);
    stage.run(400);
    for (const BodyId body : stage.world.bodies()) {
        if (stage.world.motion(body) != Motion::Dynamic) continue;
        const DVec3 at = stage[body].position;
        EXPECT_LT(std::max(std::abs(at.x), std::abs(at.z)), 7.5 - 0.3) << at;
        EXPECT_GT(at.y, 0.02 * at.x * at.z + 0.3) << at;
    }
}

}  // namespace
}  // namespace tumble::physics
