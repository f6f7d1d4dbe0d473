#include "tests/host/rig.hpp"

namespace tumble::test {
namespace {

/// Says Hello with that version, in place of the seat's own client. Returns what the server keeps for the player.
std::uint32_t version_kept_after(Rig& rig, std::uint32_t offered) {
    const std::string name = "offers " + std::to_string(offered);
    Seat& seat = rig.connect({.transport = Transport::Tcp});
    seat.running = false;
    seat.inject(encode({0, Hello{offered, name}}));
    rig.run(200ms);
    for (const auto& [id, player] : rig.host.players().all()) {
        if (player.grant.name == name) return player.protocol_version;
    }
    return 0;
}

TEST(ServerVersions, EachClientKeepsTheNewestThatBothEndsSpeak) {
    Rig rig({}, {.protocol_versions = {.oldest = 1, .newest = 3}});
    EXPECT_EQ(version_kept_after(rig, 1), 1U);
    EXPECT_EQ(version_kept_after(rig, 2), 2U);
    EXPECT_EQ(version_kept_after(rig, 9), 3U);
}

TEST(ServerVersions, AClientPlaysAndResumesOnALaterServer) {
    Rig rig(bouncing_balls(2), {.protocol_versions = {.newest = protocol_version + 1}});
    Seat& seat = rig.join(Transport::Tcp);
    seat.reset_streams();
    EXPECT_TRUE(seat.run(Spawn{ball("mine", {-5, 1, 0})}).ok());
    EXPECT_EQ(seat.client.counters().resumes, 1U);
    EXPECT_EQ(rig.host.players().find(seat.client.player())->protocol_version, protocol_version);
}

TEST(ServerVersions, AClientThatIsTooOldIsToldWhichVersionsWork) {
    Rig rig({}, {.protocol_versions = {.oldest = 1000, .newest = 1002}});
    const Seat& seat = rig.connect({.transport = Transport::Udp});
    EXPECT_TRUE(rig.run_until([&] { return seat.closed(); }));
    EXPECT_EQ(seat.client.goodbye().reason, CloseReason::UnsupportedVersion);
    EXPECT_THAT(seat.client.goodbye().detail, testing::HasSubstr("1000 to 1002"));
}

}  // namespace
}  // namespace tumble::test
