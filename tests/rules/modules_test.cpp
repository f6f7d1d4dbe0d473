#include "tests/rules/offline_game.hpp"

namespace tumble::test {
namespace {

using testing::ElementsAre;
using testing::Key;

/// A scene whose script is game.lua, among other files.
struct ModuleFolder : ScriptFolder {
    ModuleFolder(const std::string& source, const std::map<std::string, std::string>& files) : ScriptFolder(source) {
        for (const auto& [name, text] : files) {
            std::filesystem::create_directories((path() / name).parent_path());
            write(name, text);
        }
    }

    /// The error of loading, or else the first error of one tick, or else the first line printed.
    [[nodiscard]] std::string outcome() const {
        const auto sim = server::load_simulation(scene_file);
        if (!sim) return sim.error().message;
        if (const Result<void> loaded = check_script(**sim); !loaded) return loaded.error().message;
        OfflineGame game(scene());
        game.run();
        return game.errors.empty() ? game.printed.at(0) : game.errors.front();
    }
};

TEST(RulesModules, EachRunsOnceUnderAnyOfItsNames) {
    const ModuleFolder folder(R"(
        local a, b = require "lib.count", require('lib/count')
        function rules.tick() print(a == b, runs, require[[teams]], require("teams.init"), require("no"), require("nil")) end)",
                              {{"lib/count.lua", "runs = (runs or 0) + 1 return {}"},
                               {"teams/init.lua", "return table.concat({...}, ' in ')"},
                               {"no.lua", "runs = runs + 10 return false"},
                               {"nil.lua", ""}});
    EXPECT_EQ(folder.outcome(), "true 1 teams in teams/init.lua teams in teams/init.lua false true");
}

TEST(RulesModules, OnlyWhatMayBeRequiredIsRead) {
    const std::map<std::string, std::string> files{{"a.lua", "require 'b'"},    {"b.lua", ""},
                                                   {"diary.lua", ""},           {"modes/duel.lua", "require 'b'"},
                                                   {"modes/race/init.lua", ""}, {"modes/notes.txt", ""},
                                                   {".config/private.lua", ""}};
    const auto read_for = [&](const std::string& source) {
        return ModuleFolder(source, files).scene().script->modules;
    };
    EXPECT_THAT(read_for("-- require(x)\n--[=[ ]] require(x) ]=] s = 'it\\'s require(x)' required(x)"), ElementsAre());
    EXPECT_THAT(read_for("pcall(require, 'a') require 'absent'"), ElementsAre(Key("a.lua"), Key("b.lua")));
    EXPECT_THAT(read_for("require('modes.' .. mode)"),
                ElementsAre(Key("b.lua"), Key("modes/duel.lua"), Key("modes/race/init.lua")));
    EXPECT_THAT(read_for("require(mode)"), ElementsAre(Key("a.lua"), Key("b.lua"), Key("diary.lua"),
                                                       Key("modes/duel.lua"), Key("modes/race/init.lua")));
}

TEST(RulesModules, ACrowdedFolderDoesNotKeepOutWhatIsNamed) {
    std::map<std::string, std::string> files{{"near.lua", "return 1"},
                                             {"z/z/named.lua", "return 2"},
                                             {"huge.lua", std::string(server::max_script_bytes + 1, ' ')}};
    for (std::size_t i = 0; i < server::max_modules; ++i) files["clutter/" + std::to_string(i) + ".lua"] = "not Lua";
    const ModuleFolder folder("function rules.tick() print(require('ne' .. 'ar'), require 'z.z.named') end", files);
    EXPECT_EQ(folder.outcome(), "1 2");
    EXPECT_EQ(folder.scene().script->modules.size(), server::max_modules);
    folder.write("game.lua", "require 'huge'");
    EXPECT_THAT(folder.outcome(), HasSubstr("rules: huge.lua: is larger than the limit"));
}

TEST(RulesModules, NoNameOrLinkLeadsOutOfTheFolder) {
    const TemporaryFolder outside;
    const std::string other = outside.write("other.lua", "return 1");
    const ModuleFolder folder("", {});
    for (const std::string& name : {"../" + outside.path().filename().string() + "/other",
                                    (outside.path() / "other").string(), std::string(R"(..\\other)"), std::string()}) {
        folder.write("game.lua", "require '" + name + "'");
        EXPECT_THAT(folder.outcome(), HasSubstr("a module must lie within the scene's folder")) << name;
    }
    std::filesystem::create_symlink(other, folder.path() / "link.lua");
    std::filesystem::create_directory_symlink(outside.path(), folder.path() / "linked");
    folder.write("game.lua", "require 'link'");
    EXPECT_THAT(folder.outcome(), HasSubstr("link.lua: is a link that leads out of the scene's folder"));
    folder.write("game.lua", "require(x) require('linked.' .. x)");
    EXPECT_THAT(folder.scene().script->modules, ElementsAre());
}

TEST(RulesModules, NamesStartFromTheSceneWhereverItsScriptIs) {
    const ModuleFolder folder("", {{"rules/main.lua", "function rules.tick() print(require 'rules.part') end"},
                                   {"rules/part.lua", "return 7"},
                                   {"scene.json", R"({"rules": "./rules/main.lua"})"}});
    EXPECT_EQ(folder.outcome(), "7");
}

TEST(RulesModules, AMistakeIsNamedWithItsOwnFileAndLine) {
    const std::map<std::string, std::string> files{
        {"a.lua", "require 'b'"},
        {"b.lua", "\nrequire 'a'"},
        {"syntax.lua", "\xEF\xBB\xBF-- saved on Windows\r\n\r\nx = = 1\r\n"},
        {"prelude.lua", "\nerror('mine')"},
        {"hooks.lua", "\nfunction rules.tick() return world.despawn('nothing') end"}};
    for (const auto& [source, error] : std::initializer_list<std::pair<const char*, const char*>>{
             {"require 'a'", R"(b.lua:2: cannot require "a": the files require each other: a.lua -> b.lua -> a.lua)"},
             {"require 'game'", "game.lua -> game.lua"},
             {"\nrequire 'x.y'", R"(game.lua:2: cannot require "x.y": found no x/y.lua or x/y/init.lua)"},
             {"require 'a.lua'", R"(leave out the ".lua")"},
             {"\nrequire 'syntax'", "rules: syntax.lua:3: unexpected symbol near '=' [traceback: game.lua:2]"},
             {"pcall(require, 'prelude') require 'prelude'", "rules: prelude.lua:2: mine"},
             {"require 'hooks'", "hooks.lua:2: despawn: no body"},
         }) {
        EXPECT_THAT(ModuleFolder(source, files).outcome(), HasSubstr(error));
    }
}

TEST(RulesModules, AReloadReadsThemAgain) {
    const ModuleFolder folder("function rules.tick() print(require 'word') end", {{"word.lua", "return 'old'"}});
    OfflineGame game(folder.scene());
    game.run();
    folder.write("word.lua", "return require 'added'");
    folder.write("added.lua", "return 'new'");
    game.run();
    game.run(1, [&] { EXPECT_TRUE(game.runner->reload()); });
    EXPECT_THAT(game.printed, ElementsAre("old", "old", "new"));
}

TEST(RulesTraceback, ListsTheCallsOnOneLine) {
    const ModuleFolder folder(
        "local score = require 'lib.score'\nlocal function goal()\nscore.add(nil)\nend\n"
        "function rules.tick()\ngoal()\nend",
        {{"lib/score.lua", "return {add = function(team)\nworld.despawn('x')\nend}"}});
    EXPECT_EQ(folder.outcome(), R"(lib/score.lua:2: despawn: no body named "x" )"
                                "[traceback: lib/score.lua:2 in add < game.lua:3 in goal < game.lua:6]");
}

TEST(RulesTraceback, FitsInALineOfTheLog) {
    EXPECT_EQ(outcome_of("local function f(n) if n == 0 then error('deep') end f(n - 1) end\nf(9)"),
              "game.lua:2: deep [traceback: game.lua:2 in f (10 times) < game.lua:3]");
    EXPECT_THAT(
        outcome_of("function a(n) if n == 0 then error(('x'):rep(5000)) end b(n) end\n"
                   "function b(n) a(n - 1) end a(900)"),
        testing::MatchesRegex(R"(game.lua:2: x+\.\.\. \[traceback: game.lua:2 in a < game.lua:3 in b .* < \.\.\.\])"));
}

}  // namespace
}  // namespace tumble::test
