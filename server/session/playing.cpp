// The part of Worlds that serves a recording.

#include <algorithm>

#include "protocol/message/text.hpp"
#include "server/session/worlds.hpp"

namespace tumble::server {
namespace {

/// Above those of the recorded players, whose bodies a viewer would otherwise own.
constexpr std::uint64_t first_viewer = std::uint64_t{1} << 52;

}  // namespace

Result<void> Worlds::play(std::string name, std::unique_ptr<Simulation> sim, std::shared_ptr<Playback> playback) {
    admitted_ = std::max(admitted_, first_viewer);
    return place(std::move(name), std::move(sim)).map([&](HostedWorld* world) {
        world->simulation().playback = playback;
        world->recording = {playback->first_tick(), playback->last_tick()};
        world->pause(0);
    });
}

Result<void> Worlds::control_recording(Player& player, RequestId request, HostedWorld& world,
                                       const ControlWorld& control) {
    switch (control.action) {
        case WorldAction::Pause: world.pause(0); break;
        case WorldAction::Resume: world.resume(); break;
        case WorldAction::Step: world.pause(control.ticks); break;
        case WorldAction::Seek:
            world.seek_to = std::clamp(control.tick, world.recording->first, world.recording->last);
            break;
        default: return fail("action: a recording can only pause, resume, step and seek");
    }
    const Tick tick = world.seek_to.value_or(std::min(world.promised_tick(), world.recording->last));
    player.answer(request, CommandResult{.tick = tick});
    return {};
}

bool Worlds::follow_tape(HostedWorld& world) {
    const std::shared_ptr<Playback> playback = world.simulation().playback;
    if (world.frame().tick() >= playback->last_tick() && !world.halted()) world.resume(), world.pause(0);
    if (!world.seek_to) return false;

    const auto sim = std::make_shared<Result<std::unique_ptr<Simulation>>>();
    environment_.start([playback, sim, to = *std::exchange(world.seek_to, {})](
                           physics::Workers& workers) { *sim = playback->seek(to, workers); },
                       [this, &world, sim] { finish_seek(world, std::move(*sim)); }, false);
    return true;
}

void Worlds::finish_seek(HostedWorld& old, Result<std::unique_ptr<Simulation>> sim) {
    waiting_.emplace(old.wake_time(), &old);
    if (old.evicted()) return;
    // The playback has moved on, so the old simulation is of no more use either way.
    old.evict(sim.has_value());
    deleted_.push_back(worlds_.extract(old.name()));
    const Result<void> played = sim ? play(old.name(), std::move(*sim), old.simulation().playback)
                                    : fail("the recording " + sim.error().message);
    if (!played) return environment_.log(LogLevel::Error, "world " + quote(old.name()) + ": " + played.error().message);
    HostedWorld& world = worlds_.at(old.name());
    world.seek_to = old.seek_to;
    if (!old.paused()) world.resume();
}

}  // namespace tumble::server
