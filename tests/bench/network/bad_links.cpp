// Prints how long commands take on a bad link, with a real server and client in virtual time.

#include <cstdio>

#include "tests/host/rig.hpp"

namespace tumble::test {
namespace {

constexpr int seeds = 4;
constexpr int seconds_played = 30;

/// Sends ten commands a second from the moment of joining, and adds the seconds that each answer took.
void play(const server::Scene& scene, const JoinWorld& terms, int seed, std::vector<double>& times) {
    Rig rig(scene, {}, seed);
    Seat& seat = rig.join(Transport::Udp, {.round_trip = 300ms, .loss = 0.3}, terms);
    std::map<RequestId, Time> sent;
    seat.client.on.result = [&](RequestId request, const CommandResult& /*result*/) {
        times.push_back(to_seconds(rig.now() - sent.extract(request).mapped()));
    };
    for (int i = 0; i < 10 * seconds_played; ++i, rig.run(100ms)) {
        sent[seat.client.send(RayCast{.from = {0, 9, 0}, .to = {0, 8, 0}})] = rig.now();
    }
    rig.run_until([&] { return sent.empty(); });
    times.resize(times.size() + sent.size(), std::numeric_limits<double>::infinity());
}

void measure(const char* label, const server::Scene& scene, const JoinWorld& terms) {
    std::vector<double> times;
    for (int seed = 1; seed <= seeds; ++seed) play(scene, terms, seed, times);
    std::ranges::sort(times);
    std::printf("%.3f %.3f %s\n", times[times.size() / 2], times[times.size() * 99 / 100], label);
    std::fflush(stdout);
}

}  // namespace
}  // namespace tumble::test

int main() {
    using namespace tumble::test;
    const tumble::server::Scene stormy = storm(seconds_played + 20);
    measure("40 bouncing balls", bouncing_balls(40), {.packed = true});
    measure("the storm, 10 m at 32 KB/s", stormy, {.packed = true, .budget = 32'000, .view = {.radius = 10}});
    measure("the whole storm", stormy, {.packed = true});
    measure("the whole storm, in plain states", stormy, {});
}
