// The functions that the sandbox replaces are compared with Lua's own.

#include <lua.hpp>

#include "tests/rules/offline_game.hpp"

namespace tumble::test {
namespace {

/// The start of `trial(i)`, whose text depends on `i` alone.
constexpr std::string_view dice = R"(
    local seed
    local function roll(n) seed = (seed * 1103515245 + 12345) % 2147483648 return seed // 65536 % n + 1 end
    local function some(list, most)
        local text = ""
        for _ = 2, roll(most + 1) do text = text .. list[roll(#list)] end
        return text
    end
    local function show(ok, ...)
        local text = ok and "" or "error"
        for i = 1, ok and select("#", ...) or 0 do text = text .. tostring((select(i, ...))) .. "|" end
        return text .. " "
    end
    local function trial(i) seed = i * 7919 )";

/// Runs each trial in the sandbox and in plain Lua, and expects the same text.
void expect_as_in_lua(const std::string& body, int trials) {
    const std::string source = std::string(dice) + body + " end\n";
    OfflineGame game(scripted(source + "function rules.tick(tick) world.broadcast('t', trial(tick)) end"));
    game.run(trials);
    ASSERT_THAT(game.errors, testing::IsEmpty());

    const std::unique_ptr<lua_State, decltype(&lua_close)> plain(luaL_newstate(), lua_close);
    luaL_openlibs(plain.get());
    ASSERT_EQ(luaL_dostring(plain.get(), (source + "return trial").c_str()), LUA_OK);
    for (int trial = 0; trial < trials; ++trial) {
        lua_pushvalue(plain.get(), 1);
        lua_pushinteger(plain.get(), trial);
        lua_call(plain.get(), 1, 1);
        ASSERT_EQ(game.messages.at(static_cast<std::size_t>(trial)).message.data, lua_tostring(plain.get(), -1));
        lua_pop(plain.get(), 1);
    }
}

TEST(RulesLibrary, PatternsMatchAsInLua) {
    expect_as_in_lua(R"lua(
        local items = {"a", "b", ".", "%d", "%A", "%s", "[ab]", "[^a]", "[a-c1]", "[]%d-]", "%(", "a*", ".-", "%w+", "b?",
                       ".*", "[^ ]+", "%b()", "%f[%w]", "()", "(a*)", "(.)%1", "((%a)%d?)", "%$", "%p"}
        local text = some({"a", "a", "b", "1", " ", "(", ")", "-", "]", "$"}, 12)
        local pattern = some({"^"}, 1) .. some(items, 4) .. some({"$"}, 1)
        local start, all = roll(9) - 4, ""
        for a, b in text:gmatch(pattern, start) do all = all .. show(true, a, b) end
        return text .. " / " .. pattern .. " / " .. all .. show(pcall(string.find, text, pattern, start))
            .. show(pcall(string.find, text, pattern:sub(1, 1), start, true)) .. show(pcall(string.match, text, pattern))
            .. show(pcall(string.gsub, text, pattern, "<%0%1%%>")) .. show(pcall(string.gsub, text, pattern, "%2", 2))
            .. show(pcall(string.gsub, text, pattern, {a = "A", [1] = 7}))
            .. show(pcall(string.gsub, text, pattern, function(x) return x ~= "b" and "!" end)))lua",
                     4000);
}

TEST(RulesLibrary, TablesChangeAsInLua) {
    expect_as_in_lua(R"(
        local list = {}
        for i = 2, roll(12) do table.insert(list, roll(50)) end
        local text = show(pcall(table.insert, list, roll(14) - 1, 99)) .. show(pcall(table.remove, list, roll(14) - 1))
            .. show(pcall(table.remove, list)) .. show(pcall(table.concat, list, ",", roll(3), roll(9)))
        table.sort(list, roll(2) == 1 and function(a, b) return a > b end or nil)
        text = text .. table.concat(list, ",")
        table.move(list, roll(4), roll(8), roll(6))
        return text .. show(pcall(table.unpack, list, 0, 15)) .. string.rep("ab", roll(4) - 2, "-"))",
                     500);
}

TEST(RulesLibrary, AMalformedPatternIsRefused) {
    for (const std::string pattern : {"(a", "a*)", "[a", "a%", "%b(", "%fa", "(a%1)", "%0"}) {
        EXPECT_THAT(outcome_of("('a'):find('" + pattern + "')"), StartsWith("game.lua:2: the pattern ")) << pattern;
    }
}

TEST(RulesLibrary, KeysComeInOneOrder) {
    const std::string table = "local t, seen = {b = 1, a = 1, [10] = 1, [2.5] = 1, [-1] = 1, [true] = 1, ab = 1}, {} ";
    const auto keys_from = [&](const std::string& loop) {
        return outcome_of(table + "for k in " + loop +
                          " do seen[#seen + 1] = k t[k], t.ab = nil end print(table.unpack(seen))");
    };
    EXPECT_EQ(keys_from("pairs(t)"), "-1 2.5 10 a b true");
    EXPECT_EQ(keys_from("next, t"), "-1 2.5 10 a b true");
}

TEST(RulesLibrary, SortingKeepsEqualItemsInOrder) {
    EXPECT_EQ(outcome_of(R"(local t = {"b1", "a1", "b2", "a2", "b3"}
                            table.sort(t, function(x, y) return x:byte() < y:byte() end) print(table.concat(t)))"),
              "a1a2b1b2b3");
}

TEST(RulesLibrary, RandomNumbersAreSplitMix64FromZero) {
    // The first output of Vigna's reference code for that seed.
    EXPECT_EQ(outcome_of("print(('%x'):format(math.random(0)))"), "e220a8397b1dcdaf");
    EXPECT_EQ(outcome_of(R"(local counts, sum = {0, 0, 0}, 0
                            for i = 1, 3000 do local k = math.random(3) counts[k], sum = counts[k] + 1, sum + math.random() end
                            print(math.min(table.unpack(counts)) > 900, math.abs(sum - 1500) < 64))"),
              "true true");
}

TEST(RulesLibrary, ClassesVectorsAndJsonWork) {
    EXPECT_EQ(outcome_of(R"(local Class = {} Class.__index = Class
                            local object = setmetatable({}, Class)
                            function Class.answer() return 42 end
                            print(object.answer(), getmetatable(object) == Class, xpcall(error, string.upper, "no")))"),
              "42 true false NO");
    EXPECT_EQ(outcome_of(R"(local v = vec(3, 9, 4) v.y = 0
                            print(v:length(), v:unit(), 2 * v - {1, 1, 1}, vec(1, 0, 0):cross{0, 1, 0}, vec():unit()))"),
              "5.0 (0.6, 0, 0.8) (5, -1, 7) (0, 0, 1) (0, 0, 0)");
    EXPECT_EQ(outcome_of(R"(print(json.encode(json.decode('{"z":[1,-2,0.5,true],"a":"\\u00e9","n":null}')),
                                  json.encode{[2] = vec(1, 2, 3)}, (json.decode("{"))))"),
              "{\"a\":\"\u00e9\",\"z\":[1,-2,0.5,true]} {\"2\":[1,2,3]} nil");
}

}  // namespace
}  // namespace tumble::test
