#include "server/world/input_buffer.hpp"

#include <algorithm>

namespace tumble::server {
namespace {

/// The time that a frame waits in the buffer extends its rewind window, up to this limit.
constexpr double most_excused_wait_seconds = 0.1;

double ticks_between(Tick from, Tick to) { return static_cast<double>(to) - static_cast<double>(from); }

}  // namespace

Result<void> InputBuffer::check(std::span<const InputFrame> frames, Tick next) const {
    if (frames.empty() || frames.size() > max_frames) {
        return fail("frames: must have 1 to " + std::to_string(max_frames) + " items");
    }
    if (std::ranges::adjacent_find(frames, std::greater_equal{}, &InputFrame::tick) != frames.end()) {
        return fail("frames: their ticks must rise");
    }
    if (ticks_between(next, frames.back().tick) > max_lead_seconds * rate_ + static_cast<double>(max_frames)) {
        return fail("frames: tick " + std::to_string(frames.back().tick) + " is too far ahead of the world's, " +
                    std::to_string(next));
    }
    return {};
}

Result<void> InputBuffer::add(std::span<const InputFrame> frames, Tick next, double rewind_window) {
    if (Result<void> checked = check(frames, next); !checked) return checked;
    for (InputFrame frame : frames) {
        if (received_ && frame.tick <= *received_) continue;
        if (waiting_.size() == max_frames) break;
        const double depth = ticks_between(next, frame.tick);
        received_ = frame.tick;
        depth_ = static_cast<std::int32_t>(std::max(depth, -1e9));
        frame.lag =
            std::min(frame.lag, static_cast<float>(rewind_window + std::min(depth, most_excused_wait_seconds * rate_)));
        depth < 0 ? absorb(frame, next) : waiting_.push_back(frame);
    }
    return {};
}

void InputBuffer::absorb(const InputFrame& frame, Tick tick) {
    held_ = frame;
    held_since_ = tick;
    live_ = true;
    if (!has_one_shot(frame) || ticks_between(frame.tick, tick) > input_lapse_seconds * rate_) return;
    const InputFrame earlier = shots_.value_or(InputFrame{});
    shots_ = earlier.pressed != 0 ? earlier : frame;
    shots_->pressed |= frame.pressed;
    shots_->jump = std::max(earlier.jump, frame.jump);
}

std::optional<InputBuffer::Due> InputBuffer::take(Tick tick) {
    for (; !waiting_.empty() && waiting_.front().tick <= tick; waiting_.erase(waiting_.begin())) {
        absorb(waiting_.front(), tick);
    }
    if (!live_) return {};
    applied_ = held_.tick;
    const auto now = static_cast<double>(tick);
    live_ = ticks_between(held_since_, tick) <= input_lapse_seconds * rate_;
    if (!live_) return Due{.moment = now};

    const InputFrame shots = std::exchange(shots_, {}).value_or(InputFrame{});
    Due due{input_of(held_), now - held_.lag};
    due.input.pressed = shots.pressed;
    due.input.jump = shots.jump;
    if (shots.pressed != 0) {
        due.input.aim = input_of(shots).aim;
        due.moment = static_cast<double>(shots.tick) - shots.lag;
    }
    due.moment = std::min(due.moment, now);
    return due;
}

void InputBuffer::describe(InputReport& report) const {
    report.received = received_.value_or(0);
    report.depth = depth_;
    report.applied = applied_;
}

}  // namespace tumble::server
