#include "tests/predict/player.hpp"

namespace tumble::test {
namespace {

using predict::EventStatus;
using testing::HasSubstr;

std::vector<EventStatus> statuses_of(const PredictingPlayer& player, std::string_view name) {
    std::vector<EventStatus> found;
    for (const predict::PredictedEvent& one : player.events) {
        const auto* event = std::get_if<ControlEvent>(&one.event);
        if (event != nullptr && event->name == name) found.push_back(one.status);
    }
    return found;
}

double most(const std::vector<double>& corrections) { return std::ranges::max(corrections); }

TEST(Controls, BothEndsGetTheSameResultToTheBit) {
    const char* script = R"(
        function control(body, input, memory)
          local weights, sum = {a = 0.1, b = 0.2, c = 0.3, d = 1e-9}, 0
          for _, weight in pairs(weights) do sum = sum * 1.1 + weight end
          memory.phase = (memory.phase or 0) + sum * math.random() + input.axes[2]
          local floor = world.ray_cast{from = body.position + vec(0, 1, 0), to = body.position - vec(0, 9, 0), ignore = body.id}.hit
          memory.floor, memory.tick = floor.body, world.tick()
          local pace = math.exp(math.sin(memory.phase)) ^ 0.7 * (world.body(floor.body).name == "floor" and 1 or 0)
          world.move{body = body.id, velocity = input.move * pace, jump = input.jump}
        end)";
    PredictedGame game(with_control(scene_with_floor(), script), walker("hero"), 1, usual_link);
    game.play({.move = {1, 0, 0}, .axes = {0, 0.25}}, 60);
    game.wander(10);
    EXPECT_EQ(most(game.player.corrections), 0);
    const Memory& memory = game.player.predictor.memory();
    EXPECT_EQ(memory.at("floor"),
              (MemoryValue{static_cast<double>(game.player.seat.body("floor").info.id), MemoryKind::Integer}));
    EXPECT_NEAR(memory.at("tick").value, game.player.seat.client.input_tick(), 2);
    EXPECT_GT(memory.at("tick").value, game.player.seat.client.memory().at("tick").value + 6);
    EXPECT_EQ(game.player.predictor.problem(), "");
}

TEST(Controls, ANativeFunctionIsPredictedByAClientThatHasIt) {
    Control twice = [](ControlContext& world, const PlayerInput& given, Memory& memory) -> Result<void> {
        ++memory["ticks"].value;
        world.apply(Move{given.body, {2 * given.input.move.x, 0, 0}});
        return {};
    };
    const server::HostSettings settings{.control = [&](const std::string& /*world*/) { return twice; }};
    PredictedGame game(scene_with_floor(), walker("hero"), 1, usual_link, settings, {.control = twice});
    game.play({.move = {1, 0, 0}}, 60);
    EXPECT_NEAR(game.player.drawn().position.x, 2, 0.05);
    EXPECT_EQ(most(game.player.corrections), 0);

    PredictedGame without(scene_with_floor(), walker("hero"), 1, usual_link, settings);
    without.play({.move = {1, 0, 0}}, 60);
    EXPECT_THAT(without.player.predictor.problem(), HasSubstr("written in C++"));
    EXPECT_EQ(without.player.predictor.body(), BodyId::None);
    EXPECT_GT(without.player.drawn().position.x, 1);
}

TEST(Controls, MemoryGoesToItsOwnerAloneAndRulesCanChangeIt) {
    server::Scene scene = with_control(scene_with_floor(), R"(function control(body, input, memory)
        if input.held & 1 ~= 0 and (memory.fuel or 0) > 0 then memory.fuel = memory.fuel - 1 end end)");
    scene.script = {"game.lua", R"(function rules.message(player, topic)
        world.set_memory("hero", "fuel", (world.memory("hero").fuel or 0) + 100) end)"};
    PredictedGame game(scene, walker("hero"), 1, usual_link);
    Seat& other = game.rig.join(Transport::Tcp);
    other.client.set_input({});
    Client& client = game.player.seat.client;
    client.send(Custom{"refuel"});
    game.play({}, 30);
    game.play({.held = 1}, 30);
    EXPECT_NEAR(game.player.predictor.memory().at("fuel").value, 70, 2);
    game.play({}, 30);
    EXPECT_EQ(client.memory(), game.player.predictor.memory());
    EXPECT_THAT(other.client.memory(), testing::IsEmpty());
    EXPECT_EQ(game.player.seat.run(SetMemory{"hero", "fuel", 999}).error, "only admins may set a body's memory");
}

TEST(Controls, AFailureStopsThatBodyAndNoOther) {
    const std::array<std::pair<const char*, const char*>, 5> faults{
        {{"error('no')", "move.lua:3: no"},
         {"while true do end", "200000 instructions"},
         {"local t = {} for i = 1, 1e9 do t[i] = ('x'):rep(1e5) .. i end", "over the limit"},
         {"memory.list = {}", "memory.list: must be a number or a boolean"},
         {"world.impulse{body = 'floor', impulse = {0, 1, 0}}", "must be the driven body"}}};
    for (const auto& [fault, reason] : faults) {
        const std::string script =
            "function control(body, input, memory)\nworld.move{body = body.id, velocity = input.move}\n"
            "if input.held == 1 then " +
            std::string(fault) + " end end";
        PredictedGame game(with_control(scene_with_floor(), script), walker("hero"), 1, usual_link);
        Seat& other = game.rig.join(Transport::Udp);
        other.run(Spawn{walker("other", {0, 0, 5})});
        other.client.set_input({.move = {1, 0, 0}});
        game.play({.move = {3, 0, 0}, .held = 1}, 180);
        EXPECT_THAT(game.player.seat.client.input_report()->refusal, HasSubstr(reason));
        EXPECT_THAT(game.rig.logged, HasSubstr(reason));
        EXPECT_NEAR(game.player.drawn().position.x, 0, 1e-3) << fault;
        EXPECT_NEAR(other.body("other").state().position.x, 2.85, 0.1) << fault;
        game.play({.move = {3, 0, 0}}, 150);
        EXPECT_GT(game.player.drawn().position.x, 4) << fault;
    }
}

TEST(Controls, ALongRaySeesWhatIsFarFromTheBody) {
    const char* script = R"(function control(body, input, memory)
        if input.pressed == 0 then return end
        local eye = body.position + vec(0, 1, 0)
        memory.range = world.ray_cast{from = eye, to = eye + input.aim * 100, ignore = body.id}.hit.point.x end)";
    PredictedGame game(with_control(scene_with_floor({block({1, 5, 5}, {61, 2, 0})}), script), walker("hero"));
    game.play({.aim = {1, 0, 0}, .pressed = 1});
    EXPECT_NEAR(game.player.predictor.memory().at("range").value, 60, 1e-4);
    EXPECT_EQ(game.player.predictor.problem(), "");
}

TEST(Controls, AScriptCrouchesUnderABeamWithNoCorrection) {
    const char* script = R"(function control(body, input, memory)
        local low = input.held == 1
        if low ~= (memory.low or false) then
          local shape = {type = "capsule", start = {0, 0.3, 0}, ["end"] = {0, low and 0.7 or 1.5, 0}, radius = 0.3}
          if pcall(world.set, {body = body.id, shape = shape}) then memory.low = low end
        end
        world.move{body = body.id, velocity = input.move} end)";
    PredictedGame game(with_control(scene_with_floor({block({2, 0.1, 5}, {3, 1.3, 0})}), script), walker("hero"));
    game.play({.move = {3, 0, 0}, .held = 1}, 50);
    game.play({.move = {3, 0, 0}}, 10);
    EXPECT_EQ(game.player.predictor.memory().at("low").value, 1);
    game.play({.move = {3, 0, 0}}, 120);
    EXPECT_EQ(game.player.predictor.memory().at("low").value, 0);
    EXPECT_NEAR(game.player.drawn().position.x, 9, 0.1);
    EXPECT_LT(most(game.player.corrections), 0.001);
}

TEST(Controls, ItRunsOnWhileThePlayerIsSilent) {
    BodyDef own = ball("hero", {0, 5, 0});
    const char* hover = R"(function control(body)
        world.force{body = body.id, force = vec(0, body.mass * (9.81 + 20 * (5 - body.position.y) - 9 * body.velocity.y), 0)} end)";
    PredictedGame game(with_control(scene_with_floor(), hover), own);
    Seat& watcher = game.rig.join(Transport::Tcp);
    game.player.seat.running = false;
    game.rig.run(3s);
    EXPECT_NEAR(watcher.body("hero").state().position.y, 5, 0.01);
}

TEST(Predicted, ThePolicysCapsAndEveryKindOfField) {
    PredictedGame capped(scene_with_floor(), walker("hero"), 1, usual_link, {.policy = {.max_speed = 3}});
    capped.play({.move = {10, 0, 0}}, 60);
    EXPECT_NEAR(capped.player.drawn().position.x, 3, 0.1);
    EXPECT_EQ(most(capped.player.corrections), 0);

    server::Scene scene{.world = {.gravity = {0, 0, 0}}, .fields = {Attractor{{0, 30, 0}, 2000}, Drag{20}}};
    PredictedGame game(scene, ball("hero", {}), 1, usual_link);
    game.player.seat.run(AddField{Spring{"hero", {0, 0, 0}, 200, 5}});
    game.settle();
    game.wander(5, 500);
    EXPECT_LT(most(game.player.corrections), 1e-6);
}

TEST(Predicted, AnotherPlayersCarGoesOnByItsLastInput) {
    PredictedGame game(scene_with_floor(), walker("hero", {0, 0, 9}), 1, usual_link, {}, {.radius = 30});
    Seat& other = game.rig.join(Transport::Udp);
    const BodyId rival = other.run(Spawn{car("rival", {0, 0.65, 0})}).body;
    other.client.set_input({.move = {0.8, 0, -1}});
    game.play({}, 60);
    std::vector<double> corrections;
    for (int frame = 0; frame < 120; ++frame) {
        game.play({});
        if (const auto moved = game.player.predictor.correction(rival)) corrections.push_back(*moved);
    }
    // Coasting straight on, it would be out by a t^2 / 2, which is 7 cm at 2 m/s^2.
    EXPECT_LT(percentile(corrections, 0.95), 0.01);
}

TEST(Predicted, AServerWithAnotherEngineIsNamedAndStillPlayed) {
    Rig rig(scene_with_floor());
    rig.client_versions = {1, 1};
    PredictingPlayer player(rig, usual_link);
    player.spawn(walker("hero"));
    for (int frame = 0; frame < 180; ++frame) {
        rig.run(17ms);
        player.play_frame({.move = {frame < 60 ? 0.0 : 2.0, 0, 0}});
    }
    EXPECT_THAT(player.predictor.problem(), HasSubstr("the server's engine is version 1"));
    EXPECT_NEAR(player.drawn().position.x, 2 * 120 * 0.017, 0.1);
}

TEST(PredictedEvents, AJumpIsHeardAtOnceAndOnlyOnce) {
    for (int seed = 1; seed <= 5; ++seed) {
        PredictedGame game(scene_with_floor(), walker("hero"), seed,
                           {.round_trip = 150ms, .jitter = 20ms, .loss = 0.2});
        PredictingPlayer other(game.rig, usual_link);
        other.play_frame({});
        game.settle();
        for (int jump = 0; jump < 10; ++jump) {
            game.play({.jump = 3});
            EXPECT_THAT(statuses_of(game.player, "jump"), testing::ElementsAre(EventStatus::Predicted));
            for (int frame = 0; frame < 120; ++frame) game.play({}), other.play_frame({});
            EXPECT_THAT(statuses_of(game.player, "jump"),
                        testing::ElementsAre(EventStatus::Predicted, EventStatus::Confirmed));
            EXPECT_THAT(statuses_of(other, "jump"), testing::ElementsAre(EventStatus::Unpredicted));
            game.player.events.clear(), other.events.clear();
        }
    }
}

TEST(PredictedEvents, AJumpThatTheRulesRefuseIsWithdrawn) {
    server::Scene scene = scene_with_floor();
    scene.script = {"game.lua", R"(function rules.allow(player, command) return command.type ~= "move" end)"};
    PredictedGame game(scene, walker("hero"));
    game.play({.jump = 3}, 90);
    EXPECT_THAT(statuses_of(game.player, "jump"), testing::ElementsAre(EventStatus::Predicted, EventStatus::Withdrawn));
    EXPECT_EQ(game.player.events.front().id, game.player.events.back().id);
}

TEST(PredictedEvents, EachOfTheServersEventsIsShownOnce) {
    server::Scene scene = scene_with_floor({ball("crate", {2, 0.5, 0}), ball("other", {-1, 0.5, 2})});
    for (const double side : {-4.0, 4.0}) {
        scene.bodies.push_back(block({0.3, 3, 4}, {side, 1, 0}));
        scene.bodies.push_back(block({4, 3, 0.3}, {0, 1, side}));
        scene.bodies.push_back(
            {.shape = Sphere{1}, .motion = Motion::Static, .position = {side / 2, 1, side / 2}, .trigger = true});
    }
    PredictedGame game(scene, walker("hero"));
    game.player.seat.events.clear();
    game.wander(30);
    game.play({}, 600);
    std::map<EventStatus, std::size_t> counts;
    for (const predict::PredictedEvent& one : game.player.events)
        counts[one.status] += std::holds_alternative<Event>(one.event) ? 1 : 0;
    const std::size_t confirmed = counts[EventStatus::Confirmed];
    EXPECT_EQ(confirmed + counts[EventStatus::Unpredicted], game.player.seat.events.size());
    EXPECT_EQ(confirmed + counts[EventStatus::Withdrawn], counts[EventStatus::Predicted]);
    EXPECT_GT(confirmed, 20U);
    EXPECT_LT(counts[EventStatus::Withdrawn], confirmed / 5);
}

}  // namespace
}  // namespace tumble::test
