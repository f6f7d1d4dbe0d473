// A recording is opened, sought and played.
#include "server/storage/recording_playback.hpp"
#include "tests/fuzz/stored_files.hpp"

namespace tumble::fuzz {
namespace {

/// A few bytes can stand for many ticks, which would only slow the fuzzer.
constexpr Tick max_ticks = 40;

void play(server::RecordingPlayback& playback) {
    require(playback.first_tick() <= playback.last_tick(), "a recording does not end before it starts");
    physics::Workers workers;
    const Tick ticks = std::min(playback.last_tick() - playback.first_tick(), max_ticks);
    const auto sought = playback.seek(playback.first_tick() + ticks / 2, workers);
    if (!sought) return require(!sought.error().message.empty(), "a refusal says why");
    server::Simulation& sim = **sought;
    require(sim.tick() == playback.first_tick() + ticks / 2, "a seek reaches its tick");
    for (Tick tick = ticks / 2; tick < ticks; ++tick) {
        playback.prepare_step(sim);
        sim.step(workers);
    }
    playback.verify(sim);
    for (const BodyId body : sim.bodies()) require_finite(sim.state(body));
}

}  // namespace

void run(Bytes bytes) {
    const std::filesystem::path file = scratch_folder() / "input.recording";
    try_as_file(bytes, server::FileKind::Recording, file, [&] {
        const auto playback = server::RecordingPlayback::open(file);
        playback ? play(**playback) : require(!playback.error().message.empty(), "a refusal says why");
    });
}

}  // namespace tumble::fuzz
