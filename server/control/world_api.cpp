#include "server/control/world_api.hpp"

#include "protocol/json/read.hpp"
#include "protocol/message/descriptions.hpp"
#include "protocol/message/text.hpp"
#include "server/script/plain_data.hpp"
#include "server/script/push.hpp"

namespace tumble::server::lua {
namespace {

constexpr std::string_view world_api_source =
#include "world_api.lua.inc"
    ;

/// The charge for reading one of a body's children or wheels.
constexpr std::size_t part_cost = 10;

std::size_t count_children(const Shape& shape) {
    std::size_t count = 0;
    if (const auto* compound = std::get_if<Compound>(&shape)) {
        for (const CompoundChild& child : compound->children) count += 1 + count_children(child.shape);
    }
    return count;
}

/// Empty unless the text is what an integer key becomes.
std::optional<lua_Integer> integer_key(std::string_view key) {
    const std::optional<lua_Integer> number = parse_number<lua_Integer>(key);
    return number && std::to_string(*number) == key ? number : std::nullopt;
}

}  // namespace

Command take_command(lua_State* state) {
    luaL_checktype(state, 1, LUA_TTABLE);
    Sandbox::of(state).spend(command_cost);
    lua_settop(state, 1);
    if (!check_plain_data(state, 1)) raise(state, "a command's texts must be UTF-8");
    Command command;
    if (const Check fault = json::read(PlainValue(state), command)) raise(state, fault->message());
    lua_settop(state, 0);
    return command;
}

void push_result(lua_State* state, const Command& command, const CommandResult& result) {
    if (!result.ok()) raise(state, std::string(reflect::member_names<Command>[command.index()]) + ": " + result.error);
    push(state, result);
}

BodyRef body_at(lua_State* state, int index) {
    if (lua_isinteger(state, index) != 0) return static_cast<BodyId>(lua_tointeger(state, index));
    return std::string(text_at(state, index));
}

void push_body(lua_State* state, const WorldReader& world, const BodyRef& which) {
    Sandbox::of(state).spend(command_cost / 2);
    const BodyInfo* body = world.find(which);
    if (body == nullptr) return lua_pushnil(state);
    const BodyState now = world.state(body->id).value();
    const BodyDef def = world.definition(body->id).value();
    Sandbox::of(state).spend(part_cost * (count_children(def.shape) + (def.vehicle ? def.vehicle->wheels.size() : 0)));
    lua_createtable(state, 0, 40);
    set_fields(state, def);
    set_key(state, "id", body->id);
    set_key(state, "owner", body->owner);
    set_key(state, "mass", body->mass);
    set_key(state, "character", body->character);
    set_key(state, "character_settings", def.character);
    set_key(state, "asleep", now.asleep);
    set_key(state, "grounded", now.grounded);
    set_key(state, "ground", now.ground);
    if (now.ground != BodyId::None) set_key(state, "ground_normal", now.ground_normal);
    if (const std::optional<VehicleState> vehicle = world.vehicle(body->id)) set_fields(state, *vehicle);
}

void push_input(lua_State* state, const PlayerInput& input) {
    lua_createtable(state, 0, 8);
    set_key(state, "body", input.body);
    set_key(state, "moment", input.moment);
    set_key(state, "move", input.input.move);
    set_key(state, "aim", input.input.aim);
    set_key(state, "held", input.input.held);
    set_key(state, "pressed", input.input.pressed);
    set_key(state, "jump", input.input.jump);
    set_key(state, "axes", input.input.axes);
}

void push_memory(lua_State* state, const Memory& memory) {
    lua_createtable(state, 0, static_cast<int>(memory.size()));
    for (const auto& [key, entry] : memory) {
        const std::optional<lua_Integer> index = integer_key(key);
        index ? lua_pushinteger(state, *index) : push_text(state, key);
        switch (entry.kind) {
            case MemoryKind::Number: lua_pushnumber(state, entry.value); break;
            case MemoryKind::Integer: lua_pushinteger(state, static_cast<lua_Integer>(entry.value)); break;
            case MemoryKind::Boolean: lua_pushboolean(state, entry.value != 0 ? 1 : 0); break;
        }
        lua_rawset(state, -3);
    }
}

std::string memory_key_at(lua_State* state, int index) {
    if (lua_isinteger(state, index) != 0) return std::to_string(lua_tointeger(state, index));
    if (lua_type(state, index) != LUA_TSTRING) raise(state, "memory: a key must be a string or an integer");
    const std::string_view key = text_at(state, index);
    if (integer_key(key)) raise(state, "memory: give the key " + quote(key) + " as an integer");
    return std::string(key);
}

MemoryValue memory_value_at(lua_State* state, int index, const std::string& key) {
    if (lua_isboolean(state, index)) return {lua_toboolean(state, index) != 0 ? 1.0 : 0.0, MemoryKind::Boolean};
    if (lua_type(state, index) != LUA_TNUMBER)
        raise(state, "memory." + key + ": must be a number or a boolean, not a " + luaL_typename(state, index));
    return {lua_tonumber(state, index), lua_isinteger(state, index) != 0 ? MemoryKind::Integer : MemoryKind::Number};
}

int world_body(lua_State* state, const WorldReader& world) {
    push_body(state, world, body_at(state, 1));
    return 1;
}

int world_bodies(lua_State* state, const WorldReader& world) {
    Sandbox::of(state).spend(2 * world.body_count());
    const auto tag = lua_isnoneornil(state, 1) ? std::nullopt : std::optional(text_at(state, 1));
    std::vector<BodyId> bodies = world.bodies();
    if (tag) std::erase_if(bodies, [&](BodyId body) { return world.find(body)->tag != *tag; });
    push(state, bodies);
    return 1;
}

int world_value(lua_State* state, const WorldReader& world) {
    const auto found = world.values().find(text_at(state, 1));
    found == world.values().end() ? lua_pushnil(state) : push_text(state, found->second);
    return 1;
}

int world_tick(lua_State* state, const WorldReader& world) {
    push(state, world.tick());
    return 1;
}

int world_tick_rate(lua_State* state, const WorldReader& world) {
    push(state, world.settings().tick_rate);
    return 1;
}

int command_types(lua_State* state) {
    push(state, reflect::member_names<Command>);
    return 1;
}

void run_world_prelude(lua_State* state, std::span<const luaL_Reg> natives, void* context) {
    run_prelude(state, world_api_source, natives, context);
    lua_pop(state, 1);
}

}  // namespace tumble::server::lua
