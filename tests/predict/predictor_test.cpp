#include "tests/predict/player.hpp"

namespace tumble::test {
namespace {

/// A walled yard 16 m across, with hills, stairs, a ramp and pillars, none of them on the grid of packed states.
server::Scene yard() {
    std::vector<std::vector<float>> heights(17, std::vector<float>(17));
    for (std::size_t z = 0; z < 17; ++z) {
        for (std::size_t x = 0; x < 17; ++x) {
            heights[z][x] = static_cast<float>(0.2 * std::sin(0.9 * static_cast<double>(x)) *
                                               std::cos(0.7 * static_cast<double>(z)));
        }
    }
    server::Scene scene{.bodies = {{.shape = HeightField{heights, 1}, .position = {-8.0007, 0, -8.0003}}}};
    for (const double side : {-7.5, 7.5}) {
        scene.bodies.push_back(block({0.3, 4, 8}, {side, 2, 0}));
        scene.bodies.push_back(block({8, 4, 0.3}, {0, 2, side}));
        scene.bodies.push_back(block({0.4, 2, 0.4}, {side / 3, 1, -3.0011}, {0, std::sin(0.3), 0, std::cos(0.3)}));
    }
    for (int i = 0; i < 4; ++i) scene.bodies.push_back(block({0.4, 0.3, 2}, {3.0005 + 0.8 * i, 0.2 * i, 4}));
    scene.bodies.push_back(block({2.5, 0.1, 2}, {-4, 0.5, 4}, {0, 0, std::sin(-0.14), std::cos(-0.14)}));
    return scene;
}

BodyDef football(Vec3 position) {
    return {.name = "ball",
            .shape = Sphere{0.35},
            .position = position,
            .mass = 2,
            .restitution = 0.5,
            .linear_damping = 0.6,
            .angular_damping = 0.6};
}

/// A game's loop at 60 frames a second, out of step with the ticks.
class Predict : public testing::Test {
protected:
    void start(server::Scene scene, const BodyDef& own, const LinkConditions& link = lossy_link,
               Transport transport = Transport::Udp) {
        rig.emplace(std::move(scene));
        seat = &rig->join(transport, link, {.packed = true, .predict = true});
        hero = seat->run(Spawn{own}).body;
        if (!own.character) seat->client.drive(hero);
        predictor.emplace(seat->client);
        play({}, 120);
        ASSERT_EQ(predictor->body(), hero);
    }

    /// The network runs between frames.
    void play(const Input& input, int frames = 1) {
        for (int i = 0; i < frames; ++i) {
            rig->run(++frame % 3 == 0 ? 16ms : 17ms);
            seat->client.set_input(input);
            predictor->update();
            if (const auto moved = predictor->correction(hero)) corrections.push_back(*moved);
            const ReplicaBody* ball = seat->client.replica().find("ball");
            if (ball == nullptr) continue;
            if (const auto moved = predictor->correction(ball->info.id)) ball_corrections.push_back(*moved);
        }
    }

    /// Runs at 5 m/s, a little off the ball's centre.
    [[nodiscard]] Input chase(Vec3 from, Vec3 ball) const {
        const double heading = std::atan2(ball.z - from.z, ball.x - from.x) + 0.2 * std::sin(frame / 40.0);
        return {.move = {5 * std::cos(heading), 0, 5 * std::sin(heading)}};
    }

    Vec3 drawn(std::string_view name = "hero") { return predictor->state(seat->body(name)).position; }

    /// At 5 m/s, turning four times a second, with a stop or a jump now and then.
    void wander(int seconds) {
        std::uniform_real_distribution<double> angle(0, 2 * std::numbers::pi);
        for (int leg = 0; leg < 4 * seconds; ++leg) {
            const double heading = angle(random), speed = leg % 7 == 6 ? 0 : 5;
            const Vec3 move{speed * std::cos(heading), 0, speed * std::sin(heading)};
            play({.move = move, .jump = leg % 9 == 4 ? 4.0 : 0.0});
            play({.move = move}, 14);
        }
    }

    std::optional<Rig> rig;
    Seat* seat = nullptr;
    std::optional<predict::Predictor> predictor;
    BodyId hero = BodyId::None;
    std::vector<double> corrections;
    std::vector<double> ball_corrections;
    std::minstd_rand random{3};
    int frame = 0;
};

TEST_F(Predict, ACharacterRespondsInTheVeryNextFrame) {
    start(scene_with_floor(), walker("hero"));
    for (int round = 0; round < 50; ++round) {
        const double from = drawn().x, speed = round % 2 == 0 ? 5 : -5;
        play({.move = {speed, 0, 0}});
        EXPECT_GT(predictor->state(seat->body("hero")).velocity.x / speed, 0) << round;
        EXPECT_GT((drawn().x - from) / speed, 0) << round;
        play({.move = {speed, 0, 0}}, 5);
        // After a tenth of a second, the server has not yet confirmed the move.
        EXPECT_NEAR((drawn().x - from) / speed, 0.1, 0.02);
        EXPECT_NEAR(seat->body("hero").state().position.x, from, 0.002);
        play({}, 40 + round % 3);
    }
}

TEST_F(Predict, WalkingOverStaticGroundIsCorrectedByUnderTwoCentimetres) {
    start(yard(), walker("hero", {0, 0.3, 0}));
    corrections.clear();
    wander(120);
    EXPECT_GT(corrections.size(), 3000U);
    EXPECT_LT(summarise("walking", corrections), 0.02);
    play({}, 60);
    EXPECT_LT(apart(drawn(), seat->body("hero").state().position), 0.002);
}

TEST_F(Predict, JitterDeepensTheBufferAndLeavesWalkingAsExact) {
    start(yard(), walker("hero", {0, 0.3, 0}), {.round_trip = 150ms, .jitter = 30ms, .loss = 0.05});
    corrections.clear();
    wander(60);
    EXPECT_LT(summarise("walking with jitter", corrections), 0.02);
}

TEST_F(Predict, AStreamPredictsAsWell) {
    start(yard(), walker("hero", {0, 0.3, 0}), {.round_trip = 150ms}, Transport::Tcp);
    corrections.clear();
    wander(20);
    EXPECT_LT(percentile(corrections, 0.99), 0.02);
}

TEST_F(Predict, APushedBallIsPredictedToo) {
    start(scene_with_floor({football({2.0007, 0.35, 0.1009})}), walker("hero"));
    corrections.clear();
    double travelled = 0;
    for (int i = 0; i < 120 * 60; ++i) {
        const Vec3 before = drawn("ball");
        play(chase(drawn(), before));
        travelled += apart(before, drawn("ball"));
        // If the ball were interpolated and not predicted, the character would be drawn inside it.
        ASSERT_GT(std::hypot(drawn("ball").x - drawn().x, drawn("ball").z - drawn().z), 0.3 + 0.35 - 0.1) << i;
    }
    EXPECT_GT(travelled, 300);
    EXPECT_LT(summarise("pushing, the character", corrections), 0.05);
    EXPECT_LT(summarise("pushing, the ball", ball_corrections), 0.1);
}

TEST_F(Predict, ABallThatIsFoughtOverIsCorrectedAndEndsWhereTheServerHasIt) {
    server::Scene pen = scene_with_floor({football({2.0007, 0.35, 0.1009})});
    for (const double side : {-6.0, 6.0}) {
        pen.bodies.push_back({.shape = Plane{{-side / 6, 0, 0}, 6}});
        pen.bodies.push_back({.shape = Plane{{0, 0, -side / 6}, 6}});
    }
    start(pen, walker("hero"));
    Seat& rival = rig->join(Transport::Udp, lossy_link, {.packed = true, .predict = true});
    rival.run(Spawn{walker("rival", {4, 0, 1})});
    predict::Predictor rivals(rival.client);
    corrections.clear();
    for (int i = 0; i < 60 * 60; ++i) {
        rivals.update();
        // Both run back to the middle now and then, so that the ball does not stay in a corner.
        const Vec3 goal = rivals.state(rival.body("ball")).position;
        rival.client.set_input(chase(rivals.state(rival.body("rival")).position, i % 200 < 50 ? Vec3{} : goal));
        play(chase(drawn(), i % 170 < 50 ? Vec3{} : drawn("ball")));
    }
    // No more than both can cover, at 5 m/s, before either hears of the other's turn.
    EXPECT_LT(summarise("contested, the character", corrections), 2 * 5 * 0.25);
    EXPECT_GT(summarise("contested, the ball", ball_corrections), 0);
    rival.client.set_input({});
    play({}, 900);
    for (const char* name : {"hero", "ball"}) EXPECT_LT(apart(drawn(name), seat->body(name).state().position), 0.01);
}

TEST_F(Predict, ABallThatIsLetGoFallsBackToTheSnapshotsWithoutTurningBack) {
    start(scene_with_floor({football({2, 0.35, 0})}), walker("hero"));
    const ReplicaBody& ball = seat->body("ball");
    EXPECT_FALSE(predictor->predicts(ball.info.id));
    play({.move = {5, 0, 0}}, 40);
    EXPECT_TRUE(predictor->predicts(ball.info.id));
    for (int i = 0; i < 150; ++i) {
        const double before = drawn("ball").x;
        play({});
        EXPECT_THAT(drawn("ball").x - before, testing::AllOf(testing::Gt(0), testing::Lt(0.15))) << i;
    }
    EXPECT_FALSE(predictor->predicts(ball.info.id));
    EXPECT_EQ(predictor->state(ball), ball.state_at(seat->client.draw_tick()));
}

TEST_F(Predict, ASmallSurpriseIsSmoothedAndATeleportIsNot) {
    start(scene_with_floor(), walker("hero"));
    const auto largest_move_after = [&](Vec3 place) {
        seat->client.send(Set{.body = hero, .position = place});
        double largest = 0;
        for (int i = 0; i < 90; ++i) {
            const Vec3 before = drawn();
            play({});
            largest = std::max(largest, apart(before, drawn()));
        }
        EXPECT_LT(apart(drawn(), place), 0.002);
        return largest;
    };
    EXPECT_NEAR(largest_move_after({1, 0, 0}), 1 - std::exp(-0.017 / 0.1), 0.015);
    EXPECT_NEAR(largest_move_after({21, 0, 0}), 20, 0.01);
    EXPECT_NEAR(largest_move_after({22.05, 0, 0}), 1.05, 0.01);
}

TEST_F(Predict, ATeleportedBallNeverGlidesWhetherItIsPredictedOrFallingBack) {
    start(scene_with_floor(), walker("hero"));
    // A touch holds it for 30 frames, and it falls back over the next 60.
    for (int wait = 0; wait <= 100; wait += 5) {
        const BodyId ball = seat->run(Spawn{football({drawn().x + 1.5, 0.35, 0})}).body;
        play({}, 20);
        while (!predictor->predicts(ball)) play({.move = {1, 0, 0}});
        play({.move = {-3, 0, 0}}, 10);
        play({}, wait);
        seat->client.send(Set{.body = ball, .position = Vec3{drawn("ball").x, 0.35, 1.5}});
        bool arrived = false;
        for (int i = 0; i < 120; ++i) {
            play({});
            arrived = arrived || drawn("ball").z > 0.75;
            ASSERT_NEAR(drawn("ball").z, arrived ? 1.5 : 0, 0.01) << wait << ", " << i;
        }
        EXPECT_TRUE(arrived);
        seat->run(Despawn{ball});
    }
}

TEST_F(Predict, ADynamicBodyIsPredictedFromItsForce) {
    start(scene_with_floor(), ball("hero", {0, 0.5, 0}));
    corrections.clear();
    play({.move = {400, 0, 0}}, 60);
    // A rolling solid ball gains F / (1.4 m) each second.
    EXPECT_NEAR(predictor->state(seat->body("hero")).velocity.x, 400 / (1.4 * 80), 0.1);
    play({.move = {0, 0, -400}}, 120);
    EXPECT_LT(percentile(corrections, 0.99), 0.02);
}

TEST_F(Predict, ARiderStaysOnItsPlatform) {
    const BodyDef platform{.name = "platform",
                           .shape = Box{{3, 0.2, 3}},
                           .motion = Motion::Kinematic,
                           .position = {0, -0.2, 0},
                           .velocity = {1, 0.2, 0}};
    start({.bodies = {platform}}, walker("hero", {0, 1, 0}));
    play({}, 60);
    corrections.clear();
    const double seat_x = drawn().x - drawn("platform").x;
    play({}, 120);
    EXPECT_NEAR(drawn().x - drawn("platform").x, seat_x, 0.01);
    EXPECT_NEAR(drawn().y - drawn("platform").y, 0.2, 0.01);
    EXPECT_LT(percentile(corrections, 1), 0.02);
}

TEST_F(Predict, AnotherCharacterBlocksTheWayButIsDrawnFromSnapshots) {
    start(scene_with_floor({walker("other", {2, 0, 0})}), walker("hero"));
    corrections.clear();
    play({.move = {5, 0, 0}}, 60);
    EXPECT_NEAR(drawn().x, 2 - 0.6, 0.01);
    EXPECT_FALSE(predictor->predicts(seat->body("other").info.id));
    EXPECT_LT(percentile(corrections, 1), 0.02);
}

TEST_F(Predict, LayersAreKnownToTheClient) {
    BodyDef ghost = block({0.2, 2, 2}, {2, 1, 0});
    ghost.mask = 2;
    start(scene_with_floor({ghost}), walker("hero"));
    corrections.clear();
    play({.move = {5, 0, 0}}, 60);
    EXPECT_GT(drawn().x, 4.8);
    EXPECT_LT(percentile(corrections, 1), 0.02);
    EXPECT_FALSE(rig->join(Transport::Udp).body("hero").info.traits);
}

TEST_F(Predict, ItStartsAfreshAfterTheGameHangs) {
    start(scene_with_floor(), walker("hero"));
    play({.move = {2, 0, 0}}, 30);
    seat->running = false;
    rig->run(3s);
    seat->running = true;
    play({}, 120);
    EXPECT_EQ(predictor->body(), hero);
    EXPECT_LT(apart(drawn(), seat->body("hero").state().position), 0.002);
}

TEST_F(Predict, ACharacterWithInertiaCrouchesUnderABeamWithNoCorrection) {
    BodyDef own = walker("hero");
    own.character = Character{.acceleration = 8, .braking = 12};
    start(scene_with_floor({block({0.5, 0.1, 5}, {6, 1.3, 0})}), own, usual_link);
    corrections.clear();
    play({.move = {4, 0, 0}}, 10);
    seat->client.send(Set{.body = hero, .shape = Capsule{{0, 0.3, 0}, {0, 0.7, 0}, 0.3}});
    play({.move = {4, 0, 0}}, 170);
    play({}, 60);
    EXPECT_GT(drawn().x, 10);
    EXPECT_LT(std::ranges::max(corrections), 0.001);
    EXPECT_EQ(predictor->state(seat->body("hero")).ground, seat->body("floor").info.id);
}

TEST_F(Predict, WallsThatAreDisabledOrShrunkAreOutOfTheWay) {
    server::Scene scene = scene_with_floor({block({0.2, 2, 5}, {3, 2, 0}), block({0.2, 2, 5}, {4, 2, 0})});
    scene.bodies[1].name = "gate", scene.bodies[2].name = "wall";
    scene.commands = {{240, {}, Set{.body = "gate", .enabled = false}},
                      {240, {}, Set{.body = "wall", .shape = Box{{0.2, 0.1, 5}}}}};
    start(scene, walker("hero"), usual_link);
    play({.move = {2, 0, 0}}, 45);
    while (rig->ticks() < 260) play({});
    corrections.clear();
    play({.move = {2, 0, 0}}, 150);
    EXPECT_GT(drawn().x, 6);
    EXPECT_LT(std::ranges::max(corrections), 0.001);
}

TEST_F(Predict, ALimpOrDisabledCharacterIsInterpolatedUntilItIsBack) {
    start(scene_with_floor(), walker("hero"));
    const std::array<std::pair<Set, Set>, 2> edits{
        {{{.body = hero, .motion = Motion::Dynamic}, {.body = hero, .motion = Motion::Kinematic}},
         {{.body = hero, .enabled = false}, {.body = hero, .enabled = true}}}};
    for (const auto& [away, back] : edits) {
        seat->client.send(away);
        play({}, 60);
        play({.move = {2, 0, 0}}, 10);
        EXPECT_EQ(predictor->body(), BodyId::None);
        EXPECT_EQ(drawn(), seat->body("hero").state_at(seat->client.draw_tick()).position);
        seat->client.send(back);
        play({.move = {2, 0, 0}}, 60);
        play({}, 90);
        EXPECT_EQ(predictor->body(), hero);
        EXPECT_LT(apart(drawn(), seat->body("hero").state().position), 0.002);
    }
}

TEST_F(Predict, APlayerWhoGetsIntoACarPredictsThatAndItsWheels) {
    start(scene_with_floor(), walker("hero"));
    seat->client.send(Set{.body = hero, .enabled = false});
    const BodyId driven = seat->run(Spawn{car("car", {5, 0.65, 0})}).body;
    play({.move = {0, 0, -1}}, 120);
    EXPECT_EQ(predictor->body(), driven);
    EXPECT_LT(drawn("car").z, seat->body("car").state().position.z - 0.5);
    play({.move = {-1, 0, -1}}, 3);
    EXPECT_GT(predictor->vehicle(seat->body("car"))->wheels[0].steer, 0.4);
    EXPECT_EQ(seat->body("car").vehicle()->wheels[0].steer, 0);
}

TEST_F(Predict, WaterHoldsUpAPredictedBody) {
    server::Scene scene = scene_with_floor();
    scene.fields = {Water{.min = {-20, 0, -20}, .max = {20, 5, 20}}};
    BodyDef own = ball("hero", {0, 5, 0});
    own.mass = 260;
    start(scene, own, usual_link);
    play({.move = {300, 0, 0}}, 120);
    EXPECT_NEAR(drawn().y, 5, 0.02);
    EXPECT_LT(percentile(corrections, 0.9), 0.002);
}

TEST_F(Predict, ItOutlastsAResumeADespawnAndALeave) {
    start(scene_with_floor(), walker("hero"));
    seat->change_address();
    play({.move = {2, 0, 0}}, 240);
    EXPECT_EQ(seat->client.counters().resumes, 1U);
    play({}, 90);
    EXPECT_LT(apart(drawn(), seat->body("hero").state().position), 0.002);

    seat->client.send(Despawn{hero});
    play({}, 40);
    EXPECT_EQ(predictor->body(), BodyId::None);
    hero = seat->run(Spawn{walker("hero")}).body;
    play({}, 30);
    EXPECT_EQ(predictor->body(), hero);
    seat->client.leave();
    play({}, 40);
    EXPECT_EQ(predictor->body(), BodyId::None);
}

}  // namespace
}  // namespace tumble::test
