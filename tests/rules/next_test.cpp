#include "tests/rules/offline_game.hpp"

namespace tumble::test {
namespace {

constexpr std::string_view many_keys = "local t, n = {}, 0 for i = 1, 5000 do t['k' .. i] = i end ";

std::string with_many_keys(const std::string& body) { return outcome_of(std::string(many_keys) + body); }

TEST(RulesNext, ALoopOverManyKeysFitsInOneCall) {
    EXPECT_EQ(with_many_keys("for k, v in next, t do n = n + v end print(n)"), "12502500");
    EXPECT_EQ(with_many_keys("while next(t) do n = n + 1 t[next(t)] = nil end print(n)"), "5000");
    EXPECT_EQ(with_many_keys(R"(while next(t) do
                                    local k, v = next(t)
                                    n, t[k] = n + 1, nil
                                    if v > 2500 then t[v] = 0 end
                                end print(n))"),
              "7500");
}

TEST(RulesNext, ItAgreesWithPairsWhateverHappensToTheTable) {
    OfflineGame game(scripted(R"(
        local keys = {true, false, 0.5, -2.0, 2 ^ 53, ("long"):rep(20)}
        for i = 1, 30 do keys[#keys + 1], keys[#keys + 2] = i, "k" .. i end
        local all, rank, count = {}, {}, 0
        for _, key in ipairs(keys) do all[key] = true end
        for key in pairs(all) do count = count + 1 rank[key] = count end
        local function any() return keys[math.random(#keys)] end
        local metatables = {nil, {}, {__newindex = rawset}, {__newindex = function(t, k, v) rawset(t, k, v) end}}
        local t, metatable = {}, nil
        function rules.tick()
            for _ = 1, 300 do
                local roll = math.random(100)
                if roll == 1 then
                    metatable = metatables[math.random(4)]
                    setmetatable(t, metatable)
                elseif roll < 20 then t[any()] = nil
                elseif roll < 35 then t[any()] = roll
                elseif roll < 45 then rawset(t, any(), roll)
                else
                    local after, wanted = nil, nil
                    if roll < 90 then after = any() end
                    for key in pairs(t) do
                        if after == nil or rank[key] > rank[after] then wanted = key break end
                    end
                    local key, value = next(t, after)
                    assert(key == wanted and tostring(key) == tostring(wanted) and value == rawget(t, wanted), "order")
                    assert(getmetatable(t) == metatable, "metatable")
                end
            end
            world.set_value("rounds", (world.value("rounds") or 0) + 1)
        end)"));
    game.run(100);
    EXPECT_THAT(game.errors, testing::IsEmpty());
    EXPECT_EQ(game.value("rounds"), "100");
}

TEST(RulesNext, AskingAndThenFillingStaysCheap) {
    EXPECT_EQ(with_many_keys("for i = 1, 9 do next(t) end for i = 1, 100000 do t[i] = i end print(next(t))"), "1 1");
}

TEST(RulesNext, AnIndexKeepsNoTableAlive) {
    EXPECT_EQ(outcome_of(R"(for round = 1, 40 do
                                local t = {}
                                for i = 1, 20 do t[i] = ("x"):rep(99):rep(99) .. i end
                                for _ in next, t do end
                            end print("done"))",
                         {.limits = {.instructions = 100'000'000, .bytes = 1 << 20}}),
              "done");
}

}  // namespace
}  // namespace tumble::test
