#pragma once

#include "protocol/json/lines.hpp"
#include "protocol/json/write.hpp"

namespace tumble::json {

/// Appends one whole line, like the writers of lines.hpp.
inline void write_event(std::string& out, const ControlEvent& event, const Names& names) {
    out += R"({"type":"control_event")";
    write_key(out, "tick", event.tick);
    write_key(out, "body", names.body(event.body));
    write_key(out, "name", event.name);
    write_key(out, "data", event.data);
    out += "}\n";
}

}  // namespace tumble::json
