// Prints the bits that a moving body's packed state costs in version 1, in version 2 without wheels and with them. It
// runs a real server and clients in virtual time.

#include <cstdio>
#include <cstdlib>

#include "server/assets/scene_file.hpp"
#include "tests/host/rig.hpp"

namespace tumble::test {
namespace {

int measure(const server::Scene& scene, double snapshot_rate, Duration duration) {
    Rig rig(scene, {.snapshot_rate = snapshot_rate, .limits = {.bytes_per_second = 10'000'000}});
    std::vector<const ClientCounters*> counters;
    int joined = 0;
    for (const auto& [version, wheels] : {std::pair(1U, false), {2U, false}, {2U, true}}) {
        rig.client_versions.newest = version;
        Seat& seat = rig.connect({.transport = Transport::Udp}, {.round_trip = 100ms, .loss = 0.05});
        seat.client.join({.events = false, .packed = true, .wheels = wheels});
        seat.client.on.joined = [&joined](const WorldInfo& /*world*/) { ++joined; };
        counters.push_back(&seat.client.counters());
    }
    rig.run_until([&] { return joined == 3; });
    // The first snapshots have no baselines.
    rig.run(300ms);
    const std::array before{*counters[0], *counters[1], *counters[2]};
    rig.run(duration);
    for (std::size_t i = 0; i < before.size(); ++i) {
        if (counters[i]->mismatches > 0) return EXIT_FAILURE;
        const auto bits = static_cast<double>(8 * (counters[i]->bytes_received - before[i].bytes_received));
        std::printf("%.2f\n", bits / static_cast<double>(counters[i]->states - before[i].states));
    }
    return EXIT_SUCCESS;
}

}  // namespace
}  // namespace tumble::test

int main(int count, char** words) {
    using namespace tumble;
    const Result<server::Scene> scene =
        count == 4 ? server::load_scene(words[1]) : fail("usage: packed_size SCENE SNAPSHOT_RATE SECONDS");
    if (scene) return test::measure(*scene, std::stod(words[2]), from_seconds(std::stod(words[3])));
    std::fprintf(stderr, "%s\n", scene.error().message.c_str());
    return EXIT_FAILURE;
}
