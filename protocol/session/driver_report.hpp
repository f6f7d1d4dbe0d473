#pragma once

#include "protocol/message/memory.hpp"
#include "protocol/session/messages.hpp"

namespace tumble {

/// The report must not have a memory yet.
inline void add_memory(DriverReport& report, const Memory& memory) {
    for (const auto& [key, entry] : memory) {
        report.memory_keys.append(key).push_back('\n');
        report.memory_values.push_back(entry.value);
        report.memory_kinds.push_back(entry.kind);
    }
}

inline Memory memory_of(const DriverReport& report) {
    Memory memory;
    std::string_view keys = report.memory_keys;
    for (std::size_t i = 0; i < std::min(report.memory_values.size(), report.memory_kinds.size()); ++i) {
        const std::size_t end = keys.find('\n');
        if (end == std::string_view::npos) break;
        memory.emplace(keys.substr(0, end), MemoryValue{report.memory_values[i], report.memory_kinds[i]});
        keys.remove_prefix(end + 1);
    }
    return memory;
}

// The most that each part adds to a message, with the worst padding.

inline std::size_t most_bytes_of(const ExactBody& body) { return 36 + body.state.size(); }
inline std::size_t most_bytes_of(const ExactJoint& joint) { return 36 + joint.state.size(); }

inline std::size_t most_bytes_of(const DriverInput& input) {
    return 48 + (input.aim != Point{} ? 12 : 0) + (input.held != 0 ? 4 : 0) + (input.axes != InputAxes{} ? 16 : 0);
}

inline std::size_t most_bytes_of(const DriverReport& report) {
    std::size_t size = 72;
    if (!report.memory_keys.empty()) size += 32 + report.memory_keys.size() + 9 * report.memory_values.size();
    for (const ExactBody& body : report.bodies) size += most_bytes_of(body);
    for (const ExactJoint& joint : report.joints) size += most_bytes_of(joint);
    for (const DriverInput& input : report.drivers) size += most_bytes_of(input);
    return size;
}

inline std::size_t most_bytes_of(const InputReport& report) {
    return 96 + report.states.size() * sizeof(PlainState) + report.refusal.size();
}

}  // namespace tumble
