#pragma once

#include <array>

#include "protocol/message/command.hpp"
#include "protocol/message/input.hpp"
#include "protocol/message/memory.hpp"
#include "protocol/message/world_reader.hpp"
#include "server/script/sandbox.hpp"

// The part of the global `world` that rules and control scripts share. Each native function has a pointer to a pointer
// to its world as its first upvalue.
namespace tumble::server::lua {

/// The fixed charge for a command, in instructions. Its table is charged for separately.
inline constexpr std::size_t command_cost = 200;

/// Ends the error for using `world` while the script loads, after "use it from ".
template <class World>
inline constexpr std::string_view first_call = "rules.start on";

/// Null while the script loads.
template <class World>
World* world_if_any(lua_State* state) {
    return *static_cast<World**>(lua_touserdata(state, lua_upvalueindex(1)));
}

template <class World>
World& world_of(lua_State* state) {
    auto* world = world_if_any<World>(state);
    if (world == nullptr)
        raise(state, "the world is not there while a script loads: use it from " + std::string(first_call<World>));
    return *world;
}

/// Reads the command in the first argument, and empties the stack.
Command take_command(lua_State* state);
/// Raises the result's error, if it has one.
void push_result(lua_State* state, const Command& command, const CommandResult& result);

/// Reads a body's id or its name.
BodyRef body_at(lua_State* state, int index);
/// Pushes nil if there is no such body.
void push_body(lua_State* state, const WorldReader& world, const BodyRef& which);
void push_input(lua_State* state, const PlayerInput& input);

void push_memory(lua_State* state, const Memory& memory);
// These raise an error for a type that a memory cannot hold.
std::string memory_key_at(lua_State* state, int index);
MemoryValue memory_value_at(lua_State* state, int index, const std::string& key);

// The native functions, each with the script's arguments on the stack.
int world_body(lua_State* state, const WorldReader& world);
int world_bodies(lua_State* state, const WorldReader& world);
int world_value(lua_State* state, const WorldReader& world);
int world_tick(lua_State* state, const WorldReader& world);
int world_tick_rate(lua_State* state, const WorldReader& world);
int command_types(lua_State* state);

template <class World, int (*Read)(lua_State*, const WorldReader&)>
int reading_native(lua_State* state) {
    return Read(state, world_of<World>(state));
}

void run_world_prelude(lua_State* state, std::span<const luaL_Reg> natives, void* context);

/// Makes the globals `world` and `print`. They act on `*world`, which is null outside a call. `apply` is `world.apply`.
template <class World>
void open_world_api(lua_State* state, World** world, lua_CFunction apply) {
    const lua_CFunction log = [](lua_State* caller) {
        Sandbox::of(caller).spend(command_cost / 2);
        if (auto* present = world_if_any<World>(caller)) present->log(text_at(caller, 1));
        return 0;
    };
    const std::array<luaL_Reg, 8> natives{{{"apply", apply},
                                           {"body", reading_native<World, world_body>},
                                           {"bodies", reading_native<World, world_bodies>},
                                           {"value", reading_native<World, world_value>},
                                           {"tick", reading_native<World, world_tick>},
                                           {"tick_rate", reading_native<World, world_tick_rate>},
                                           {"log", log},
                                           {"command_types", command_types}}};
    run_world_prelude(state, natives, static_cast<void*>(world));
}

}  // namespace tumble::server::lua
