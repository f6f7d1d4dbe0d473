#include "tests/vehicle/cars.hpp"

namespace tumble::physics {
namespace {

class RoughDriving : public AtTickRate {};
RUN_AT_EACH_TICK_RATE(RoughDriving);

/// A vehicle with a pair of wheels at each of `axles`, whose springs sag by 0.1 m under `mass`.
BodyDef lorry(float mass, DVec3 position, Vec3 half_size, const std::vector<float>& axles) {
    const float share = mass / static_cast<float>(2 * axles.size());
    Vehicle vehicle{.forward = {1, 0, 0}};
    for (const float x : axles) {
        for (const float z : {-1.1F, 1.1F}) {
            vehicle.wheels.push_back({.position = {x, -0.6F, z},
                                      .radius = 0.5F,
                                      .stiffness = 98.1F * share,
                                      .damping = 10 * share,
                                      .max_brake = 10 * share});
        }
    }
    return {.shape = shape(Box{half_size}), .position = position, .mass = mass, .vehicle = vehicle};
}

struct Rig {
    BodyId truck, trailer;
};

/// 40 t on eight wheels, with 40 kN to pull, and a trailer of 20 t on a ball joint.
Rig add_rig(TestScene& scene) {
    BodyDef truck = lorry(40'000, {0, 1, 0}, {4, 0.4F, 1.2F}, {3, 1.6F, -1.6F, -3});
    for (Wheel& wheel : truck.vehicle->wheels)
        wheel.max_torque = 2500, wheel.max_steer = std::max(0.1F * (wheel.position.x + 2.3F), 0.0F);
    for (std::size_t i = 4; i < 8; ++i) truck.vehicle->wheels[i].max_steer = 0;
    const Rig rig{scene.add(truck), scene.add(lorry(20'000, {-9, 1, 0}, {3.5F, 0.4F, 1.2F}, {-0.2F, -1.4F}))};
    scene.join({BallJoint{{-4.5, 1, 0}}, rig.trailer, rig.truck});
    return rig;
}

TEST_P(RoughDriving, ATruckPullsItsTrailerRoundABendAndParks) {
    Road road(at_rate());
    const auto [truck, trailer] = add_rig(road);
    drive(road, truck, {.throttle = 1});
    road.run(ticks(6));
    EXPECT_TRUE(near(road[trailer].velocity, {6 * 40'000 / (rolling_mass * 60'000), 0, 0}, 0.03));
    drive(road, truck, {.throttle = 0.3F, .steer = 0.6F});
    EXPECT_LT(peak(road, 6, [&] { return 1 - uprightness(road[trailer]); }), 0.01);
    EXPECT_LT(road[trailer].position.z, -2);
    drive(road, truck, {.brake = 1});
    road.run(ticks(5));
    EXPECT_TRUE(road[trailer].asleep);
}

TEST_P(RoughDriving, ATrucksBrakesHoldItsTrailerOnAHill) {
    Road road(at_rate({.gravity = {-2, -gravity, 1}, .sleep = false}));
    const auto [truck, trailer] = add_rig(road);
    drive(road, truck, {.brake = 1});
    road.run(ticks(6));
    const DVec3 settled = road[trailer].position;
    road.run(ticks(5));
    EXPECT_TRUE(near(road[trailer].position, settled, 5e-4));
}

TEST_P(RoughDriving, AToyDrivesAndParksOnSoftSpringsAndOnACarsSprings) {
    for (const bool soft : {true, false}) {
        Road road(at_rate());
        BodyDef toy = car({0, 0.07, 0});
        toy.shape = block(0.2F, 0.015F, 0.08F), toy.mass = 2;
        for (Wheel& wheel : toy.vehicle->wheels) {
            wheel.position *= 0.1F, wheel.radius = 0.035F, wheel.travel = 0.025F, wheel.max_torque = 0.05F;
            if (soft) wheel.stiffness = 500, wheel.damping = 15;
        }
        const BodyId body = road.add(toy);
        drive(road, body, {.throttle = 1});
        road.run(ticks(2));
        EXPECT_TRUE(near(road[body].velocity, {2 * 0.2 / 0.035 / (rolling_mass * 2), 0, 0}, 0.05));
        drive(road, body, {.steer = 1, .brake = 1});
        road.run(ticks(3));
        EXPECT_NEAR(road[body].position.y, 0.07 - 2 * gravity / (4 * toy.vehicle->wheels[0].stiffness), 3e-4);
        EXPECT_TRUE(road[body].asleep);
    }
}

TEST_P(RoughDriving, AThreeWheelerTurnsOnItsCircle) {
    Road road(at_rate());
    BodyDef def = car({0, ride_height, 0}, {1.5, 0, 0});
    def.vehicle->wheels.erase(def.vehicle->wheels.begin());
    Wheel& front = def.vehicle->wheels[0];
    front.position.z = 0, front.stiffness *= 2, front.damping *= 2;
    const BodyId body = road.add(def);
    drive(road, body, {.steer = 1});
    road.run(ticks(3));
    EXPECT_NEAR(length(road[body].velocity) / road[body].angular_velocity.y,
                std::hypot(wheelbase / std::tan(0.5), wheelbase / 2), 0.05);
}

TEST_P(RoughDriving, ATankOnTheMostWheelsGoesStraightWhateverTheSteering) {
    Road road(at_rate());
    std::vector<float> axles(32);
    for (std::size_t i = 0; i < axles.size(); ++i) axles[i] = 0.2F * (static_cast<float>(i) - 15.5F);
    BodyDef def = lorry(50'000, {0, 1, 0}, {3.5F, 0.4F, 1.2F}, axles);
    for (Wheel& wheel : def.vehicle->wheels) wheel.max_torque = 1000;
    const BodyId body = road.add(def);
    drive(road, body, {.throttle = 1, .steer = 1});
    road.run(ticks(2));
    EXPECT_TRUE(near(road[body].velocity, {2 * 128'000 / (rolling_mass * 50'000), 0, 0}, 0.03));
}

TEST_P(RoughDriving, LockedAxesHoldWhileItDrives) {
    for (const unsigned locks : {0b100'000U, 0b100'011U, 0b000'101U, 0b010'111U, 0b000'001U}) {
        SCOPED_TRACE(locks);
        Road road(at_rate());
        BodyDef def = car();
        def.lock_position = {false, (locks & 0b010'000U) != 0, (locks & 0b100'000U) != 0};
        def.lock_rotation = {(locks & 1) != 0, (locks & 2) != 0, (locks & 4) != 0};
        const BodyId body = road.add(def);
        drive(road, body, {.throttle = 1});
        road.run(ticks(2));
        EXPECT_TRUE(near(road[body].velocity, {2 * full_acceleration, 0, 0}, 0.05));
        EXPECT_NEAR(road[body].position.y, ride_height, 0.002);
        drive(road, body, {.steer = 0.2F});
        road.run(ticks(2));
        EXPECT_GT(uprightness(road[body]), 0.99);
        EXPECT_TRUE(!def.lock_position[2] || road[body].position.z == 0);
        EXPECT_TRUE(!def.lock_rotation[0] || road[body].angular_velocity.x == 0);
    }
}

TEST_P(RoughDriving, ItsCentreOfMassDecidesEachAxlesLoad) {
    Road road(at_rate());
    BodyDef def = car();
    def.center_of_mass = Vec3{wheelbase / 4, -0.55F, 0}, def.inertia = Vec3{500, 2000, 2000};
    const BodyId body = road.add(def);
    drive(road, body, {.handbrake = 1});
    road.run(ticks(5));
    EXPECT_NEAR(wheel_of(road, body, FrontLeft).travel, 1.5 * car_sag, 0.002);
    EXPECT_NEAR(wheel_of(road, body, RearLeft).travel, 0.5 * car_sag, 0.002);

    const std::vector<ContactPoint> points = must(road.world.contacts(body));
    ASSERT_EQ(points.size(), 4);
    double impulse = 0;
    for (const ContactPoint& point : points) {
        EXPECT_EQ(point.body, road.ground);
        EXPECT_NEAR(point.point.y, 0, 0.001);
        impulse += point.impulse * point.normal.y;
    }
    EXPECT_NEAR(impulse * GetParam(), car_mass * gravity, 30);
    EXPECT_EQ(must(road.world.contacts(road.ground)).size(), 4);
}

TEST_P(RoughDriving, AnUpsideDownCarLiesOnItsRoofAndSpinsItsWheels) {
    Road road(at_rate());
    BodyDef def = car({0, 0.3, 0});
    def.rotation = {1, 0, 0, 0};
    const BodyId body = road.add(def);
    drive(road, body, {.throttle = 1});
    road.run(ticks(2));
    EXPECT_TRUE(near(road[body].position, {0, 0.15, 0}, 0.002));
    EXPECT_GT(wheel_of(road, body, 0).spin, 50);
    EXPECT_FALSE(wheel_of(road, body, 0).grounded);
    drive(road, body, {});
    road.run(ticks(1));
    EXPECT_TRUE(road[body].asleep);
}

TEST_P(RoughDriving, ACarThatTipsBackFromItsSideLandsOnItsWheels) {
    Road road(at_rate());
    BodyDef def = car({0, 0.82, 0});
    def.rotation = rotation_by({1.3F, 0, 0});
    const BodyId body = road.add(def);
    // Its lower wheels are in the ground, and pushing them out may lift it only as far as standing on them does.
    EXPECT_LT(peak(road, 5, [&] { return road[body].position.y; }), std::hypot(0.9, unloaded_height));
    EXPECT_GT(uprightness(road[body]), 0.99);
}

TEST_P(RoughDriving, ACarInTheAirFliesLikeAnyBody) {
    Road road(at_rate());
    const BodyId body = road.add(car({0, 20, 0}, {10, 0, 0}));
    drive(road, body, {.throttle = 1, .steer = 1});
    road.run(ticks(1));
    EXPECT_TRUE(near(road[body].position, {10, 20 - gravity / 2, 0}, 1e-6));
}

TEST_P(RoughDriving, AHardLandingStopsAtTheHardStopsAndKeepsItsCourse) {
    for (const double height : {2.0, 6.1, 20.3}) {
        SCOPED_TRACE(height);
        Road road(at_rate());
        const BodyId body = road.add(car({0, height, 0}, {20, 0, 0}));
        EXPECT_LT(peak(road, 4, [&] { return unloaded_height - road[body].position.y; }), 0.255);
        EXPECT_TRUE(near(road[body].velocity, {20, 0, 0}, 0.3));
        EXPECT_NEAR(road[body].position.y, ride_height, 0.005);
    }
}

TEST_P(RoughDriving, AWallStopsItAndLeavesItOnItsWheels) {
    for (const float restitution : {0.0F, 0.3F}) {
        for (const double wall : {10.0, 10.4, 10.9}) {
            SCOPED_TRACE(testing::Message() << wall << " m, restitution " << restitution);
            Road road(at_rate());
            road.fix(block(0.1F, 3, 10), {wall + 0.1, 0, 0});
            BodyDef def = car({0, ride_height, 0}, {40, 0, 0});
            def.restitution = restitution;
            const BodyId body = road.add(def);
            double deepest = 0;
            const double bounce = peak(road, 2, [&] {
                deepest = std::max(deepest, road[body].position.x + 2 - wall);
                return std::abs(road[body].position.y - ride_height);
            });
            EXPECT_LT(deepest, 0.02);
            EXPECT_LT(bounce, 0.06);
            // The wheels still spin forward after the bounce.
            const double rebound = -40 * (restitution - (rolling_mass - 1)) / rolling_mass;
            EXPECT_NEAR(road[body].velocity.x, std::min(rebound, 0.0), 0.5);
        }
    }
}

TEST_P(RoughDriving, TwoCarsThatCrashKeepTheirMomentum) {
    Road road(at_rate());
    const BodyId parked = road.add(car({20, ride_height, 0}));
    road.run(ticks(1));
    const BodyId fast = road.add(car({0, ride_height, 0}, {30, 0, 0}));
    road.run(ticks(3));
    EXPECT_NEAR(road[parked].velocity.x + road[fast].velocity.x, 30, 0.2);
    EXPECT_GT(road[parked].velocity.x, 14);
    for (const BodyId body : {parked, fast}) EXPECT_NEAR(road[body].position.y, ride_height, 0.01);
}

TEST_P(RoughDriving, ItLoopsTheLoop) {
    constexpr float radius = 12;
    constexpr std::uint32_t strips = 160;
    Mesh loop;
    for (std::uint32_t i = 0; i < strips; ++i) {
        const float angle = 2 * pi * static_cast<float>(i) / strips;
        for (const float z : {-5.0F, 5.0F})
            loop.vertices.push_back({radius * std::sin(angle), -radius * std::cos(angle), z});
        const std::uint32_t next = 2 * ((i + 1) % strips);
        loop.triangles.insert(loop.triangles.end(), {{2 * i, 2 * i + 1, next}, {next, 2 * i + 1, next + 1}});
    }
    TestScene scene(at_rate());
    scene.fix(shape(loop), {}, 1);
    BodyDef def = car({0, 0.62 - radius, 0}, {28, 0, 0});
    def.angular_velocity = {0, 0, 28 / (radius - 0.62F)};
    for (Wheel& wheel : def.vehicle->wheels) wheel.stiffness *= 5, wheel.damping *= 2;
    const BodyId body = scene.add(def);
    const auto energy = [&] {
        const BodyState state = scene[body];
        constexpr double pitch_moment = (2 * 2 + 0.15 * 0.15) / 3;
        double sum = (length_squared(state.velocity) + pitch_moment * length_squared(state.angular_velocity)) / 2;
        for (std::size_t i = 0; i < 4; ++i) {
            const WheelState wheel = wheel_of(scene, body, i);
            sum += 5 * spring_rate * wheel.travel * wheel.travel / (2 * car_mass) +
                   (rolling_mass - 1) / 4 * std::pow(wheel.spin * wheel_radius, 2) / 2;
        }
        return sum + gravity * (state.position.y + radius);
    };
    scene.run(ticks(0.1));
    const double first = energy();
    double highest = 0, most_energy = 0;
    const double astray = peak(scene, 3.5, [&] {
        highest = std::max(highest, scene[body].position.y), most_energy = std::max(most_energy, energy());
        return std::abs(length(scene[body].position) - (radius - 0.68));
    });
    EXPECT_GT(highest, radius - 0.9);
    EXPECT_LT(astray, 0.12);
    EXPECT_LT(most_energy, 1.002 * first);
    EXPECT_GT(energy(), 0.9 * first);
}

TEST_P(RoughDriving, ACarThatIsPutDownTooLowStandsUpWithoutLeaping) {
    Road road(at_rate());
    const BodyId body = road.add(car({0, 0.2, 0}));
    EXPECT_LT(peak(road, 4, [&] { return road[body].position.y; }), unloaded_height);
    EXPECT_NEAR(road[body].position.y, ride_height, 0.002);
}

}  // namespace
}  // namespace tumble::physics
