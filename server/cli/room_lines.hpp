#pragma once

#include <cstdio>

#include "tumble/protocol/json/lines.hpp"
#include "tumble/room/room.hpp"

// What `simulate` and `replay` both print.
namespace tumble::server {

inline void write_state(std::string& lines, const Room& room) {
    json::begin_state(lines, room.tick(), room.hash());
    for (const BodyId body : room.bodies()) {
        const BodyInfo& info = room.info(body);
        if (info.motion != Motion::Static) json::add_body(lines, info, room.state(body));
    }
    json::end_state(lines);
}

inline json::Names names_in(const Room& room) {
    return {[&room](BodyId body) { return room.info(body).name; },
            [&room](JointId joint) { return room.info(joint).name; }};
}

/// Empties `lines` into standard output. False if that fails.
inline bool print_lines(std::string& lines) {
    const bool whole = std::fwrite(lines.data(), 1, lines.size(), stdout) == lines.size();
    lines.clear();
    return whole;
}

}  // namespace tumble::server
