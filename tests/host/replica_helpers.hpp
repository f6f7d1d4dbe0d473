#pragma once

#include "tests/host/rig.hpp"

namespace tumble::test {

inline server::Scene weightless_scene(std::vector<BodyDef> bodies = {},
                                      std::vector<server::ScheduledCommand> commands = {}) {
    return {.world = {.gravity = {}}, .bodies = std::move(bodies), .commands = std::move(commands)};
}

/// Joins with a client that speaks no newer version of the protocol than that.
inline Seat& join_in_version(Rig& rig, std::uint32_t version, const LinkConditions& link, const JoinWorld& terms,
                             Transport transport = Transport::Udp) {
    rig.client_versions.newest = version;
    Seat& seat = rig.join(transport, link, terms);
    rig.client_versions = {};
    return seat;
}

/// Names the cases of a suite whose parameter says whether snapshots are packed.
inline std::string packing_name(const testing::TestParamInfo<bool>& test) { return test.param ? "Packed" : "Plain"; }

}  // namespace tumble::test
