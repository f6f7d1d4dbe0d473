#include "server/control/input_table.hpp"

#include "protocol/json/read.hpp"
#include "protocol/session/input_frames.hpp"
#include "server/script/plain_data.hpp"

namespace tumble::server::lua {

Result<PlayerInput> input_at(lua_State* state, int index, const WorldReader& world) {
    lua_settop(state, index);
    if (!lua_istable(state, index))
        return fail("input must be a table, not " + std::string(luaL_typename(state, index)));
    if (!check_plain_data(state, index)) return fail("texts must be UTF-8");
    const PlainValue keys(state);
    InputFrame frame;
    std::vector<float> axes;
    std::optional<BodyRef> body;
    Check fault = json::check_keys(keys, reflect::choices("move", "aim", "held", "pressed", "jump", "axes", "body"));
    if (!fault) fault = json::read_key(keys, "move", frame.move);
    if (!fault) fault = json::read_key(keys, "aim", frame.aim);
    if (!fault) fault = json::read_key(keys, "held", frame.held);
    if (!fault) fault = json::read_key(keys, "pressed", frame.pressed);
    if (!fault) fault = json::read_key(keys, "jump", frame.jump);
    if (!fault) fault = json::read_key(keys, "axes", axes);
    if (!fault) fault = json::read_key(keys, "body", body);
    if (fault) return fail(fault->message());
    if (axes.size() > frame.axes.size()) return fail("axes: must have at most 4 numbers");
    std::ranges::copy(axes, frame.axes.begin());
    const BodyInfo* driven = body ? world.find(*body) : nullptr;
    if (body && driven == nullptr) return fail("body: there is no such body");
    return PlayerInput{.body = driven != nullptr ? driven->id : BodyId::None, .input = input_of(frame)};
}

}  // namespace tumble::server::lua
