#pragma once

#include <cstddef>
#include <string>
#include <unordered_set>
#include <vector>

#include <lua.hpp>

namespace tumble::server::lua {

/// A script's globals, upvalues and small tables as they were when it had loaded. Putting them back after each call
/// keeps one call from affecting the next, which a client could neither see nor roll back.
class LoadedState {
public:
    /// Call it before the script runs. What is there then is the sandbox's own, and only `_G` is watched.
    void ignore_library(lua_State* state);
    /// Call it once the script has loaded.
    void record(lua_State* state);

    /// Undoes every change since record(). Returns the name of something that had changed, or else nothing.
    std::string restore(lua_State* state) const;

    /// How many values restore() looks at.
    [[nodiscard]] std::size_t size() const { return size_; }

private:
    /// The registry holds an array with two items for each: a table and a copy of it, or a function and the value of
    /// its upvalue.
    struct Watched {
        std::string name;
        int upvalue = 0;  ///< 0 for a table.
        int entries = 0;
    };

    /// Visits all that can be reached from the globals, and notes it if `watch`.
    void walk(lua_State* state, bool watch);

    std::unordered_set<const void*> seen_;
    std::vector<Watched> watched_;
    std::size_t size_ = 0;
};

}  // namespace tumble::server::lua
