#include "server/cli/test_file.hpp"

#include "server/cli/test_bindings.hpp"
#include "server/script/library.hpp"
#include "server/script/modules.hpp"
#include "server/script/sandbox.hpp"
#include "server/script/traceback.hpp"

namespace tumble::server::lua {
namespace {

/// These only end a test that would never end by itself.
constexpr ScriptLimits test_limits{.instructions = 1'000'000'000, .bytes = 256 << 20};

/// In the registry, the list that `test.case` fills.
constexpr const char* test_cases = "tumble.cases";

class TestFile {
public:
    explicit TestFile(const Script& script) : script_(script) { context_.folder = script.file.parent_path(); }

    Result<void> run_top_level() {
        return run([&](lua_State* state) {
            open_library(state);
            modules_.open(state);
            open_test(state, context_);
            lua_setfield(state, LUA_REGISTRYINDEX, test_cases);
            load_chunk(state, script_.source, script_.name);
            lua_call(state, 0, 0);
            read_names(state);
            if (names_.empty() && !context_.world) raise(state, "this is no test: it has no test.case or test.load");
        });
    }

    Result<void> run_case(std::size_t index) {
        return run([&](lua_State* state) {
            lua_getfield(state, LUA_REGISTRYINDEX, test_cases);
            lua_rawgeti(state, -1, static_cast<lua_Integer>(index) + 1);
            lua_getfield(state, -1, "run");
            lua_call(state, 0, 0);
        });
    }

    [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

private:
    void read_names(lua_State* state) {
        lua_getfield(state, LUA_REGISTRYINDEX, test_cases);
        for (lua_Integer index = 1; lua_rawgeti(state, -1, index) != LUA_TNIL; ++index, lua_pop(state, 2)) {
            lua_getfield(state, -1, "name");
            names_.emplace_back(text_at(state, -1));
        }
    }

    /// Each run starts with no world and the same random numbers, so that a case does not depend on those before it.
    Result<void> run(const std::function<void(lua_State*)>& body) {
        sandbox_.reset_budget();
        sandbox_.random_state = 0;
        Result<void> outcome = with_location(sandbox_.run(body), script_.name);
        if (outcome && !context_.rules_error.empty()) outcome = fail(context_.rules_error);
        if (outcome && context_.world) outcome = context_.world->collect();
        context_.unload();
        context_.rules_error.clear();
        return outcome;
    }

    const Script& script_;
    TestContext context_;
    Modules modules_{script_.name, script_.modules};
    Sandbox sandbox_{test_limits, {}};
    std::vector<std::string> names_;
};

}  // namespace
}  // namespace tumble::server::lua

namespace tumble::server {

void run_test_file(const Script& script, std::string_view filter, const TestReporter& report) {
    lua::TestFile file(script);
    const Result<void> loaded = file.run_top_level();
    if (!loaded || file.names().empty()) return report("", loaded);
    for (std::size_t index = 0; index < file.names().size(); ++index) {
        const std::string& name = file.names()[index];
        if (name.find(filter) != std::string::npos) report(name, file.run_case(index));
    }
}

}  // namespace tumble::server
