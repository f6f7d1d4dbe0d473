// The module's functions, which are those of its one Bridge. Times are in ms. Bytes come in through reserve(). A
// function that gives bytes returns their count, and output() says where they lie.

#include <optional>
#include <string>

#include "sdk/wasm/bridge.hpp"

namespace tumble::wasm {
namespace {

std::optional<Bridge> bridge;
std::vector<std::uint8_t> incoming;
const void* outgoing = nullptr;

Duration duration_of(double milliseconds) { return from_seconds(milliseconds / 1000); }
Time time_of(double milliseconds) { return Time(duration_of(milliseconds)); }

template <class Range>
std::size_t give(const Range& bytes) {
    outgoing = bytes.data();
    return bytes.size();
}

}  // namespace

[[clang::export_name("reserve")]] std::uint8_t* reserve(std::size_t size) {
    incoming.resize(size);
    return incoming.data();
}

[[clang::export_name("output")]] const void* output() { return outgoing; }

/// Options that are NaN keep their defaults.
[[clang::export_name("start")]] void start(double smoothing_seconds, double snap_distance, double max_bodies) {
    predict::Options options;
    if (!std::isnan(smoothing_seconds)) options.smoothing_seconds = smoothing_seconds;
    if (!std::isnan(snap_distance)) options.snap_distance = snap_distance;
    if (!std::isnan(max_bodies)) options.max_bodies = static_cast<std::size_t>(std::min(max_bodies, 1e9));
    bridge.emplace(options);
}

[[clang::export_name("set_radius")]] void set_radius(double radius) { bridge->set_radius(radius); }

/// Gives an error's text, or nothing.
[[clang::export_name("take")]] std::size_t take(bool from_server, double now) {
    static std::string error;
    const Result<void> taken = bridge->take(incoming, from_server ? Sender::Server : Sender::Client, time_of(now));
    return taken ? 0 : give(error = taken.error().message);
}

[[clang::export_name("leave")]] void leave() { bridge->leave(); }

[[clang::export_name("set_input")]] void set_input(BodyId body, std::uint32_t held, std::uint32_t pressed, double jump,
                                                   double move_x, double move_y, double move_z, double aim_x,
                                                   double aim_y, double aim_z, double first, double second,
                                                   double third, double fourth) {
    bridge->set_input(
        body, {{move_x, move_y, move_z}, {aim_x, aim_y, aim_z}, held, pressed, jump, {first, second, third, fourth}});
}

[[clang::export_name("stop_input")]] void stop_input() { bridge->stop_input(); }

[[clang::export_name("advance")]] std::size_t advance(double round_trip, bool connected, double now) {
    return give(bridge->advance(duration_of(round_trip), connected, time_of(now)));
}

[[clang::export_name("update")]] std::size_t update() { return give(bridge->update()); }
[[clang::export_name("draw_tick")]] double draw_tick() { return bridge->draw_tick(); }

}  // namespace tumble::wasm
