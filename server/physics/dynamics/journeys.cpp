#include "server/physics/dynamics/journeys.hpp"

#include <algorithm>

#include "server/physics/dynamics/flight.hpp"
#include "server/physics/dynamics/pairs.hpp"
#include "server/physics/dynamics/sleep.hpp"
#include "server/physics/math/functions.hpp"

namespace tumble::physics {
namespace {

Pose destination_of(const WorldState& world, const Journey& journey) {
    return {journey.position + rotate(journey.rotation, widen(world.shape(journey.body).center)), journey.rotation};
}

void steer(WorldState& world, const Journey& journey) {
    Body& body = world.bodies[journey.body];
    if (!body.enabled) return;
    const Pose end = destination_of(world, journey);
    const double time = journey.ticks * world.tick_length();
    body.velocity = (end.position - body.center) / time;
    body.spin = end.rotation == body.rotation
                    ? Vec3{}
                    : turn_of(end.rotation * inverse(body.rotation)) / static_cast<float>(time);
    limit_motion(world, body);
    wake(world, journey.body);
    if (plan_motion(world, journey.body)) move_in_tree(world, journey.body);
}

}  // namespace

void start_journey(WorldState& world, Index slot, const Pose& pose, std::uint32_t ticks) {
    Journey journey{slot, pose.position, world.shape(slot).never_turns ? Quat{} : normalized(pose.rotation), ticks};
    set_journey(world, journey);
    disturb_neighbours(world, slot);
    steer(world, journey);
}

void set_journey(WorldState& world, const Journey& journey) {
    cancel_journey(world, journey.body);
    world.journeys.insert(std::ranges::lower_bound(world.journeys, journey.body, {}, &Journey::body), journey);
}

void cancel_journey(WorldState& world, Index slot) {
    const auto found = std::ranges::lower_bound(world.journeys, slot, {}, &Journey::body);
    if (found != world.journeys.end() && found->body == slot) world.journeys.erase(found);
}

void steer_journeys(WorldState& world) {
    for (const Journey& journey : world.journeys) steer(world, journey);
}

void finish_journeys(WorldState& world) {
    for (Journey& journey : world.journeys) {
        Body& body = world.bodies[journey.body];
        if (!body.enabled || --journey.ticks > 0) continue;
        // The last step ends within rounding of the pose, and this makes it exact.
        const Pose end = destination_of(world, journey);
        body.center = {end.position.x, end.position.y, world.flat() ? 0 : end.position.z};
        if (!world.flat()) body.rotation = end.rotation;
        body.velocity = {}, body.spin = {};
    }
    std::erase_if(world.journeys, [](const Journey& journey) { return journey.ticks == 0; });
}

}  // namespace tumble::physics
