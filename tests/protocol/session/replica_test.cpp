#include "tumble/protocol/client/replica.hpp"

#include <cmath>

#include <gtest/gtest.h>

namespace tumble::test {
namespace {

constexpr BodyId first_body{std::uint64_t{1} << 32};
constexpr BodyId same_slot{std::uint64_t{2} << 32};

PlainState moving(BodyId id, double x) { return to_plain(id, {.position = {x, 0, 0}, .velocity = {1, 0, 0}}); }

class ReplicaOfOneBody : public testing::Test {
protected:
    ReplicaOfOneBody() {
        replica.spawn({.id = first_body}, moving(first_body, 0), 0);
        replica.finish_changes(0, true);
    }

    [[nodiscard]] double x_at(double tick, BodyId id = first_body) const {
        return replica.find(id)->state_at(tick).position.x;
    }

    Replica replica{{.snapshot_rate = 30}, 16};
};

TEST_F(ReplicaOfOneBody, InterpolatesAndHoldsAtTheEnds) {
    replica.apply({.tick = 2, .states = {moving(first_body, 1)}});
    replica.apply({.tick = 6, .states = {moving(first_body, 5)}});
    replica.apply({.tick = 4, .states = {moving(first_body, 99)}});
    EXPECT_EQ(x_at(-1), 0);
    EXPECT_EQ(x_at(0.5), 0.25);
    EXPECT_EQ(x_at(5), 4);
    EXPECT_EQ(x_at(50), 5);
}

TEST_F(ReplicaOfOneBody, TurnsSteadilyTheShortWayRound) {
    // 1 radian about Z, written as the negated quaternion.
    replica.apply({.tick = 4, .states = {to_plain(first_body, {.rotation = {0, 0, -std::sin(0.5), -std::cos(0.5)}})}});
    const Quat quarter = replica.find(first_body)->state_at(1).rotation;
    EXPECT_NEAR(quarter.z, std::sin(0.125), 1e-6);
    EXPECT_NEAR(quarter.w, std::cos(0.125), 1e-6);
}

TEST_F(ReplicaOfOneBody, ASleeperStaysPutUntilJustBeforeItMoves) {
    replica.apply({.tick = 2, .states = {to_plain(first_body, {.asleep = true})}});
    replica.apply({.tick = 1000, .states = {moving(first_body, 1)}});
    EXPECT_EQ(x_at(997), 0);
    EXPECT_EQ(x_at(999), 0.5);
}

TEST_F(ReplicaOfOneBody, AnOldSnapshotNeitherRevivesABodyNorMovesItsSuccessor) {
    replica.apply({.tick = 6, .states = {moving(same_slot, 7)}});
    EXPECT_EQ(replica.find(same_slot), nullptr);
    replica.spawn({.id = same_slot}, moving(same_slot, 3), 4);
    replica.despawn(first_body);
    replica.finish_changes(4, true);
    replica.apply({.tick = 2, .states = {moving(first_body, 1)}});
    EXPECT_EQ(replica.find(first_body), nullptr);
    EXPECT_EQ(x_at(6, same_slot), 7) << "the state that overtook its spawn";
}

TEST_F(ReplicaOfOneBody, ComparesChecksumsOnlyWhenAllHasArrived) {
    const PlainState state = moving(first_body, 1);
    replica.apply({.tick = 2, .parts = 2, .checksum = Checksum{1, checksum_of(state)}});
    EXPECT_EQ(replica.verify(), std::nullopt) << "a part is missing";
    replica.apply({.tick = 2, .parts = 2, .states = {state}});
    EXPECT_EQ(replica.verify(), true);

    replica.apply({.tick = 4, .states = {moving(first_body, 1 + 1e-12)}, .checksum = Checksum{2, checksum_of(state)}});
    EXPECT_EQ(replica.verify(), std::nullopt) << "a spawn or despawn is missing";
    replica.finish_changes(3, true);
    EXPECT_EQ(replica.verify(), false);
}

}  // namespace
}  // namespace tumble::test
