#pragma once

#include "server/sim/scene.hpp"

namespace tumble::fuzz {

/// The scene whose saved games are fuzzed. Its script keeps every kind of value, and reads all that it is given back.
inline server::Scene saving_scene() {
    server::Scene scene{.bodies = {{.name = "floor", .shape = Plane{}},
                                   {.name = "ball", .shape = Sphere{0.5}, .position = {0, 0.5, 0}}}};
    scene.script = {"game.lua", R"(
        function rules.start()
            local text = ("long "):rep(10)
            state.list, state.self, state.where = {1, 2.5, true, false, "short", text, text}, state, vec(1, 2, 3)
            state[state.list], state[-1.5], state.many = {[true] = {}}, math.mininteger, {}
            for i = 1, 20 do state.many[3 * i] = i end
        end
        local function walk(value, seen)
            if type(value) ~= "table" or seen[value] then return end
            seen[value] = #value
            for key, item in next, value do walk(key, seen) walk(item, seen) end
        end
        function rules.resume() walk(state, {}) world.set_value("resumed", #world.players()) end
        function rules.event(event) print(event.kind, event.a and event.a.name) end
        function rules.tick() math.random() end)"};
    return scene;
}

}  // namespace tumble::fuzz
