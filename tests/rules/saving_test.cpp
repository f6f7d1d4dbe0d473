#include "tests/rules/offline_game.hpp"

namespace tumble::test {
namespace {

TEST(RulesSaving, ARestoredScriptGoesOnAsTheFirstDoes) {
    const server::Scene scene = scripted(R"(
        state = {fresh = true, seen = {}}
        local mine = state
        function rules.start()
            state.fresh, state.self, state.again, state.where = nil, state, state.seen, vec(1, 2, 3)
            state.odd = {[1.5] = "\0\255", [true] = math.mininteger, 2.0, helper = print}
            for i = 1, 1000 do state.chain = {state.chain} end
            world.set_value("started", "yes")
        end
        function rules.resume() world.set_value("resumed", "yes") end
        function rules.join(p) state.seen[p.id] = p.name print("join") end
        function rules.event(e) print(e.kind, e.a.name, e.speed) end
        function rules.tick()
            print(mine.fresh, mine.self == mine, mine.again == mine.seen, mine.seen[1], mine.where.z, #mine.odd[1.5],
                  mine.odd[true], mine.odd[1], math.random(1000000), world.players()[1].name)
        end)");
    OfflineGame first(scene);
    first.run(1, [&] { first.runner->join(ann); });
    first.runner->note(std::vector<Event>{{.a = first.sim->find("floor")->id, .speed = 0.1}});
    OfflineGame second(scene);
    ASSERT_TRUE(second.runner->restore(first.runner->save().value()));
    OfflineGame third(scene);
    ASSERT_TRUE(third.runner->restore(second.runner->save().value()));

    first.printed.clear();
    for (OfflineGame* game : {&first, &third}) game->run(3, [&] { game->runner->join(ann); });
    EXPECT_EQ(third.printed, first.printed);
    EXPECT_EQ(third.printed.at(0), "contact_begin floor 0.1");
    EXPECT_THAT(third.printed.at(1), StartsWith("nil true true ann 3 2 -9223372036854775808 2.0 "));
    EXPECT_EQ(third.sim->values(), (Values{{"resumed", "yes"}}));
}

TEST(RulesSaving, AWorldSavedBeforeItsFirstTickStillStarts) {
    const server::Scene scene = scripted("function rules.start() print('start') end");
    OfflineGame game(scene);
    ASSERT_TRUE(game.runner->restore(OfflineGame(scene).runner->save().value()));
    game.run();
    EXPECT_THAT(game.printed, testing::ElementsAre("start"));
}

TEST(RulesSaving, DamagedBytesAreRefused) {
    const server::Scene scene = scripted("function rules.start() state.a = {1, 'two', {3.5}} end");
    OfflineGame first(scene);
    first.run();
    const std::string saved = first.runner->save().value();
    for (std::size_t size = 0; size < saved.size(); ++size) {
        OfflineGame game(scene);
        const Result<void> restored = game.runner->restore(saved.substr(0, size));
        ASSERT_FALSE(restored) << size;
        EXPECT_THAT(restored.error().message, HasSubstr("saved state")) << size;
    }
    EXPECT_THAT(first.runner->restore("{\"version\":99}\n").error().message,
                StartsWith("the rules' saved state: version: is 99, not 1"));
}

TEST(RulesSaving, ManyItemsThatShareOneStringComeBack) {
    const server::Scene scene = scripted(R"(
        function rules.start() local text = ("x"):rep(300) for i = 1, 60000 do state[i] = text end end
        function rules.resume() print(#state, #state[60000]) end)");
    OfflineGame first(scene), second(scene);
    first.run();
    ASSERT_TRUE(second.runner->restore(first.runner->save().value()));
    second.run();
    EXPECT_THAT(second.printed, testing::ElementsAre("60000 300"));
}

TEST(RulesSaving, AStateOfVersionOneComesBackWithItsEqualStringsShared) {
    std::string saved = R"({"version":1,"started":true,"players":[],"events":[]})"
                        "\n";
    const auto put = [&](const auto&... values) {
        (saved.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
    };
    const std::uint8_t end = 0, integer = 3, text = 5;
    put(std::uint32_t{1}, std::uint64_t{0}, false);
    for (std::int64_t key = 1; key <= 5000; ++key) {
        put(integer, key, text, std::uint32_t{300});
        saved.append(300, 'x');
    }
    put(end);
    OfflineGame game(scripted("function rules.resume() print(#state, #state[5000]) end"),
                     {.limits = {.bytes = 1 << 20}});
    ASSERT_TRUE(game.runner->restore(saved));
    game.run();
    EXPECT_THAT(game.printed, testing::ElementsAre("5000 300"));
}

// Each script adds items until it has no memory left, and so the state is as large as a state of that kind can be.
TEST(RulesSaving, WhateverFitsComesBackWithinTheSameLimit) {
    for (const std::string item :
         {"{}", "{i, i, i}", "{x = i, y = i}", "{[1] = i, [3] = i, [4] = i}", "vec(i, i, i)", "json.array()",
          "'k' .. i", "text .. i", "{text, text}", "table.pack(i, nil, i, nil, nil, i)"}) {
        const server::Scene scene = scripted(R"(
            local text = ("x"):rep(300)
            function rules.start()
                state.n, state.room = 0, text:rep(10)
                for i = 1, math.maxinteger do state.chain, state.n = {state.chain, )" +
                                             item + R"(}, i end
            end
            function rules.tick() state.room = nil end
            function rules.join()
                local count, link = 0, state.chain
                while link do count, link = count + 1, link[1] end
                world.set_value("items", count .. " of " .. state.n)
            end)");
        const server::RulesRunner::Setup setup{.limits = {.instructions = 100'000'000, .bytes = 1 << 20}};
        OfflineGame first(scene, setup), second(scene, setup);
        first.run(61);
        ASSERT_THAT(first.errors, testing::Contains(HasSubstr("bytes of memory"))) << item;
        const Result<std::string> saved = first.runner->save();
        ASSERT_TRUE(saved) << item << ": " << saved.error().message;
        ASSERT_TRUE(second.runner->restore(*saved)) << item;
        for (OfflineGame* game : {&first, &second}) game->run(1, [&] { game->runner->join(ann); });
        EXPECT_THAT(second.value("items"), testing::MatchesRegex("[0-9]{4,} of [0-9]+")) << item;
        EXPECT_EQ(second.value("items"), first.value("items")) << item;
    }
}

TEST(RulesSaving, NoLimitButMemoryBoundsAState) {
    // That is more tables than Lua's stack holds, and far more work than a call may do.
    const server::Scene scene = scripted(R"(
        function rules.tick() for i = 1, 50000 do state[#state + 1] = {} end end
        function rules.resume() print(#state) end)");
    OfflineGame first(scene, {.limits = {.instructions = 10'000'000, .bytes = 200 << 20}});
    first.run(21);
    OfflineGame second(scene, {.limits = {.instructions = 1000, .bytes = 200 << 20}});
    ASSERT_TRUE(second.runner->restore(first.runner->save().value()));
    second.run();
    EXPECT_THAT(second.printed, testing::ElementsAre("1050000"));
}

TEST(RulesSaving, AStateThatCouldNotComeBackIsNotSaved) {
    const auto save_after = [](const std::string& body) {
        OfflineGame game(scripted("function rules.tick() " + body + " end"), {.limits = {.bytes = 700'000}});
        game.run();
        const Result<std::string> saved = game.runner->save();
        return saved ? "" : saved.error().message;
    };
    EXPECT_EQ(save_after("state = 5"), "the rules cannot save: game.lua: `state` must be a table, not a number");
    EXPECT_EQ(save_after("state = nil"), "");
    const std::string fill = " for i = 1, math.maxinteger do junk[-i] = true end";
    EXPECT_THAT(save_after("junk = state" + fill), HasSubstr("bytes of memory, and limits.script_bytes is 700000"));
    EXPECT_EQ(save_after("junk = {}" + fill), "") << "the state itself fits";
}

std::string counting_by(int step) {
    return "function rules.tick() state.n = (state.n or 0) + " + std::to_string(step) +
           " world.set_value('n', state.n) end";
}

TEST(RulesReload, ANewScriptGetsTheStateAndABrokenOneChangesNothing) {
    const ScriptFolder folder(counting_by(1));
    OfflineGame game(folder.scene());
    game.run(2);
    folder.write("game.lua", counting_by(10));
    game.run(1, [&] { EXPECT_TRUE(game.runner->reload()); });
    EXPECT_EQ(game.value("n"), "12");

    for (const char* broken : {"\nif", "\nerror('no')", "function rules.resume()\nstate.n = 0 error('no') end"}) {
        folder.write("game.lua", broken);
        game.run(1, [&] { EXPECT_THAT(game.runner->reload().error().message, StartsWith("game.lua:2: ")); });
    }
    std::filesystem::remove(folder.path() / "game.lua");
    game.run(1, [&] { EXPECT_FALSE(game.runner->reload()); });
    EXPECT_EQ(game.value("n"), "52");
    EXPECT_EQ(game.sim->script()->source, counting_by(10));
}

TEST(RulesReload, ARestoreTakesTheFileIfItIsSound) {
    const ScriptFolder folder(counting_by(1));
    const server::Scene stored = folder.scene();
    OfflineGame first(stored);
    first.run(2);
    for (const auto& [source, count] : {std::pair(counting_by(10), "12"), std::pair(std::string("if"), "3")}) {
        folder.write("game.lua", source);
        OfflineGame game(stored);
        ASSERT_TRUE(game.runner->restore(first.runner->save().value()));
        game.run();
        EXPECT_EQ(game.value("n"), count);
    }
}

}  // namespace
}  // namespace tumble::test
