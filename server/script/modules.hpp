#pragma once

#include <map>
#include <string>
#include <vector>

#include <lua.hpp>

namespace tumble::server::lua {

/// A script's `require`, which runs sources that were read beforehand.
class Modules {
public:
    /// By their paths from the script's folder, with "/" between folders.
    using Sources = std::map<std::string, std::string>;

    /// `script` is the name of the file that runs first. `sources` must outlive this object.
    Modules(const std::string& script, const Sources& sources);

    /// Makes the global `require`. This object must outlive its calls.
    void open(lua_State* state);

private:
    /// Pushes what the module returned, after running it if it has not run yet.
    void require(lua_State* state, const std::string& name);
    /// Raises an error if the name is not valid, has no file, or is of a file that is still loading.
    const Sources::value_type& find(lua_State* state, const std::string& name) const;

    const Sources& sources_;
    std::vector<std::string> loading_;  ///< The script, and the modules whose top levels are running, in order.
};

}  // namespace tumble::server::lua
