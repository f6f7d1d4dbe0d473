#pragma once

#include "protocol/admission/tokens.hpp"
#include "tests/host/rig.hpp"

namespace tumble::test {

/// Connects over TCP with the admin secret, and joins "main".
inline Seat& join_as_admin(Rig& rig) {
    Seat& seat = rig.connect({.transport = Transport::Tcp, .admin_secret = rig.host.admin_secret()});
    seat.client.join();
    EXPECT_TRUE(rig.run_until([&] { return seat.client.joined(); }));
    return seat;
}

/// Connects with a token that holds the grant.
inline Seat& connect_with(Rig& rig, const Grant& grant) {
    const TokenRequest request{.servers = {rig_server}, .grant = grant};
    return rig.connect({.token = to_base64(mint_token(request, netcode::open_key, rig.wall_clock).value())});
}

/// Connects from the address 192.0.2.`host`, and joins "main".
inline Seat& join_from(Rig& rig, std::uint8_t host, const std::string& identity = {}) {
    rig.client_host = host;
    Seat& seat = rig.connect({.transport = Transport::Tcp, .identity = identity}, {});
    seat.client.join();
    EXPECT_TRUE(rig.run_until([&] { return seat.client.joined(); }));
    return seat;
}

/// Spawns compounds of 128 cylinders, all at one spot.
inline void spawn_tangle(Seat& seat, int count = 16) {
    const Compound knot{std::vector<CompoundChild>(128, {Cylinder{0.5, 0.5}})};
    for (int i = 0; i < count; ++i) seat.client.send(Spawn{{.shape = knot, .position = {0, 2, 0}}});
}

inline std::string error_of(Seat& seat, RequestId request) { return seat.await(request).error; }

}  // namespace tumble::test
