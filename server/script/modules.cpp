#include "server/script/modules.hpp"

#include <algorithm>
#include <filesystem>

#include "protocol/message/text.hpp"
#include "server/script/sandbox.hpp"

namespace tumble::server::lua {
namespace {

/// In the registry, what each module returned, by its path.
constexpr const char* loaded_modules = "tumble.modules";

/// In instructions. A name also costs one for each of its bytes.
constexpr std::size_t require_cost = 20;
constexpr std::size_t compiled_bytes_per_instruction = 4;

/// Keeps a module on the list of those that are loading, until its top level ends or fails.
class LoadingModule {
public:
    LoadingModule(std::vector<std::string>& loading, const std::string& path) : loading_(loading) {
        loading.push_back(path);
    }
    ~LoadingModule() { loading_.pop_back(); }
    LoadingModule(const LoadingModule&) = delete;
    LoadingModule& operator=(const LoadingModule&) = delete;

private:
    std::vector<std::string>& loading_;
};

}  // namespace

Modules::Modules(const std::string& script, const Sources& sources)
    : sources_(sources), loading_{std::filesystem::path(script).lexically_normal().generic_string()} {}

void Modules::open(lua_State* state) {
    lua_newtable(state);
    lua_setfield(state, LUA_REGISTRYINDEX, loaded_modules);
    const lua_CFunction native = [](lua_State* caller) {
        auto& modules = *static_cast<Modules*>(lua_touserdata(caller, lua_upvalueindex(1)));
        modules.require(caller, std::string(text_at(caller, 1)));
        return 1;
    };
    lua_pushlightuserdata(state, this);
    lua_pushcclosure(state, native, 1);
    lua_setglobal(state, "require");
}

const Modules::Sources::value_type& Modules::find(lua_State* state, const std::string& name) const {
    const auto refusal = [&](const std::string& why) { return "cannot require " + quote(name) + ": " + why; };
    std::string stem = name;
    std::ranges::replace(stem, '.', '/');
    if (('/' + stem + '/').find("//") != std::string::npos || stem.find('\\') != std::string::npos) {
        raise(state,
              refusal(R"(a module must lie within the scene's folder, and is named from there, as in "lib.teams")"));
    }
    for (const std::string& path : {stem + ".lua", stem + "/init.lua"}) {
        if (auto link = std::ranges::find(loading_, path); link != loading_.end()) {
            std::string cycle;
            for (; link != loading_.end(); ++link) cycle += *link + " -> ";
            raise(state, refusal("the files require each other: " + cycle.append(path)));
        }
        if (const auto found = sources_.find(path); found != sources_.end()) return *found;
    }
    if (name.ends_with(".lua")) raise(state, refusal(R"(leave out the ".lua")"));
    raise(state, refusal("found no " + stem + ".lua or " + stem + "/init.lua when the script was read"));
}

void Modules::require(lua_State* state, const std::string& name) {
    Sandbox::of(state).spend(require_cost + name.size());
    const auto& [path, source] = find(state, name);
    lua_getfield(state, LUA_REGISTRYINDEX, loaded_modules);
    if (lua_getfield(state, -1, path.c_str()) != LUA_TNIL) return;
    lua_pop(state, 1);

    const LoadingModule loading(loading_, path);
    Sandbox::of(state).spend(source.size() / compiled_bytes_per_instruction);
    load_chunk(state, source, path);
    push_text(state, name);
    push_text(state, path);
    lua_call(state, 2, 1);
    if (lua_isnil(state, -1)) {
        lua_pop(state, 1);
        lua_pushboolean(state, 1);
    }
    lua_pushvalue(state, -1);
    lua_setfield(state, -3, path.c_str());
}

}  // namespace tumble::server::lua
