#include "server/rules/rules.hpp"

#include "sdk/core/predict/predictor.hpp"
#include "tests/predict/fixture.hpp"

namespace tumble::test {
namespace {

struct Match {
    bool frozen = false;
    int shots = 0;
    int hits = 0;
    int plain_hits = 0;  ///< Had the shots not been compensated.
};

/// Gives each player a character, and shoots along its aim when it presses a button.
class ShooterRules : public server::Rules {
public:
    explicit ShooterRules(Match& match) : match_(match) {}

    void join(server::Game& game, const server::PlayerInfo& player) override {
        game.apply(Spawn{walker("hero", {0, 0, -5})}, player.id);
    }

    Result<void> allow(server::Game& /*game*/, const server::PlayerInfo& /*player*/,
                       const Command& /*command*/) override {
        if (match_.frozen) return fail("wait for the whistle");
        return {};
    }

    void input(server::Game& game, const server::PlayerInfo& /*player*/, const PlayerInput& given) override {
        if (given.input.pressed == 0) return;
        const RayCast ray{.from = {0, 1, 0}, .to = given.input.aim, .moment = given.moment};
        ++match_.shots;
        match_.hits += game.apply(ray).hit ? 1 : 0;
        match_.plain_hits += game.apply(RayCast{ray.from, ray.to}).hit ? 1 : 0;
    }

private:
    Match& match_;
};

server::HostSettings settings_for(Match& match) {
    server::HostSettings settings;
    settings.rules = [&match](const std::string& /*world*/) { return std::make_unique<ShooterRules>(match); };
    return settings;
}

TEST(LagCompRules, EachPressIsOneFairShotOnThePlayersBehalf) {
    const BodyDef target{.name = "target",
                         .shape = Sphere{0.25},
                         .motion = Motion::Kinematic,
                         .position = {-130, 1, 100},
                         .velocity = {10, 0, 0}};
    Match match;
    Rig rig(scene_with_floor({target}), settings_for(match));
    Seat& seat = rig.join(Transport::Udp, {.round_trip = 200ms, .jitter = 10ms, .loss = 0.05, .duplicates = 0.05});
    seat.client.set_input({});
    rig.run(3s);
    for (int i = 0; i < 200; ++i) {
        seat.client.set_input({.aim = seat.body("target").state_at(seat.client.draw_tick()).position, .pressed = 1});
        // The aim changes again within the same tick.
        seat.client.set_input({.aim = {0, 10, 0}});
        rig.run(93ms);
    }
    rig.run(1s);
    EXPECT_EQ(match.shots, 200);
    EXPECT_GE(match.hits, 198);
    EXPECT_EQ(match.plain_hits, 0);
}

TEST(PredictRules, AVetoStopsTheCharacterAndItsPrediction) {
    Match match;
    Rig rig(scene_with_floor(), settings_for(match));
    Seat& seat = rig.join(Transport::Udp, usual_link, {.predict = true});
    predict::Predictor predictor(seat.client);
    seat.client.set_input({.move = {2, 0, 0}});
    const auto speed_a_second_later = [&] {
        for (int frame = 0; frame < 60; ++frame) {
            rig.run(17ms);
            predictor.update();
        }
        EXPECT_NEAR(predictor.state(seat.body("hero")).velocity.x, seat.body("hero").state().velocity.x, 1e-3);
        return seat.body("hero").state().velocity.x;
    };
    EXPECT_NEAR(speed_a_second_later(), 2, 1e-4);
    match.frozen = true;
    EXPECT_EQ(speed_a_second_later(), 0);
    EXPECT_EQ(seat.client.input_report().value().refusal, "wait for the whistle");
    EXPECT_LT(apart(predictor.state(seat.body("hero")).position, seat.body("hero").state().position), 0.002);
    match.frozen = false;
    EXPECT_NEAR(speed_a_second_later(), 2, 1e-4);
}

TEST(PredictRestore, APlayersCharacterStopsAndTheScenesWalksOn) {
    const auto sim = server::Simulation::create(scene_with_floor({walker("guard", {0, 0, 5})})).value();
    const BodyId hero = sim->apply(Spawn{walker("hero")}, PlayerId{1}).body, guard = sim->find("guard")->id;
    for (const BodyId body : {hero, guard}) sim->apply(Move{body, {2, 0, 0}}, PlayerId::Server);
    physics::Workers workers;
    sim->step(workers);

    sim->apply_input({}, {});
    sim->step(workers);
    EXPECT_EQ(sim->state(hero).velocity.x, 0);
    EXPECT_NEAR(sim->state(guard).velocity.x, 2, 1e-4);
}

}  // namespace
}  // namespace tumble::test
