#include <algorithm>
#include <cmath>

#include <gtest/gtest.h>

#include "sdk/core/live_replica.hpp"

namespace tumble::test {
namespace {

constexpr BodyId first_body{std::uint64_t{1} << 32};
constexpr BodyId same_slot{std::uint64_t{2} << 32};

PlainState moving(BodyId id, double x) { return to_plain(id, {.position = {x, 0, 0}, .velocity = {1, 0, 0}}); }

class ReplicaOfOneBody : public testing::Test {
protected:
    ReplicaOfOneBody() {
        spawn(moving(first_body, 0), 0);
        replica.finish_changes(0, true);
    }

    void spawn(const PlainState& state, Tick tick) { replica.spawn({.id = state.id}, {}, BodyUpdate::of(state), tick); }

    void apply(const Snapshot& part) {
        std::vector<BodyUpdate> updates(part.states.size());
        std::ranges::transform(part.states, updates.begin(), BodyUpdate::of);
        replica.apply(part, updates);
    }

    [[nodiscard]] double x_at(double tick, BodyId id = first_body) const {
        return replica.find(id)->state_at(tick).position.x;
    }

    LiveReplica replica{{.snapshot_rate = 30}, 16};
};

TEST_F(ReplicaOfOneBody, InterpolatesAndCoastsBriefly) {
    apply({.tick = 2, .states = {moving(first_body, 1)}});
    apply({.tick = 6, .states = {moving(first_body, 5)}});
    apply({.tick = 4, .states = {moving(first_body, 99)}});
    EXPECT_EQ(x_at(-1), 0);
    EXPECT_EQ(x_at(0.5), 0.25);
    EXPECT_EQ(x_at(5), 4);
    EXPECT_DOUBLE_EQ(x_at(9), 5.05);
    EXPECT_DOUBLE_EQ(x_at(50), 5.1);
}

TEST_F(ReplicaOfOneBody, TurnsSteadilyTheShortWayRound) {
    // 1 radian about Z, written as the negated quaternion.
    apply({.tick = 4, .states = {to_plain(first_body, {.rotation = {0, 0, -std::sin(0.5), -std::cos(0.5)}})}});
    const Quat quarter = replica.find(first_body)->state_at(1).rotation;
    EXPECT_NEAR(quarter.z, std::sin(0.125), 1e-6);
    EXPECT_NEAR(quarter.w, std::cos(0.125), 1e-6);
}

TEST_F(ReplicaOfOneBody, ASleeperStaysPutUntilJustBeforeItMoves) {
    apply({.tick = 2, .states = {to_plain(first_body, {.asleep = true})}});
    apply({.tick = 1000, .states = {moving(first_body, 1)}});
    EXPECT_EQ(x_at(997), 0);
    EXPECT_EQ(x_at(999), 0.5);
}

TEST_F(ReplicaOfOneBody, AnOldSnapshotNeitherRevivesABodyNorMovesItsSuccessor) {
    apply({.tick = 6, .states = {moving(same_slot, 7)}, .roster = 2});
    EXPECT_EQ(replica.find(same_slot), nullptr);
    spawn(moving(same_slot, 3), 4);
    replica.remove(first_body, 4, false);
    replica.finish_changes(4, true);
    apply({.tick = 2, .states = {moving(first_body, 1)}});
    EXPECT_EQ(replica.find(first_body), nullptr);
    EXPECT_EQ(x_at(6, same_slot), 7) << "the state that overtook its spawn";
}

TEST_F(ReplicaOfOneBody, AStateThatOvertookItsBodysLeavingAndReturnIsKept) {
    apply({.tick = 10, .states = {moving(first_body, 7)}, .roster = 3});
    replica.remove(first_body, 4, false);
    replica.finish_changes(4, true);
    spawn(moving(first_body, 3), 8);
    EXPECT_EQ(x_at(10), 7);
}

BodyUpdate after_teleport(Tick teleported, const PlainState& state, bool lacks_velocities = false) {
    return {.state = state, .lacks_velocities = lacks_velocities, .teleported = teleported};
}

TEST_F(ReplicaOfOneBody, CoastsUpToATeleportAndBackToItAndTakesARepeatForNone) {
    replica.apply({.tick = 6}, std::array{after_teleport(4, moving(first_body, 50))});
    replica.apply({.tick = 8}, std::array{after_teleport(4, moving(first_body, 52))});
    EXPECT_DOUBLE_EQ(x_at(1.5), 1.5 / 60);
    EXPECT_DOUBLE_EQ(x_at(3.9), 3.0 / 60);
    EXPECT_DOUBLE_EQ(x_at(4), 50 - 2.0 / 60);
    EXPECT_EQ(x_at(7), 51);
}

TEST_F(ReplicaOfOneBody, EstimatesNoVelocityAcrossATeleport) {
    const auto at = [](double x) { return to_plain(first_body, {.position = {x, 0, 0}}); };
    replica.apply({.tick = 2}, std::array{after_teleport(2, at(50), true)});
    EXPECT_EQ(x_at(5), 50);
    replica.apply({.tick = 32}, std::array{after_teleport(0, at(53), true)});
    EXPECT_NEAR(replica.find(first_body)->state().velocity.x, 6, 1e-5);
}

TEST_F(ReplicaOfOneBody, ATeleportThatOvertookItsBodysSpawnIsKept) {
    replica.apply({.tick = 6, .roster = 2}, std::array{after_teleport(6, moving(same_slot, 50))});
    apply({.tick = 8, .states = {moving(same_slot, 50)}, .roster = 2});
    spawn(to_plain(same_slot, {}), 4);
    EXPECT_EQ(x_at(5.5, same_slot), 0);
    EXPECT_NEAR(x_at(6, same_slot), 50, 0.04);
}

TEST_F(ReplicaOfOneBody, ComparesChecksumsOnlyWhenAllHasArrived) {
    const PlainState state = moving(first_body, 1);
    apply({.tick = 2, .parts = 2, .roster = 1, .checksum = checksum_of(state)});
    EXPECT_EQ(replica.verify(), std::nullopt) << "a part is missing";
    apply({.tick = 2, .parts = 2, .states = {state}});
    EXPECT_EQ(replica.verify(), true);

    apply({.tick = 4, .states = {moving(first_body, 1 + 1e-12)}, .roster = 2, .checksum = checksum_of(state)});
    EXPECT_EQ(replica.verify(), std::nullopt) << "a spawn or despawn is missing";
    replica.finish_changes(3, true);
    EXPECT_EQ(replica.verify(), false);
}

}  // namespace
}  // namespace tumble::test
