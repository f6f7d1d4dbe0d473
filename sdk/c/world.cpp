#include "protocol/message/text.hpp"
#include "sdk/c/handle.hpp"

namespace tumble::capi {
namespace {

static_assert(static_cast<int>(JointKind::Generic) == TUMBLE_JOINT_GENERIC);
static_assert(static_cast<int>(MemoryKind::Boolean) == TUMBLE_MEMORY_BOOLEAN);

TumbleJoint joint_of(const std::pair<const JointId, JointInfo>& entry) {
    const JointInfo& joint = entry.second;
    return {.kind = static_cast<std::int32_t>(joint.kind),
            .id = to_c(joint.id),
            .owner = to_c(joint.owner),
            .a = to_c(joint.a),
            .b = to_c(joint.b),
            .anchor_a = to_c(joint.anchor_a),
            .anchor_b = to_c(joint.anchor_b),
            .axis_a = to_c(joint.axis_a),
            .axis_b = to_c(joint.axis_b),
            .name = joint.name.c_str()};
}

TumbleMemoryEntry memory_entry_of(const Memory::value_type& entry) {
    return {
        .kind = static_cast<std::int32_t>(entry.second.kind), .value = entry.second.value, .key = entry.first.c_str()};
}

}  // namespace
}  // namespace tumble::capi

using namespace tumble;
using namespace tumble::capi;

TumbleStatus tumble_get_joints(const TumbleClient* client, TumbleJoint* joints, uint32_t capacity, uint32_t* count) {
    return guarded(
        [&] { write_records(reader(client).replica().joints(), joint_of, joints, capacity, count, "joints"); });
}

TumbleStatus tumble_get_memory(const TumbleClient* client, TumbleMemoryEntry* entries, uint32_t capacity,
                               uint32_t* count) {
    return guarded([&] {
        write_records(required(client, "client").memory, memory_entry_of, entries, capacity, count, "entries");
    });
}

TumbleStatus tumble_find_memory(const TumbleClient* client, const char* key, TumbleMemoryEntry* entry) {
    return guarded([&] {
        const Memory& memory = required(client, "client").memory;
        const std::size_t size = stated_size(entry, "entry");
        const auto found = memory.find(std::string_view(&required(key, "key")));
        if (found == memory.end()) throw Failure{TUMBLE_NOT_FOUND, "the memory has no key " + quote(key)};
        write_record(memory_entry_of(*found), entry, size);
    });
}

TumbleStatus tumble_get_world(TumbleClient* client, const char** json) {
    return guarded([&] {
        required(json, "json") = "";
        const WorldInfo& world = reader(client).replica().world();
        if (world.name.empty()) throw Failure{TUMBLE_NOT_FOUND, "the client is in no world"};
        *json = kept_json(*client, JsonOf::World, BodyId::None, [&] { return every_key(world); });
    });
}

TumbleStatus tumble_get_water(TumbleClient* client, const char** json) {
    return guarded([&] {
        required(json, "json") = "";
        const std::vector<Water>& water = reader(client).replica().water();
        *json = kept_json(*client, JsonOf::Water, BodyId::None, [&] { return json::to_text(water); });
    });
}

TumbleStatus tumble_get_value(const TumbleClient* client, const char* key, const char** value) {
    return guarded([&] {
        required(value, "value") = "";
        const Values& values = reader(client).replica().values();
        const auto found = values.find(std::string_view(&required(key, "key")));
        if (found == values.end()) throw Failure{TUMBLE_NOT_FOUND, "the world has no value for " + quote(key)};
        *value = found->second.c_str();
    });
}

TumbleStatus tumble_get_key(const TumbleClient* client, uint32_t index, const char** key) {
    return guarded([&] {
        required(key, "key") = "";
        const Values& values = reader(client).replica().values();
        if (index >= values.size()) {
            throw Failure{TUMBLE_NOT_FOUND, "the world has " + std::to_string(values.size()) + " keys"};
        }
        *key = std::next(values.begin(), index)->first.c_str();
    });
}
