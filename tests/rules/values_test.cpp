// Vectors, quaternions, JSON's arrays, and what a script starts with.

#include "tests/rules/offline_game.hpp"

namespace tumble::test {
namespace {

using testing::ElementsAre;

/// Runs `body` with near(a, b), which compares vectors.
void expect_no_error(const std::string& body) {
    EXPECT_EQ(
        outcome_of("local function near(a, b) assert((a - b):length() < 1e-9, tostring(a)) end "
                   "local function any() return vec(math.random(), math.random(), math.random()) - {.5, .5, .5} end "
                   "local x, y, z, pi = vec(1, 0, 0), vec(0, 1, 0), vec(0, 0, 1), math.pi " +
                   body + " print('done')"),
        "done");
}

TEST(RulesQuat, RotationsFollowTheRightHandAndCompose) {
    expect_no_error(R"(
        near(quat.axis_angle({0, 9, 0}, pi / 2) * x, -z)
        near(quat.axis_angle({1, 1, 1}, 2 * pi / 3):rotate{1, 0, 0}, y)
        near(quat.euler(pi / 2, pi / 4) * -z, vec(-1, 1, 0):unit())
        assert(quat() == quat.identity() and quat{0, 0, 0, 2}:unit() == quat(0, 0, 0, 1))
        for _ = 1, 50 do
            local a, b, v = quat.axis_angle(any(), 6 * math.random()), quat.axis_angle(any(), 1), any()
            near((a * b) * v, a * (b * v))
            near(a:inverse() * (a * v), v)
            local axis, angle = a:to_axis_angle()
            near(quat.axis_angle(axis, angle) * v, a * v)
        end)");
}

TEST(RulesQuat, FromToAndLookPointWhereTheyAreTold) {
    expect_no_error(R"(
        local ways = {x, -x, y, -y, z, -z, vec(1e-7, 0, 1):unit()}
        for _ = 1, 8 do ways[#ways + 1] = any():unit() end
        for _, a in ipairs(ways) do
            near(quat.from_to(a, -a) * a, -a)
            for _, b in ipairs(ways) do near(quat.from_to(3 * a, b) * a, b) end
            local look = quat.look(2 * a)
            near(look * -z, a)
            assert(math.abs((look * x).y) < 1e-9 and (look * y).y > -1e-9)
        end
        near(quat.look(x, z) * y, z)
        assert(quat.look(vec()) == quat() and quat.from_to(vec(), x) == quat() and quat.axis_angle(vec(), 1) == quat()))");
}

TEST(RulesQuat, SlerpTurnsSteadilyTheShortWay) {
    expect_no_error(R"(
        local from, to = quat.axis_angle(y, 0.2), quat.axis_angle(y, 2 * pi - 0.6)
        near(from:slerp(to, 0.25) * x, x)
        near(from:slerp(to, 1) * x, to * x)
        near(from:slerp(from, 0.5) * x, from * x))");
}

TEST(RulesQuat, AReceivedRotationIsOneAndStillAnArray) {
    expect_no_error(R"(
        world.set{body = "ball", rotation = quat.axis_angle(y, pi)}
        local turn = world.body("ball").rotation
        assert((turn * x + x):length() < 1e-6 and #turn == 4 and turn[2] == turn.y and select("#", table.unpack(turn)) == 4)
        turn.y, turn[4] = 0, 1
        assert(json.decode(json.encode(turn))[4] == 1 and turn.w == 1 and turn[2] == 0))");
    // A script from before `quat` may have its own.
    expect_no_error(R"(quat = quat or {} function quat.inverse() end quat, vec, type = 1, 2, 3
                       near(world.body("ball").rotation:inverse() * x, x))");
}

TEST(RulesQuat, AProductIsRightOrAnErrorAtItsLine) {
    EXPECT_EQ(outcome_of("print(vec(1, 2, 3) * vec(4, 5, 6), vec(4, 6, 9) / {2, 2, 3}, {0, 1, 0, 0} * vec(1, 2, 3))"),
              "(4, 10, 18) (2, 3, 3) (-1, 2, -3)");
    EXPECT_EQ(outcome_of("local v = vec() * quat()"), "game.lua:2: cannot multiply a vector by a rotation");
    EXPECT_EQ(outcome_of("local v = quat() * 2"), "game.lua:2: cannot multiply a rotation by a number value");
    EXPECT_EQ(outcome_of("local v = 1 / vec()"), "game.lua:2: cannot divide a number value by a vector");
    EXPECT_EQ(outcome_of("quat(vec())"), "game.lua:2: 'quat' needs x, y, z and w, not a vector");
    EXPECT_EQ(outcome_of("print(pcall(function() return vec() * {} end))"),
              "false game.lua:2: cannot multiply a vector by a table value");
}

TEST(RulesJson, ADecodedArrayEncodesAsItWas) {
    for (const std::string text : {"[]", "{}", "[null]", "[1,null,3]", "[1,null,null]", R"({"a":[[],{},[null,[]]]})"})
        EXPECT_EQ(outcome_of("print(json.encode(json.decode('" + text + "')))"), text);
    const auto after = [](const std::string& text, const std::string& edit) {
        return outcome_of("local t = json.decode('" + text + "') " + edit + " print(json.encode(t))");
    };
    EXPECT_EQ(after("[1]", "table.remove(t)"), "[]");
    EXPECT_EQ(after("[]", "assert(getmetatable(t) == nil and next(t) == nil) t[1] = 5"), "[5]");
    EXPECT_EQ(after("[null,2]", "assert(t[1] == nil) t[3] = 3"), "[null,2,3]");
    EXPECT_EQ(after("[]", "t[1000000] = 1"), R"({"1000000":1})");
    EXPECT_EQ(after("[1]", "t.key = 2"), R"({"1":1,"key":2})");
    EXPECT_EQ(outcome_of("print(json.encode{json.array(), {}})"), "[[],{}]");
}

TEST(RulesJson, AnEmptyTableIsAnEmptyListInACommand) {
    expect_no_error(R"(world.set{body = "ball", visible_to = {players = {}, teams = {"red"}}})");
}

TEST(RulesJson, QuatsAndArraysInStateComeBack) {
    const server::Scene scene = scripted(R"(
        function rules.start() state.turn, state.lists = quat(0, 1, 0, 0), json.decode("[[],[1,null],{}]") end
        function rules.resume() print(state.turn * vec(1, 2, 3), json.encode(state.lists)) end)");
    OfflineGame first(scene), second(scene);
    first.run();
    ASSERT_TRUE(second.runner->restore(first.runner->save().value()));
    second.run();
    EXPECT_THAT(second.printed, ElementsAre("(-1, 2, -3) [[],[1,null],{}]"));
}

TEST(RulesStart, GetsTheParamsAndIsSeeded) {
    const auto started = [](const std::string& top_level, const std::string& params, std::uint64_t seed) {
        server::Scene scene =
            scripted(top_level +
                     " function rules.start(p, seed) print(json.encode(p), seed, ('%x'):format(math.random(0))) end");
        scene.params = params;
        scene.seed = seed;
        OfflineGame game(scene);
        game.run();
        return game.printed.at(0);
    };
    // SplitMix64 gives e220a8397b1dcdaf and then 6e789e6aa1b965f4 from the seed 0, and 910a2dec89025cc1 from 1.
    EXPECT_EQ(started("", "", 0), "{} 0 e220a8397b1dcdaf");
    EXPECT_EQ(started("math.random()", "", 0), "{} 0 6e789e6aa1b965f4");
    EXPECT_EQ(started("math.random()", R"({"bans": []})", 1), R"({"bans":[]} 1 910a2dec89025cc1)");
}

}  // namespace
}  // namespace tumble::test
