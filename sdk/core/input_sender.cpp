#include "sdk/core/input_sender.hpp"

#include "protocol/session/driver_report.hpp"

namespace tumble {
namespace {

/// Over UDP, a change of input is sent in this many consecutive ticks, to survive packet loss.
constexpr Tick input_copies = 4;

/// The most input frames that fit in one datagram.
constexpr std::size_t max_frames_sent = 12;

constexpr double keep_alive_seconds = 0.1;
constexpr double logged_seconds = 2;

}  // namespace

void InputSender::set(const Input& input) {
    reset_if_world_changed();
    held_ = held_frame_of(input);
    InputFrame& pending = current_.log.pending;
    // A press keeps the aim and the moment that it was made with.
    if (pending.pressed == 0) {
        pending.aim = held_->aim;
        current_.pressed_at = world_.draw_tick();
    }
    pending.move = held_->move;
    pending.held = input.held;
    pending.axes = held_->axes;
    pending.pressed |= input.pressed;
    pending.jump = std::max(pending.jump, to_finite_float(input.jump));
}

void InputSender::drive(BodyId body) {
    reset_if_world_changed();
    if (std::exchange(current_.body, body) != body) current_.repeat_until = current_.log.next + input_copies;
}

void InputSender::reset_if_world_changed() {
    if (current_.log.join == world_.join()) return;
    current_ = {.clock = InputClock(world_.replica().world().settings.tick_rate),
                .log = {.join = world_.join(), .pending = held_.value_or(InputFrame{})}};
}

void InputSender::take(const Snapshot& part) {
    reset_if_world_changed();
    InputLog& log = current_.log;
    if (!part.input || part.join != current_.log.join || part.tick < log.report_tick) return;
    const InputReport& report = *part.input;
    if (!log.report || report.received > log.report->received) {
        const auto frame = std::ranges::lower_bound(log.frames, report.received, {}, &InputFrame::tick);
        if (frame != log.frames.end() && frame->tick == report.received) {
            const FrameInfo& info = current_.frame_info[static_cast<std::size_t>(frame - log.frames.begin())];
            current_.clock.observe(static_cast<double>(report.received) - report.depth - info.arriving);
        }
    }
    current_.delivered = std::max(current_.delivered, report.received);
    log.report = report;
    log.report_tick = part.tick;
    log.teleported = part.input_teleported;
    log.driver = part.driver;
    log.memory = part.driver ? memory_of(*part.driver) : Memory{};
}

std::optional<Inputs> InputSender::update(Duration round_trip, Time now) {
    reset_if_world_changed();
    const Duration elapsed = now - std::exchange(updated_, now);
    if (!held_ || current_.log.join == 0) return {};
    const WorldInfo& world = world_.replica().world();
    const double rate = world.settings.tick_rate, arriving = world_.clock().arriving(now);
    current_.clock.advance({.elapsed = to_seconds(elapsed) * rate,
                            .speed = world.paused ? 0 : world.speed,
                            .arriving = arriving,
                            .heard = static_cast<double>(world_.replica().tick()) + rate / world.snapshot_rate,
                            .round_trip = to_seconds(round_trip) * rate});

    InputLog& log = current_.log;
    const auto tick = static_cast<Tick>(current_.clock.tick());
    if (tick < log.next) return {};
    log.next = tick + 1;
    const bool changed = has_changed();
    if (changed && !reliable_) current_.repeat_until = tick + input_copies;
    if (!changed && tick >= current_.repeat_until && tick < log.frames.back().tick + ticks_in(keep_alive_seconds))
        return {};
    stamp(tick, changed, arriving);
    return message();
}

bool InputSender::has_changed() const {
    if (current_.log.frames.empty()) return true;
    const InputFrame &pending = current_.log.pending, &last = current_.log.frames.back();
    return has_one_shot(pending) || pending.move != last.move || pending.aim != last.aim || pending.held != last.held ||
           pending.axes != last.axes;
}

void InputSender::stamp(Tick tick, bool changed, double arriving) {
    InputLog& log = current_.log;
    InputFrame& frame = log.frames.emplace_back(std::exchange(log.pending, held_.value_or(InputFrame{})));
    frame.tick = tick;
    const double drawn = frame.pressed != 0 ? current_.pressed_at : world_.draw_tick();
    frame.lag = static_cast<float>(static_cast<double>(tick) - drawn);
    current_.frame_info.push_back({arriving, changed});
    while (log.frames.size() > 1 && log.frames[1].tick + ticks_in(logged_seconds) < tick) {
        log.frames.pop_front();
        current_.frame_info.pop_front();
    }
}

/// The newest frame, preceded by the recent changes, presses and jumps that the server has not acknowledged.
Inputs InputSender::message() const {
    const std::deque<InputFrame>& frames = current_.log.frames;
    Inputs inputs{current_.log.join, current_.body, {frames.back()}};
    for (std::size_t i = frames.size() - 1; i-- > 0 && inputs.frames.size() < max_frames_sent;) {
        const Tick age = frames.back().tick - frames[i].tick;
        if (frames[i].tick <= current_.delivered || age > ticks_in(input_lapse_seconds)) break;
        if (has_one_shot(frames[i]) || (current_.frame_info[i].changed && age < input_copies))
            inputs.frames.push_back(frames[i]);
    }
    std::ranges::reverse(inputs.frames);
    return inputs;
}

void InputSender::sent() {
    if (reliable_) current_.delivered = current_.log.frames.back().tick;
}

Tick InputSender::ticks_in(double seconds) const {
    return static_cast<Tick>(std::ceil(seconds * world_.replica().world().settings.tick_rate));
}

}  // namespace tumble
