#include <cmath>
#include <csignal>
#include <cstring>
#include <thread>

#include "tests/game/capi_fixture.hpp"

namespace tumble::test {
namespace {

using testing::HasSubstr;

constexpr std::string_view echo_scene = R"({"rules": "game.lua", "bodies": [
    {"name": "floor", "tag": "ground", "data": "grass", "shape": {"type": "plane", "normal": [0, 1, 0]}}]})";
constexpr std::string_view echo_rules = R"(
function rules.start() world.set_value("phase", "warm-up") end
function rules.message(player, topic, data)
  if topic ~= "echo" then return false, "only echo" end
  world.set_value("last", data)
  world.set_data("floor", data)
  world.send(player.id, "echo", data .. " from " .. player.name)
end
function rules.input(player, input)
  if input.pressed ~= 0 then world.send(player.id, "pressed", string.format("%d %d %g", input.pressed, input.held, input.aim.z)) end
end)";

constexpr const char* ball_json = R"({"name": "ball", "shape": {"type": "sphere", "radius": 0.5}, "mass": 2})";

class RulesCApi : public CApiFixture {
protected:
    RulesCApi() : CApiFixture(echo_scene, echo_rules) {}
    void SetUp() override { join({.name = "Ada"}, {.flags = TUMBLE_JOIN_VELOCITIES}); }
};

TEST_F(RulesCApi, ATeleportedBallIsNeverGivenOnTheWay) {
    TumbleVec3 place{0, 0.5, 0};
    const TumbleId ball = result_of(tumble_spawn(client, ball_json, &place, nullptr, nullptr, &request)).body;
    for (int i = 1; i <= 8; ++i) {
        place.x = 1.5 * i;
        ASSERT_EQ(tumble_set(client, ball, &place, nullptr, nullptr, nullptr, nullptr), TUMBLE_OK);
        poll_until([&] {
            const double x = body("ball").position.x;
            EXPECT_NEAR(std::remainder(x, 1.5), 0, 0.002);
            return x > place.x - 0.01;
        });
    }
}

TEST_F(RulesCApi, ABallIsDroppedHitPushedAndTakenAway) {
    const TumbleVec3 above{0, 1.5, 0};
    const TumbleId ball = result_of(tumble_spawn(client, ball_json, &above, nullptr, nullptr, &request)).body;
    EXPECT_EQ(body("ball").owner, session().player);
    const char* shape = nullptr;
    ASSERT_EQ(tumble_get_shape(client, ball, &shape), TUMBLE_OK);
    EXPECT_STREQ(shape, R"({"type":"sphere","radius":0.5})");

    const SavedNotice contact = take(TUMBLE_NOTICE_CONTACT_BEGIN);
    EXPECT_EQ(contact.other, ball);
    EXPECT_NEAR(contact.speed, std::sqrt(2 * 9.81), 0.2);
    EXPECT_THAT(contact.saved_json, HasSubstr(R"("a":"floor","b":"ball")"));
    poll_until([&] { return (body("ball").flags & TUMBLE_BODY_ASLEEP) != 0; });
    EXPECT_NEAR(body("ball").position.y, 0.5, 0.01);

    TumbleRay ray{.size = sizeof ray, .flags = TUMBLE_RAY_AS_DRAWN, .from = {0, 4, 0}, .to = {0, -4, 0}};
    const SavedNotice hit = result_of(tumble_ray_cast(client, &ray, &request));
    EXPECT_EQ(hit.body, ball);
    EXPECT_NEAR(hit.t, 3.0 / 8, 0.002);
    ray.ignore = ball;
    EXPECT_EQ(result_of(tumble_ray_cast(client, &ray, &request)).body, body("floor").id);
    const char* overlap = R"({"id": "o", "type": "overlap", "shape": {"type": "sphere", "radius": 0.1},
                              "position": [0, 0.5, 0]})";
    EXPECT_THAT(result_of(tumble_command(client, overlap, &request)).saved_json,
                testing::EndsWith(R"("id":"o","ok":true,"bodies":["ball"]})"));

    const TumbleVec3 aloft{0, 1e4, 0};
    const TumbleVec3 impulse{6, 0, 0};
    const TumbleVec3 force{0, 0, 120};
    EXPECT_EQ(result_of(tumble_set(client, ball, &aloft, nullptr, nullptr, nullptr, &request)).saved_text, "");
    EXPECT_EQ(result_of(tumble_impulse(client, ball, &impulse, nullptr, &request)).saved_text, "");
    EXPECT_EQ(result_of(tumble_force(client, ball, &force, nullptr, 2, &request)).saved_text, "");
    poll_until([&] { return body("ball").position.z > 0.5; });
    EXPECT_NEAR(body("ball").velocity.x, 6.0 / 2, 0.05);
    EXPECT_NEAR(body("ball").velocity.z, 120.0 / 2 * 2 / 60, 0.05);

    EXPECT_THAT(result_of(tumble_despawn(client, body("floor").id, &request)).saved_text, HasSubstr("owned"));
    result_of(tumble_despawn(client, ball, &request));
    EXPECT_EQ(take(TUMBLE_NOTICE_BODY_DESPAWNED).saved_name, "ball");
    auto gone = sized<TumbleBody>();
    expect_error(tumble_get_body(client, ball, &gone), TUMBLE_NOT_FOUND, "no body");
}

TEST_F(RulesCApi, AnEditIsNoticedAndContactsAreListed) {
    const TumbleVec3 place{0, 0.5, 0};
    const TumbleId ball = result_of(tumble_spawn(client, ball_json, &place, nullptr, nullptr, &request)).body;
    take(TUMBLE_NOTICE_CONTACT_BEGIN);
    EXPECT_THAT(result_of(tumble_command(client, R"({"type": "contacts", "body": "ball"})", &request)).saved_json,
                HasSubstr(R"("contacts":[{"body":"floor")"));

    const char* edit = R"({"type": "set", "body": "ball", "shape": {"type": "sphere", "radius": 2}, "enabled": false})";
    EXPECT_EQ(result_of(tumble_command(client, edit, &request)).saved_text, "");
    const SavedNotice changed = take(TUMBLE_NOTICE_BODY_CHANGED);
    EXPECT_EQ(changed.body, ball);
    EXPECT_EQ(changed.code, TUMBLE_CHANGE_EDIT);
    EXPECT_NE(body("ball").flags & TUMBLE_BODY_DISABLED, 0U);
    const char* shape = nullptr;
    ASSERT_EQ(tumble_get_shape(client, ball, &shape), TUMBLE_OK);
    EXPECT_STREQ(shape, R"({"type":"sphere","radius":2})");
}

TEST_F(RulesCApi, MessagesValuesLabelsAndInputGoThroughTheRules) {
    EXPECT_STREQ(body("floor").tag, "ground");
    EXPECT_EQ(result_of(tumble_send_message(client, "shout", nullptr, &request)).saved_text, "only echo");
    result_of(tumble_send_message(client, "echo", "hé", &request));
    EXPECT_EQ(take(TUMBLE_NOTICE_MESSAGE).saved_text, "hé from Ada");
    EXPECT_EQ(take(TUMBLE_NOTICE_BODY_CHANGED).saved_name, "floor");
    EXPECT_STREQ(body("floor").data, "hé");
    EXPECT_THAT(notices, Contains(AllOf(testing::Field(&SavedNotice::saved_name, "last"),
                                        testing::Field(&SavedNotice::saved_text, "hé"))));

    std::vector<std::string> entries;
    const char* key = nullptr;
    const char* value = nullptr;
    for (std::uint32_t i = 0; tumble_get_key(client, i, &key) == TUMBLE_OK; ++i) {
        ASSERT_EQ(tumble_get_value(client, key, &value), TUMBLE_OK);
        entries.push_back(key + std::string("=") + value);
    }
    EXPECT_THAT(entries, testing::ElementsAre("last=hé", "phase=warm-up"));
    expect_error(tumble_get_value(client, "score", &value), TUMBLE_NOT_FOUND, "\"score\"");

    const char* walker = R"({"name": "me", "character": {},
        "shape": {"type": "capsule", "start": [0, 0.3, 0], "end": [0, 1.5, 0], "radius": 0.3}})";
    const TumbleId me = result_of(tumble_spawn(client, walker, nullptr, nullptr, nullptr, &request)).body;
    const TumbleInput input{.size = sizeof input, .held = 2, .pressed = 4, .move = {3, 0, 0}, .aim = {0, 0, 0.5}};
    ASSERT_EQ(tumble_set_input(client, &input), TUMBLE_OK);
    EXPECT_EQ(take(TUMBLE_NOTICE_MESSAGE).saved_text, "4 2 0.5");
    poll_until([&] { return body("me").position.x > 1; });
    EXPECT_EQ(session().driven, me);
    EXPECT_EQ(std::ranges::count(notices, TUMBLE_NOTICE_MESSAGE, &SavedNotice::kind), 0);
}

TEST_F(RulesCApi, WorldsAreMadeListedAndLeftAndAStoppedServerIsReported) {
    const TumbleVec3 far{500, 0, 0};
    result_of(tumble_spawn(client, ball_json, nullptr, nullptr, nullptr, &request));
    result_of(tumble_set_view(client, 10, &far, 0, &request));
    result_of(tumble_create_world(client, "slow", R"({"tick_rate": 20})", &request));
    ASSERT_EQ(tumble_list_worlds(client, nullptr), TUMBLE_OK);
    EXPECT_THAT(take(TUMBLE_NOTICE_WORLDS).saved_json, HasSubstr(R"({"name":"slow","tick":)"));
    EXPECT_THAT(result_of(tumble_join(client, "none", nullptr, &request)).saved_text, HasSubstr("\"none\""));
    ASSERT_EQ(tumble_join(client, "slow", nullptr, &request), TUMBLE_OK);
    EXPECT_EQ(take(TUMBLE_NOTICE_JOINED).request, request);
    EXPECT_STREQ(session().world, "slow");
    EXPECT_EQ(session().tick_rate, 20);
    result_of(tumble_leave(client, &request));
    EXPECT_EQ(session().flags, 0);

    server.signal(SIGTERM);
    EXPECT_EQ(take(TUMBLE_NOTICE_CLOSED).code, TUMBLE_CLOSE_SERVER_STOPPING);
    EXPECT_EQ(session().state, TUMBLE_STATE_CLOSED);
    expect_error(tumble_list_worlds(client, &request), TUMBLE_CLOSED, "stopping");
    EXPECT_EQ(request, 0);
}

TEST_F(RulesCApi, CallsMadeWhileReadingNoticesLeaveThoseNoticesIntact) {
    ASSERT_EQ(tumble_send_message(client, "echo", "one", nullptr), TUMBLE_OK);
    std::uint32_t count = 0;
    for (const auto end = std::chrono::steady_clock::now() + patience; count == 0;) {
        ASSERT_EQ(tumble_poll(client, 0.005, &count), TUMBLE_OK);
        ASSERT_LT(std::chrono::steady_clock::now(), end);
    }
    auto before = sized<TumbleNotice>();
    ASSERT_EQ(tumble_get_notice(client, count - 1, &before), TUMBLE_OK);
    const std::string text = before.text;

    EXPECT_EQ(tumble_spawn(client, ball_json, nullptr, nullptr, nullptr, nullptr), TUMBLE_OK);
    EXPECT_EQ(tumble_leave(client, nullptr), TUMBLE_OK);
    EXPECT_EQ(tumble_join(client, nullptr, nullptr, nullptr), TUMBLE_OK);
    EXPECT_EQ(tumble_close(client), TUMBLE_OK);

    auto after = sized<TumbleNotice>();
    ASSERT_EQ(tumble_get_notice(client, count - 1, &after), TUMBLE_OK);
    EXPECT_EQ(after.kind, before.kind);
    EXPECT_EQ(before.text, text);
    expect_error(tumble_get_notice(client, count, &after), TUMBLE_NOT_FOUND, "notices");
    EXPECT_EQ(take(TUMBLE_NOTICE_CLOSED).code, TUMBLE_CLOSE_LEFT);
}

TEST_F(RulesCApi, BadArgumentsGiveACodeAndNameTheCause) {
    const auto expect_bad = [](TumbleStatus status, const std::string& words) {
        expect_error(status, TUMBLE_BAD_ARGUMENT, words);
    };
    TumbleClient* other = client;
    const TumbleOptions options{.size = sizeof options, .token = "not a token"};
    expect_bad(tumble_connect(server.address().c_str(), &options, &other), "options.token");
    EXPECT_EQ(other, nullptr);
    expect_bad(tumble_connect("127.0.0.1:port", nullptr, &other), "port");
    expect_bad(tumble_connect(nullptr, nullptr, &other), "");
    expect_bad(tumble_poll(nullptr, 0, nullptr), "client: must not be null");
    expect_bad(tumble_poll(client, NAN, nullptr), "seconds");
    expect_bad(tumble_command(client, nullptr, nullptr), "json: must not be null");
    expect_bad(tumble_command(client, "{", nullptr), "line 1");
    expect_bad(tumble_command(client, R"({"type": "impuls"})", nullptr), "\"impulse\"");
    expect_bad(tumble_impulse(client, 1, nullptr, nullptr, nullptr), "impulse");
    TumbleBody unsized{};
    expect_bad(tumble_find_body(client, "floor", &unsized), "its size is 0");
    auto notice = sized<TumbleNotice>();
    expect_error(tumble_get_notice(client, 1000, &notice), TUMBLE_NOT_FOUND, "notices");
    std::thread([] { EXPECT_STREQ(tumble_last_error(), ""); }).join();
    tumble_destroy(nullptr);

    const TumbleVec3 nowhere{NAN, 0, 0};
    const TumbleInput input{.size = sizeof input, .move = nowhere};
    expect_bad(tumble_set_input(client, &input), "input.move");
    EXPECT_THAT(result_of(tumble_spawn(client, ball_json, &nowhere, nullptr, nullptr, &request)).saved_text,
                HasSubstr("position"));
    EXPECT_EQ(session().state, TUMBLE_STATE_CONNECTED);
}

TEST_F(RulesCApi, StructsOfAnOlderOrANewerProgramWork) {
    result_of(tumble_spawn(client, ball_json, nullptr, nullptr, nullptr, &request));
    struct Older {
        std::uint32_t size, flags;
        TumbleId id;
    };
    std::array<Older, 3> older{{{.size = sizeof(Older)}, {}, {.id = 77}}};
    std::uint32_t count = 0;
    ASSERT_EQ(tumble_get_bodies(client, reinterpret_cast<TumbleBody*>(older.data()), 3, &count), TUMBLE_OK);
    EXPECT_EQ(count, 2);
    EXPECT_EQ(older[0].id, body("floor").id);
    EXPECT_EQ(older[1].id, body("ball").id);
    EXPECT_EQ(older[2].id, 77);

    struct {
        TumbleBody body;
        double added;
    } newer{{.size = sizeof newer}, 1};
    ASSERT_EQ(tumble_find_body(client, "ball", &newer.body), TUMBLE_OK);
    EXPECT_EQ(newer.body.mass, 2);
    EXPECT_EQ(newer.added, 0);

    struct {
        TumbleRay ray;
        double added;
    } cast{{.size = sizeof cast, .from = {5, 1, 0}, .to = {5, -1, 0}}, 0};
    EXPECT_EQ(result_of(tumble_ray_cast(client, &cast.ray, &request)).body, body("floor").id);
    cast.added = 1;
    expect_error(tumble_ray_cast(client, &cast.ray, nullptr), TUMBLE_UNSUPPORTED, "newer than this library");
    const TumbleJoin terms{.size = sizeof terms, .flags = 1U << 30};
    expect_error(tumble_join(client, nullptr, &terms, nullptr), TUMBLE_UNSUPPORTED, "flag");
}

}  // namespace
}  // namespace tumble::test
