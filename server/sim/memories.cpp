// The memories of a Simulation's bodies.

#include <cmath>

#include "protocol/message/text.hpp"
#include "server/sim/simulation.hpp"
#include "server/sim/texts.hpp"

namespace tumble::server {
namespace {

Check check_memory_value(const MemoryValue& entry) {
    const auto [value, kind] = entry;
    if (!std::isfinite(value)) return Fault{"must be finite"};
    if (kind == MemoryKind::Boolean && value != 0 && value != 1) return Fault{"must be 0 or 1 for a boolean"};
    const bool is_integer = value == std::floor(value) && std::abs(value) < 0x1p53;
    return kind != MemoryKind::Integer || is_integer ? Check{} : Fault{"must be an integer below 2^53 in size"};
}

/// `extra` is a key that is about to be added, or empty.
Check check_memory_size(const Memory& memory, std::string_view extra = {}) {
    std::size_t bytes = extra.size();
    for (const auto& [key, entry] : memory) bytes += key.size();
    if (memory.size() + (extra.empty() ? 0 : 1) <= max_memory_keys && bytes <= max_memory_key_bytes) return {};
    return Fault{"a memory may have at most " + std::to_string(max_memory_keys) + " keys, of " +
                 std::to_string(max_memory_key_bytes) + " bytes together"};
}

}  // namespace

const Memory& Simulation::memory(BodyId body) const {
    static const Memory none;
    const auto found = memories_.find(body);
    return found == memories_.end() ? none : found->second;
}

/// The policy keeps this to admins, who may use it on any body.
Check Simulation::run(const SetMemory& set, PlayerId /*issuer*/, CommandResult& /*result*/) {
    const auto body = look_up(set.body).map([](const BodyInfo* found) { return found->id; });
    if (!body) return Fault{body.error().problem, "body"};
    if (Check fault = inside("key", check_key(set.key))) return fault;
    if (!set.value) {
        memories_[*body].erase(set.key);
        if (memories_[*body].empty()) memories_.erase(*body);
        return {};
    }
    const MemoryValue entry{*set.value, set.kind};
    if (Check fault = inside("value", check_memory_value(entry))) return fault;
    if (const Memory& held = memory(*body); !held.contains(set.key)) {
        if (Check fault = inside("key", check_memory_size(held, set.key))) return fault;
    }
    memories_[*body][set.key] = entry;
    return {};
}

Result<void> Simulation::store_memory(BodyId body, const Memory& memory) {
    const Memory& held = this->memory(body);
    if (memory == held) return {};
    if (const Check fault = check_memory_size(memory)) return fail(fault->message());
    std::vector<SetMemory> changes;
    for (const auto& [key, entry] : held) {
        if (!memory.contains(key)) changes.push_back({body, key});
    }
    for (const auto& [key, entry] : memory) {
        if (const auto old = held.find(key); old != held.end() && old->second == entry) continue;
        if (const Check fault = check_key(key)) return fail("memory: a key " + fault->message());
        if (const Check fault = check_memory_value(entry)) return fail("memory." + key + ": " + fault->message());
        changes.push_back({body, key, entry.value, entry.kind});
    }
    for (SetMemory& change : changes) {
        if (const CommandResult result = apply(std::move(change), PlayerId::Server); !result.ok())
            return fail("memory: " + result.error);
    }
    return {};
}

}  // namespace tumble::server
