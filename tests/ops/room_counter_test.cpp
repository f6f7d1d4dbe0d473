#include "server/ops/room_counter.hpp"

#include <random>

#include <gmock/gmock.h>

namespace tumble::test {
namespace {

using namespace std::chrono_literals;

/// A counter of capacity 9 in which reservations last 30 s. It starts with the world "main".
class Rooms : public testing::Test {
protected:
    Rooms() { settle(); }

    std::int64_t settle() {
        rooms.update(worlds, now);
        count += rooms.reconcile(count, 9, now);
        rooms.confirm();
        return count;
    }

    Time now;
    std::size_t worlds = 1;
    std::int64_t count = 1;
    server::RoomCounter rooms{30s};
};

TEST_F(Rooms, AReservationIsKeptUntilAWorldTakesItOrItExpires) {
    count += 2;
    EXPECT_EQ(settle(), 3);
    now += 20s;
    ++count;
    ++worlds;
    EXPECT_EQ(settle(), 4);
    --worlds;
    EXPECT_EQ(settle(), 3);
    now += 9s;
    EXPECT_FALSE(rooms.update(worlds, now));
    now += 1s;
    EXPECT_TRUE(rooms.update(worlds, now));
    EXPECT_EQ(settle(), 2);
    now += 20s;
    EXPECT_FALSE(rooms.has_reservations(now));
    EXPECT_EQ(settle(), 1);
}

TEST_F(Rooms, WorldsWithoutAReservationAreCountedUpToTheCapacity) {
    worlds = 12;
    EXPECT_EQ(settle(), 9);
    worlds = 4;
    EXPECT_EQ(settle(), 4);
}

TEST_F(Rooms, SomebodyElseMayTakeReservationsOffButNotWorlds) {
    count += 2;
    settle();
    --count;
    EXPECT_EQ(settle(), 2);
    count = 0;
    EXPECT_EQ(settle(), 1);
}

TEST_F(Rooms, NoRaceOrLostCallLosesAReservationOrLeaksOne) {
    std::mt19937 random(1);
    const auto one_in = [&](unsigned chances) { return random() % chances == 0; };
    std::size_t reserved = 0;
    const auto allocate = [&] {
        if (count == 9 || !one_in(3)) return;
        ++count;
        ++reserved;
    };
    for (int turn = 0; turn < 2000; ++turn) {
        allocate();
        if (worlds > 1 && one_in(3)) rooms.update(--worlds, now);
        if (reserved > 0 && one_in(2)) {
            --reserved;
            rooms.update(++worlds, now);
        }
        const std::int64_t difference = rooms.reconcile(count, 9, now);
        allocate();
        // The change may be lost, and so may the answer to it.
        if (!one_in(20)) {
            count += difference;
            if (!one_in(20)) rooms.confirm();
        }
        ASSERT_GE(count, static_cast<std::int64_t>(worlds + reserved)) << turn;
        if (turn % 50 != 0) continue;
        settle();
        now += 30s;
        reserved = 0;
        ASSERT_EQ(settle(), static_cast<std::int64_t>(worlds)) << turn;
    }
}

}  // namespace
}  // namespace tumble::test
