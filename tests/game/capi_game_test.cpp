// Prediction, controls, vehicles, joints and matches through the C API.

#include <cmath>

#include "tests/game/capi_fixture.hpp"

namespace tumble::test {
namespace {

using testing::HasSubstr;

constexpr std::string_view controlled_scene = R"({"control": "game.lua", "bodies": [
    {"name": "floor", "shape": {"type": "plane", "normal": [0, 1, 0]}, "friction": 0.9},
    {"name": "far ball", "shape": {"type": "sphere", "radius": 0.5}, "position": [0, 0.5, 6]}]})";
constexpr std::string_view control_script = R"(
function control(body, input, memory)
  memory.trigger = input.axes[4]
  if input.pressed ~= 0 then
    memory.shouts = (memory.shouts or 0) + 1
    world.emit("shout", "hey")
  end
  world.move{body = body.id, velocity = input.move}
end)";
constexpr const char* hero_json = R"({"name": "hero", "character": {},
    "shape": {"type": "capsule", "start": [0, 0.3, 0], "end": [0, 1.5, 0], "radius": 0.3}})";

class RulesCControls : public CApiFixture {
protected:
    RulesCControls() : CApiFixture(controlled_scene, control_script) {}

    void spawn_hero() {
        hero = result_of(tumble_spawn(client, hero_json, nullptr, nullptr, nullptr, &request)).body;
        set_input({});
        poll_until([&] { return session().driven == hero && (body("hero").flags & TUMBLE_BODY_GROUNDED) != 0; });
    }

    void set_input(TumbleInput input) {
        input.size = sizeof input;
        ASSERT_EQ(tumble_set_input(client, &input), TUMBLE_OK);
    }

    TumbleId hero = 0;
};

TEST_F(RulesCControls, APredictedEventComesBeforeTheServersAndIsThenConfirmed) {
    join({.prediction_radius = 10, .simulated_round_trip = 0.3}, {.flags = TUMBLE_JOIN_PREDICT});
    spawn_hero();
    poll_until([&] { return (body("hero").flags & TUMBLE_BODY_RECONCILED) != 0; });
    EXPECT_NE(session().flags & TUMBLE_SESSION_PREDICTING, 0U);
    EXPECT_STREQ(session().prediction_problem, "");

    set_input({.pressed = 1, .move = {3, 0, 0}, .axes = {0, 0, 0, 0.25}});
    const SavedNotice shout = take(TUMBLE_NOTICE_CONTROL_EVENT);
    EXPECT_EQ(shout.event_status, TUMBLE_EVENT_PREDICTED);
    EXPECT_EQ(shout.body, hero);
    EXPECT_EQ(shout.saved_text, "hey");
    EXPECT_GT(static_cast<double>(shout.tick), session().draw_tick);
    std::array<TumbleMemoryEntry, 32> memory{sized<TumbleMemoryEntry>()};
    std::uint32_t count = 0;
    ASSERT_EQ(tumble_get_memory(client, memory.data(), memory.size(), &count), TUMBLE_OK);
    ASSERT_EQ(count, 2);
    EXPECT_STREQ(memory[0].key, "shouts");
    EXPECT_EQ(memory[0].kind, TUMBLE_MEMORY_INTEGER);
    EXPECT_EQ(memory[1].value, 0.25);

    const auto is_verdict = [&](const SavedNotice& one) { return one.event_id == shout.event_id; };
    poll_until([&] { return std::ranges::any_of(notices, is_verdict); });
    const SavedNotice verdict = *std::ranges::find_if(notices, is_verdict);
    EXPECT_EQ(verdict.kind, TUMBLE_NOTICE_EVENT_CONFIRMED);
    EXPECT_EQ(verdict.event_kind, TUMBLE_NOTICE_CONTROL_EVENT);

    // The snapshots show the walk only just beginning, and the prediction is a round trip ahead of them.
    std::array<TumbleBody, 3> bodies{sized<TumbleBody>()};
    ASSERT_EQ(tumble_get_bodies(client, bodies.data(), bodies.size(), &count), TUMBLE_OK);
    EXPECT_GT(bodies[2].position.x, 3 * 0.25);
    EXPECT_EQ(bodies[2].ground, bodies[0].id);
    EXPECT_NE(bodies[2].flags & TUMBLE_BODY_PREDICTED, 0U);
    EXPECT_NE(bodies[1].flags & TUMBLE_BODY_PREDICTED, 0U);
    poll_until([&] { return session().draw_tick > static_cast<double>(verdict.tick + 5); });
    EXPECT_EQ(std::ranges::count(notices, TUMBLE_NOTICE_CONTROL_EVENT, &SavedNotice::kind), 0);

    const char* traits = nullptr;
    ASSERT_EQ(tumble_get_traits(client, body("floor").id, &traits), TUMBLE_OK);
    EXPECT_STREQ(traits, R"({"friction":0.9})");

    // The same client then does without prediction.
    ASSERT_EQ(tumble_join(client, nullptr, nullptr, nullptr), TUMBLE_OK);
    take(TUMBLE_NOTICE_JOINED);
    EXPECT_EQ(session().flags & TUMBLE_SESSION_PREDICTING, 0U);
    EXPECT_STREQ(session().prediction_problem, "");
}

TEST_F(RulesCControls, ClosingIsTheLastNoticeWhileAnEventIsUnconfirmed) {
    join({.simulated_round_trip = 0.3}, {.flags = TUMBLE_JOIN_PREDICT});
    spawn_hero();
    poll_until([&] { return (session().flags & TUMBLE_SESSION_PREDICTING) != 0; });
    set_input({.pressed = 1});
    take(TUMBLE_NOTICE_CONTROL_EVENT);
    ASSERT_EQ(tumble_close(client), TUMBLE_OK);
    int polls_since = 0;
    poll_until([&] { return session().state == TUMBLE_STATE_CLOSED && ++polls_since > 20; });
    EXPECT_EQ(notices.back().kind, TUMBLE_NOTICE_CLOSED);
}

TEST_F(RulesCControls, WithoutPredictionEventsMemoryAndGroundComeFromTheServer) {
    join({}, {});
    spawn_hero();
    set_input({.pressed = 1});
    const SavedNotice shout = take(TUMBLE_NOTICE_CONTROL_EVENT);
    EXPECT_EQ(shout.event_status, TUMBLE_EVENT_UNPREDICTED);
    EXPECT_THAT(shout.saved_json, testing::EndsWith(R"("body":"hero","name":"shout","data":"hey"})"));
    auto entry = sized<TumbleMemoryEntry>();
    poll_until([&] { return tumble_find_memory(client, "shouts", &entry) == TUMBLE_OK; });
    EXPECT_EQ(entry.value, 1);
    expect_error(tumble_find_memory(client, "fuel", &entry), TUMBLE_NOT_FOUND, "\"fuel\"");
    EXPECT_EQ(body("hero").flags & TUMBLE_BODY_PREDICTED, 0U);
    EXPECT_EQ(body("hero").ground, body("floor").id);
    EXPECT_NEAR(body("hero").ground_normal.y, 1, 0.01);
}

TEST_F(RulesCControls, BadOptionsAreNamed) {
    const auto connect = [&](TumbleOptions options) {
        options.size = sizeof options;
        return tumble_connect(server.address().c_str(), &options, &client);
    };
    expect_error(connect({.prediction_radius = -1}), TUMBLE_BAD_ARGUMENT, "options.prediction_radius");
    expect_error(connect({.smoothing = NAN}), TUMBLE_BAD_ARGUMENT, "options.smoothing");
    expect_error(connect({.simulated_loss = 5}), TUMBLE_BAD_ARGUMENT, "options.simulated_loss");
    ASSERT_EQ(connect({}), TUMBLE_OK);
    const char* world = nullptr;
    expect_error(tumble_get_world(client, &world), TUMBLE_NOT_FOUND, "no world");
    const TumbleInput input{.size = sizeof input, .axes = {0, NAN}};
    expect_error(tumble_set_input(client, &input), TUMBLE_BAD_ARGUMENT, "input.axes");
    const TumbleJoin terms{.size = sizeof terms, .skipped_events = 64};
    expect_error(tumble_join(client, nullptr, &terms, nullptr), TUMBLE_UNSUPPORTED, "terms.skipped_events");
    const TumbleMatch match{.size = sizeof match, .name = "match", .seed = 7};
    expect_error(tumble_create_match(client, &match, nullptr), TUMBLE_BAD_ARGUMENT, "match.seed");
}

constexpr std::string_view yard_scene = R"({"rules": "game.lua",
    "bodies": [{"name": "floor", "shape": {"type": "plane", "normal": [0, 1, 0]}},
               {"name": "lamp", "shape": {"type": "sphere", "radius": 0.2}, "position": [20, 3, 0], "mass": 2, "visual": "lamp.glb"}],
    "joints": [{"name": "cord", "type": "ball", "a": "lamp", "anchor": [20, 4, 0]}],
    "fields": [{"type": "water", "name": "pond", "min": [30, 0, 0], "max": [40, 1, 9]}]})";
constexpr std::string_view yard_rules = R"(function rules.message() world.remove_field("pond") end)";
constexpr const char* car_json = R"({"name": "car", "shape": {"type": "box", "half_extents": [0.8, 0.15, 2]},
    "position": [0, 0.65, 0], "mass": 1200, "vehicle": {"wheels": [
      {"position": [-0.8, -0.35, -1.35], "radius": 0.35, "max_steer": 0.5},
      {"position": [0.8, -0.35, -1.35], "radius": 0.35, "max_steer": 0.5},
      {"position": [-0.8, -0.35, 1.35], "radius": 0.35, "max_torque": 700},
      {"position": [0.8, -0.35, 1.35], "radius": 0.35, "max_torque": 700}]}})";

class RulesCYard : public CApiFixture {
protected:
    RulesCYard() : CApiFixture(yard_scene, yard_rules) {}
    void SetUp() override { join({.admin_secret = server.admin_secret.c_str()}, {}); }
};

TEST_F(RulesCYard, ACarSettlesOnItsWheelsAndIsDriven) {
    const TumbleId car = result_of(tumble_spawn(client, car_json, nullptr, nullptr, nullptr, &request)).body;
    EXPECT_NE(body("car").flags & TUMBLE_BODY_VEHICLE, 0U);
    std::array<TumbleWheel, 4> wheels{sized<TumbleWheel>()};
    const auto read_wheels = [&] {
        std::uint32_t count = 0;
        return tumble_get_wheels(client, car, wheels.data(), wheels.size(), &count) == TUMBLE_OK && count == 4;
    };
    const double settled = session().draw_tick + 90;
    poll_until([&] { return session().draw_tick > settled; });
    ASSERT_TRUE(read_wheels());
    EXPECT_EQ(wheels[3].flags, TUMBLE_WHEEL_GROUNDED);
    EXPECT_NEAR(wheels[3].travel, 1200 * 9.81 / 4 / 30000, 0.005);
    EXPECT_NEAR(body("car").position.y + wheels[3].position.y, wheels[3].radius, 0.005);

    EXPECT_EQ(result_of(tumble_drive(client, car, 1, 0.5, 0, 0, &request)).saved_text, "");
    poll_until([&] { return read_wheels() && wheels[3].spin > 1 && wheels[0].steer > 0.2; });
    auto vehicle = sized<TumbleVehicle>();
    ASSERT_EQ(tumble_get_vehicle(client, car, &vehicle), TUMBLE_OK);
    EXPECT_EQ(vehicle.forward.z, -1);
    expect_error(tumble_get_vehicle(client, body("lamp").id, &vehicle), TUMBLE_NOT_FOUND, "not a vehicle");
}

TEST_F(RulesCYard, JointsVisualsAndWaterAreRead) {
    EXPECT_STREQ(body("lamp").visual, "lamp.glb");
    auto joint = sized<TumbleJoint>();
    std::uint32_t count = 0;
    ASSERT_EQ(tumble_get_joints(client, &joint, 1, &count), TUMBLE_OK);
    EXPECT_EQ(count, 1);
    EXPECT_STREQ(joint.name, "cord");
    EXPECT_EQ(joint.kind, TUMBLE_JOINT_BALL);
    EXPECT_EQ(joint.a, body("lamp").id);
    EXPECT_NEAR(joint.anchor_a.y, 1, 1e-6);
    EXPECT_NEAR(joint.anchor_b.y, 4, 1e-6);
    poll_until([&] { return session().draw_tick > 20; });
    const char* state = R"({"type": "joint_state", "joint": "cord"})";
    EXPECT_NEAR(result_of(tumble_command(client, state, &request)).force, 2 * 9.81, 0.1);

    const char* json = nullptr;
    ASSERT_EQ(tumble_get_world(client, &json), TUMBLE_OK);
    EXPECT_THAT(json, HasSubstr(R"("name":"main")"));
    ASSERT_EQ(tumble_get_water(client, &json), TUMBLE_OK);
    EXPECT_STREQ(json, R"([{"min":[30,0,0],"max":[40,1,9],"name":"pond"}])");
    ASSERT_EQ(tumble_send_message(client, "drain", nullptr, nullptr), TUMBLE_OK);
    EXPECT_EQ(take(TUMBLE_NOTICE_WATER).saved_json, "[]");
}

TEST_F(RulesCYard, TheEndOfAWorldNamesTheJoinThatEnteredIt) {
    ASSERT_EQ(tumble_join(client, nullptr, nullptr, &request), TUMBLE_OK);
    ASSERT_EQ(tumble_control_world(client, R"({"name": "main", "action": "delete"})", nullptr), TUMBLE_OK);
    EXPECT_EQ(take(TUMBLE_NOTICE_WORLD_DELETED).request, request);
}

TEST_F(RulesCYard, AnAdminStartsAMatchPausesAWorldAndKicks) {
    ASSERT_EQ(tumble_list_worlds(client, nullptr), TUMBLE_OK);
    EXPECT_THAT(take(TUMBLE_NOTICE_WORLDS).saved_json, testing::ContainsRegex(R"("scenes":\[.*"football")"));
    const TumbleMatch match{sizeof match, TUMBLE_MATCH_SEEDED, "final", "football", R"({"goals": 1})", 7};
    EXPECT_EQ(result_of(tumble_create_match(client, &match, &request)).saved_text, "");
    ASSERT_EQ(tumble_get_statistics(client, nullptr), TUMBLE_OK);
    EXPECT_THAT(take(TUMBLE_NOTICE_STATISTICS).saved_json, HasSubstr(R"("worlds":2)"));
    EXPECT_EQ(result_of(tumble_control_world(client, R"({"action": "pause"})", &request)).saved_text, "");
    poll_until([&] { return (session().flags & TUMBLE_SESSION_PAUSED) != 0; });
    ASSERT_EQ(tumble_list_clients(client, nullptr), TUMBLE_OK);
    EXPECT_THAT(take(TUMBLE_NOTICE_CLIENTS).saved_json, HasSubstr(R"("role":)" + std::to_string(TUMBLE_ROLE_ADMIN)));
    ASSERT_EQ(tumble_kick(client, session().player, "enough", nullptr), TUMBLE_OK);
    EXPECT_THAT(take(TUMBLE_NOTICE_CLOSED).saved_text, HasSubstr("enough"));
}

}  // namespace
}  // namespace tumble::test
