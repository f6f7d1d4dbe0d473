// A scene file is read, built and stepped.
#include "server/assets/scene_file.hpp"
#include "server/sim/simulation.hpp"
#include "tests/fuzz/fuzzing.hpp"

namespace tumble::fuzz {

void run(Bytes bytes) {
    auto sim = server::parse_scene({reinterpret_cast<const char*>(bytes.data()), bytes.size()})
                   .and_then([](server::Scene scene) { return server::Simulation::create(std::move(scene)); });
    if (!sim) return require(!sim.error().message.empty(), "a refusal says why");
    physics::Workers workers;
    for (int tick = 0; tick < 3; ++tick) (*sim)->step(workers);
    for (const BodyId body : (*sim)->bodies()) require_finite((*sim)->state(body));
}

}  // namespace tumble::fuzz
