// A scene file is read, built and stepped.
#include "fuzzing.hpp"
#include "tumble/room/room.hpp"

namespace tumble::fuzz {

void run(Bytes bytes) {
    auto room = server::parse_scene({reinterpret_cast<const char*>(bytes.data()), bytes.size()})
                    .and_then([](server::Scene scene) { return server::Room::create(std::move(scene)); });
    if (!room) return require(!room.error().message.empty(), "a refusal says why");
    physics::Workers workers;
    for (int tick = 0; tick < 3; ++tick) (*room)->step(workers);
    for (const BodyId body : (*room)->bodies()) require_finite((*room)->state(body));
}

}  // namespace tumble::fuzz
