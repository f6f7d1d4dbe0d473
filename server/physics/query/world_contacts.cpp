#include <algorithm>

#include "server/physics/character/characters.hpp"
#include "server/physics/collide/tolerances.hpp"
#include "server/physics/dynamics/contacts.hpp"
#include "server/physics/dynamics/manifolds.hpp"
#include "server/physics/validation.hpp"
#include "server/physics/vehicle/vehicles.hpp"
#include "server/physics/world.hpp"

namespace tumble::physics {

Result<std::vector<ContactPoint>> World::contacts(BodyId body) const {
    const WorldState& world = *state_;
    if (const Checks checks = check_exists(world, body); checks.failed()) return checks.error();
    std::vector<ContactPoint> points;
    for_contacts_of(world, body.slot, [&](Index index, Index other) {
        const Contact& contact = world.contacts[index];
        if (!contact.touching) return;
        for_manifolds_of(world, contact, [&](const Manifold& manifold) {
            const DVec3 origin = manifold_origin(world, contact, manifold);
            // A sleeping pair has no impulse of its own, and bears the load that it had.
            const float impulse =
                manifold.impulse > 0 ? manifold.impulse : manifold.load * static_cast<float>(world.tick_length());
            for (std::size_t i = 0; i < manifold.size(); ++i) {
                const float share = manifold.load > 0 ? manifold.forces[i] / manifold.load : 1 / manifold.point_count;
                if (impulse * share <= 0 && manifold.separations[i] >= touch_distance) continue;
                points.push_back({world.id(other), origin + widen(manifold.points[i]),
                                  (other == contact.a ? manifold.normal : -manifold.normal) + Vec3{}, impulse * share});
            }
        });
    });
    add_character_contacts(world, body.slot, points);
    add_wheel_contacts(world, body.slot, points);
    std::ranges::stable_sort(points, {},
                             [&](const ContactPoint& point) { return world.bodies[point.body.slot].birth; });
    return points;
}

}  // namespace tumble::physics
