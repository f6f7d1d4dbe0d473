#include "tests/rules/table.hpp"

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
    Table first(scene);
    first.run(1, [&] { first.rules_runner->join(ann); });
    first.rules_runner->note(std::vector<Event>{{.a = first.sim->find("floor")->id, .speed = 0.1}});
    Table second(scene);
    ASSERT_TRUE(second.rules_runner->restore(first.rules_runner->save()));
    Table third(scene);
    ASSERT_TRUE(third.rules_runner->restore(second.rules_runner->save()));

    first.printed.clear();
    for (Table* table : {&first, &third}) table->run(3, [&] { table->rules_runner->join(ann); });
    EXPECT_EQ(third.printed, first.printed);
    EXPECT_EQ(third.printed.at(0), "contact_begin floor 0.1");
    EXPECT_THAT(third.printed.at(1), StartsWith("nil true true ann 3 2 -9223372036854775808 2.0 "));
    EXPECT_EQ(third.sim->values(), (Values{{"resumed", "yes"}}));
}

TEST(RulesSaving, AWorldSavedBeforeItsFirstTickStillStarts) {
    const server::Scene scene = scripted("function rules.start() print('start') end");
    Table table(scene);
    ASSERT_TRUE(table.rules_runner->restore(Table(scene).rules_runner->save()));
    table.run();
    EXPECT_THAT(table.printed, testing::ElementsAre("start"));
}

TEST(RulesSaving, DamagedBytesAreRefusedOrReported) {
    const server::Scene scene = scripted("function rules.start() state.a = {1, 'two', {3.5}} end");
    Table first(scene);
    first.run();
    const std::string saved = first.rules_runner->save();
    for (std::size_t size = 0; size < saved.size(); ++size) {
        Table table(scene);
        if (!table.rules_runner->restore(saved.substr(0, size))) continue;
        table.run();
        EXPECT_THAT(table.errors, testing::ElementsAre(HasSubstr("the saved state is"))) << size;
    }
    EXPECT_EQ(first.rules_runner->restore("{\"version\":2}\n").error().message,
              "the rules' saved state: version: is 2, not 1");
}

TEST(RulesSaving, AStateTooLargeToSaveLeavesTheLastOne) {
    Table table(scripted(R"(function rules.tick(tick)
                                local text = ("x"):rep(100000)
                                for i = 1, 1000 * tick do state[i] = text end
                            end)"));
    table.run();
    const std::string before = table.rules_runner->save();
    table.run();
    EXPECT_EQ(table.rules_runner->save(), before);
    table.run();
    EXPECT_THAT(table.errors, testing::ElementsAre("game.lua: `state` is too large to save"));
}

std::string counting_by(int step) {
    return "function rules.tick() state.n = (state.n or 0) + " + std::to_string(step) +
           " world.set_value('n', state.n) end";
}

TEST(RulesReload, ANewScriptGetsTheStateAndABrokenOneChangesNothing) {
    const ScriptFolder folder(counting_by(1));
    Table table(folder.scene());
    table.run(2);
    folder.write("game.lua", counting_by(10));
    table.run(1, [&] { EXPECT_TRUE(table.rules_runner->reload()); });
    EXPECT_EQ(table.value("n"), "12");

    for (const char* broken : {"\nif", "\nerror('no')", "function rules.resume()\nstate.n = 0 error('no') end"}) {
        folder.write("game.lua", broken);
        table.run(1, [&] { EXPECT_THAT(table.rules_runner->reload().error().message, StartsWith("game.lua:2: ")); });
    }
    std::filesystem::remove(folder.path() / "game.lua");
    table.run(1, [&] { EXPECT_FALSE(table.rules_runner->reload()); });
    EXPECT_EQ(table.value("n"), "52");
    EXPECT_EQ(table.sim->script()->source, counting_by(10));
}

TEST(RulesReload, ARestoreTakesTheFileIfItIsSound) {
    const ScriptFolder folder(counting_by(1));
    const server::Scene stored = folder.scene();
    Table first(stored);
    first.run(2);
    for (const auto& [source, count] : {std::pair(counting_by(10), "12"), std::pair(std::string("if"), "3")}) {
        folder.write("game.lua", source);
        Table table(stored);
        ASSERT_TRUE(table.rules_runner->restore(first.rules_runner->save()));
        table.run();
        EXPECT_EQ(table.value("n"), count);
    }
}

}  // namespace
}  // namespace tumble::test
