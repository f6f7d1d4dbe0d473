#include "server/world/input_buffer.hpp"

#include <gmock/gmock.h>

namespace tumble::server {
namespace {

/// At 60 ticks a second, for a player who may look 20 ticks back.
class PredictInputBuffer : public testing::Test {
protected:
    Result<void> add(const std::vector<InputFrame>& frames) { return buffer.add(frames, next, 20); }
    InputBuffer::Due take() { return buffer.take(next++).value(); }

    InputBuffer buffer{60};
    Tick next = 100;
};

TEST_F(PredictInputBuffer, AFrameWaitsForItsTick) {
    ASSERT_TRUE(add({{.tick = 102, .move = {1, 0, 0}}}));
    EXPECT_FALSE(buffer.take(next++));
    EXPECT_FALSE(buffer.take(next++));
    EXPECT_EQ(take().input.move, (Vec3{1, 0, 0}));
    InputReport report;
    buffer.describe(report);
    EXPECT_EQ(std::tuple(report.received, report.depth, report.applied), std::tuple(102, 2, 102));
}

TEST_F(PredictInputBuffer, HeldPartsRepeatUntilTheyLapseAndOneShotsNever) {
    ASSERT_TRUE(add({{.tick = 100, .move = {1, 0, 0}, .aim = {0, 0, 1}, .held = 4, .pressed = 2, .jump = 3}}));
    EXPECT_EQ(take().input, (Input{{1, 0, 0}, {0, 0, 1}, 4, 2, 3}));
    for (int i = 0; i < 30; ++i) EXPECT_EQ(take().input, (Input{{1, 0, 0}, {0, 0, 1}, 4}));
    EXPECT_EQ(take().input, Input{});
    EXPECT_FALSE(buffer.take(next));
}

TEST_F(PredictInputBuffer, ACopyOfAOneShotIsIgnored) {
    const InputFrame shot{.tick = 100, .pressed = 1};
    ASSERT_TRUE(add({shot}));
    EXPECT_EQ(take().input.pressed, 1U);
    ASSERT_TRUE(add({shot, {.tick = 101}}));
    EXPECT_EQ(take().input.pressed, 0U);
}

TEST_F(PredictInputBuffer, ALatePressActsAtOnceWithItsOwnAimAndMoment) {
    ASSERT_TRUE(add({{.tick = 95, .aim = {1, 0, 0}, .pressed = 1, .lag = 10.5}, {.tick = 100, .aim = {0, 1, 0}}}));
    const InputBuffer::Due due = take();
    EXPECT_EQ(due.input, (Input{.aim = {1, 0, 0}, .pressed = 1}));
    EXPECT_EQ(due.moment, 84.5);
    EXPECT_EQ(take().input, (Input{.aim = {0, 1, 0}}));
}

TEST_F(PredictInputBuffer, AOneShotThatIsTooLateIsDropped) {
    ASSERT_TRUE(add({{.tick = 69, .pressed = 1}, {.tick = 70, .pressed = 2}}));
    EXPECT_EQ(take().input.pressed, 2U);
}

TEST_F(PredictInputBuffer, NoStampOrLagBuysALongerLookBack) {
    ASSERT_TRUE(add({{.tick = 90, .pressed = 1, .lag = 1000}}));
    EXPECT_EQ(take().moment, 100 - 20);
    // Of its 24 ticks of waiting, 6 are excused.
    ASSERT_TRUE(add({{.tick = 125, .pressed = 1, .lag = 1000}}));
    while (next < 125) take();
    EXPECT_EQ(take().moment, 125 - 20 - 6);
    ASSERT_TRUE(add({{.tick = 126, .pressed = 1, .lag = -1000}}));
    EXPECT_EQ(take().moment, 126);
}

TEST_F(PredictInputBuffer, ItIsBoundedAndSaysWhatIsWrong) {
    for (Tick tick = 100; tick < 200; ++tick) ASSERT_TRUE(add({{.tick = tick}}));
    InputReport report;
    buffer.describe(report);
    EXPECT_EQ(report.received, 100 + InputBuffer::max_frames - 1);

    EXPECT_EQ(add({}).error().message, "frames: must have 1 to 32 items");
    EXPECT_EQ(add({{.tick = 140}, {.tick = 140}}).error().message, "frames: their ticks must rise");
    EXPECT_THAT(add({{.tick = ~Tick{0}}}).error().message, testing::HasSubstr("too far ahead"));
}

}  // namespace
}  // namespace tumble::server
