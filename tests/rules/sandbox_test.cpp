#include "tests/rules/offline_game.hpp"

namespace tumble::test {
namespace {

TEST(RulesSandbox, TheSystemCannotBeAccessed) {
    EXPECT_EQ(
        outcome_of(R"(local names = {} for name in pairs(_G) do names[#names + 1] = name end
                            print(table.concat(names, " ")))"),
        "_G _VERSION assert error getmetatable ipairs json math next pairs pcall print quat rawequal rawget rawlen "
        "rawset require rules select setmetatable state string table tonumber tostring type utf8 vec world xpcall");
    EXPECT_EQ(outcome_of(R"(print(string.dump, ("").pack, getmetatable(""), getmetatable(vec())))"),
              "nil nil false false");

    const ScriptFolder folder("");
    folder.write("a.obj", "v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\n");
    const std::string mesh = "{type = 'mesh', file = '" + (folder.path() / "a.obj").string() + "'}";
    EXPECT_THAT(outcome_of("world.spawn{shape = " + mesh + "}"), StartsWith("game.lua:2: spawn: body.shape"));
}

// There is no clock here, so each of these would hang if its work were not counted.
TEST(RulesSandbox, EveryEndlessWorkIsCutShort) {
    for (const char* body : {
             "while true do end",
             "local function f() return f() end f()",
             "while true do pcall(function() while true do end end) end",
             "return pcall(function() while true do end end)",
             "xpcall(function() while true do end end, function() while true do end end)",
             "local x <close> = setmetatable({}, {__close = function() while true do end end}) while true do end",
             "('a'):rep(40):find(('a*'):rep(20) .. 'b')",
             "('a'):rep(40):gsub(('a-'):rep(20) .. 'b', '')",
             "for _ in ('('):rep(100000):gmatch('%b()') do end",
             "string.rep('', 1 << 62)",
             "table.move({}, 1, 1 << 62, 2)",
             "table.concat(setmetatable({}, {__index = type}), '', 1, 1 << 62)",
             "table.unpack({}, 1, 1 << 62)",
             "table.insert(setmetatable({}, {__len = function() return 1 << 62 end}), 1, 0)",
             "table.sort(setmetatable({}, {__len = function() return 1 << 30 end}), rawequal)",
             "local t = {} for i = 1, 30 do t = {t, t} end json.encode(t)",
             "while true do world.bodies() end",
             "while true do world.ray_cast{from = {0, 5, 0}, to = {0, 0, 0}} end",
         }) {
        EXPECT_THAT(outcome_of(body), testing::MatchesRegex("game.lua:[12]: over the limit of 1000000 instructions.*"))
            << body;
    }
}

TEST(RulesSandbox, TheCollectorRunsNoScript) {
    EXPECT_EQ(outcome_of("setmetatable({}, {__gc = print})"), "game.lua:2: a script cannot use __gc or __mode");
    EXPECT_EQ(outcome_of("local t = {} setmetatable(t, {__call = t})"), "game.lua:2: __call must be a function");
    EXPECT_EQ(outcome_of(R"(local meta = {} local weak = setmetatable({{}}, meta) meta.__mode = "v"
                            for i = 1, 20000 do local junk = {i} end print(#weak))"),
              "1");
}

TEST(RulesSandbox, SlowInstructionsMeetTheClock) {
    auto time = std::chrono::nanoseconds{};
    EXPECT_THAT(outcome_of("while true do end", {.clock = [&] { return time += 1ms; }}),
                StartsWith("game.lua:2: over the limit of 50 ms"));

    OfflineGame brief(scripted("function rules.tick(tick) state.last = tick end"),
                      {.clock = [&] { return time += 1ms; }});
    const auto before = time;
    brief.run(100);
    EXPECT_EQ(time, before) << "a short call needs no system call";
}

TEST(RulesSandbox, MemoryIsBounded) {
    const server::RulesRunner::Setup small{.limits = {.instructions = 100'000'000, .bytes = 1 << 20}};
    for (const char* body : {
             "local t = {} while true do t[#t + 1] = {} end",
             "local t = {} while true do pcall(function() t[#t + 1] = ('x'):rep(999) .. #t end) end",
             "local function f() return 1 + f() end f()",
             "('x'):rep(999):rep(99999)",
         }) {
        EXPECT_THAT(outcome_of(body, small),
                    testing::MatchesRegex("game.lua:[12]: over the limit of 1048576 bytes of memory.*"))
            << body;
    }
    EXPECT_THAT(outcome_of("local s = 'x' while true do s = s .. s end"),
                StartsWith("game.lua:2: over the limit of 262144 bytes in a string"));
    EXPECT_EQ(outcome_of("for i = 1, 9999 do local junk = ('x'):rep(999) .. i end print('garbage is free')", small),
              "garbage is free");
}

TEST(RulesSandbox, AFunctionOverItsLimitIsSuspendedEverLonger) {
    OfflineGame game(scripted(R"(
        function rules.tick(tick)
            world.set_value("calls", (world.value("calls") or "") .. tick .. " ")
            while true do end
        end
        function rules.join(p) print(p.name) end)"));
    game.run(500);
    game.run(1, [&] { game.runner->join(ann); });
    EXPECT_EQ(game.value("calls"), "0 60 180 420 ");
    EXPECT_EQ(game.errors.back(),
              "game.lua:4: over the limit of 1000000 instructions; rules.tick is suspended for 8 s");
    EXPECT_THAT(game.printed, testing::ElementsAre("ann"));
}

TEST(RulesSandbox, ASuspendedAllowRefuses) {
    OfflineGame game(scripted("function rules.allow() while true do end end"));
    game.run(1, [&] {
        game.runner->join(ann);
        for (int i = 0; i < 3; ++i) EXPECT_FALSE(game.runner->allow(ann.id, Despawn{"ball"}));
    });
    EXPECT_EQ(game.errors.size(), 1);
}

TEST(RulesSandbox, ALoopCannotHeapBodiesInOnePlace) {
    OfflineGame game(scripted(R"(
        function rules.start()
            while true do world.spawn{shape = {type = "sphere", radius = 1}, position = {9, 9, 9}} end
        end
        function rules.tick() world.set{body = "ball", position = {9, 9, 9}} end)"));
    game.runner->begin_tick();
    game.runner->end_tick();
    const server::Outbox said = game.runner->take_outbox();
    EXPECT_EQ(said.log.at(0).text, "game.lua:3: spawn: body.position: it would overlap over 256 moving bodies");
    EXPECT_EQ(said.log.at(1).text, "game.lua:5: set: position: it would overlap over 256 moving bodies");
    EXPECT_EQ(game.sim->body_count(), 2 + 257);
}

TEST(RulesSandbox, MessagesAreBounded) {
    OfflineGame game(scripted("function rules.tick() for i = 1, 20 do world.broadcast('x', ('y'):rep(4000)) end end"));
    game.run(1, [&] {
        for (std::uint64_t id = 1; id <= 100; ++id) game.runner->join({PlayerId{id}});
    });
    EXPECT_EQ(game.messages.size(), 10);
    EXPECT_THAT(game.errors.at(0), HasSubstr("over the limit of 4194304 bytes of messages"));
}

}  // namespace
}  // namespace tumble::test
