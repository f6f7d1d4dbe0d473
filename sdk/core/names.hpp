#pragma once

#include "protocol/json/lines.hpp"
#include "sdk/core/client.hpp"

// What to call a body or a joint, whether or not the replica has it.
namespace tumble {

inline std::string name_of(const Replica& replica, BodyId id) {
    const ReplicaBody* body = replica.find(id);
    return body != nullptr ? body->info.name : default_name(id);
}

inline std::string name_of(const Replica& replica, JointId id) {
    const JointInfo* joint = replica.find_joint(id);
    return joint != nullptr ? joint->name : default_name(id);
}

inline json::Names names_in(const Client& client) {
    const auto name = [&client](auto id) { return name_of(client.replica(), id); };
    return {name, name};
}

}  // namespace tumble
