#pragma once

#include <filesystem>

#include <lua.hpp>

#include "server/cli/test_world.hpp"

namespace tumble::server::lua {

/// What a test file's native functions act on.
struct TestContext {
    std::filesystem::path folder;  ///< Scenes are named from here.
    std::unique_ptr<TestWorld> world;
    Game* game = nullptr;     ///< That world's, for the global `world`.
    std::string rules_error;  ///< The first, which fails a test even if the test catches it.

    void unload() {
        game = nullptr;
        world.reset();
    }
};

/// Makes the globals `test`, `world` and `print`. Pushes the array that `test.case` fills, each item of which has a
/// `name` and a function `run`.
void open_test(lua_State* state, TestContext& context);

}  // namespace tumble::server::lua
