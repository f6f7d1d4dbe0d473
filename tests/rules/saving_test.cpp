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
    ASSERT_TRUE(second.runner->restore(first.runner->save()));
    OfflineGame third(scene);
    ASSERT_TRUE(third.runner->restore(second.runner->save()));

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
    ASSERT_TRUE(game.runner->restore(OfflineGame(scene).runner->save()));
    game.run();
    EXPECT_THAT(game.printed, testing::ElementsAre("start"));
}

TEST(RulesSaving, DamagedBytesAreRefusedOrReported) {
    const server::Scene scene = scripted("function rules.start() state.a = {1, 'two', {3.5}} end");
    OfflineGame first(scene);
    first.run();
    const std::string saved = first.runner->save();
    for (std::size_t size = 0; size < saved.size(); ++size) {
        OfflineGame game(scene);
        if (!game.runner->restore(saved.substr(0, size))) continue;
        game.run();
        EXPECT_THAT(game.errors, testing::ElementsAre(HasSubstr("the saved state is"))) << size;
    }
    EXPECT_EQ(first.runner->restore("{\"version\":2}\n").error().message,
              "the rules' saved state: version: is 2, not 1");
}

TEST(RulesSaving, AStateTooLargeToSaveLeavesTheLastOne) {
    OfflineGame game(scripted(R"(function rules.tick(tick)
                                local text = ("x"):rep(100000)
                                for i = 1, 1000 * tick do state[i] = text end
                            end)"));
    game.run();
    const std::string before = game.runner->save();
    game.run();
    EXPECT_EQ(game.runner->save(), before);
    game.run();
    EXPECT_THAT(game.errors, testing::ElementsAre("game.lua: `state` is too large to save"));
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
        ASSERT_TRUE(game.runner->restore(first.runner->save()));
        game.run();
        EXPECT_EQ(game.value("n"), count);
    }
}

}  // namespace
}  // namespace tumble::test
