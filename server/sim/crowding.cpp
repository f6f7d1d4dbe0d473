#include "server/sim/crowding.hpp"

#include "server/sim/prefabs.hpp"

namespace tumble::server {
namespace {

Check check_placement(const std::optional<Simulation::Placement>& placement, const char* path) {
    if (!placement || placement->crowd <= max_rules_crowd) return {};
    return Fault{"it would overlap over " + std::to_string(max_rules_crowd) + " moving bodies", path};
}

}  // namespace

bool is_dynamic(const BodyDef& body) {
    const bool solid = !std::holds_alternative<Plane>(body.shape) && !std::holds_alternative<Mesh>(body.shape) &&
                       !std::holds_alternative<HeightField>(body.shape);
    return !body.character && body.motion.value_or(solid ? Motion::Dynamic : Motion::Static) == Motion::Dynamic;
}

std::optional<Simulation::Placement> placement_after(const Set& set, const BodyInfo& body, const Simulation& sim) {
    const bool meets_more =
        set.enabled == true || set.shape || set.motion || set.trigger || set.layer || set.mask || set.group;
    if (!set.position && !meets_more) return {};
    const BodyState now = sim.state(body.id);
    return sim.measure_placement(set.shape ? *set.shape : body.shape, set.position.value_or(now.position),
                                 set.rotation.value_or(now.rotation), body.id);
}

Check check_contacts(const Simulation& sim) {
    if (sim.contact_count() < sim.limits().max_contacts) return {};
    return Fault{"the world is at its limit of " + std::to_string(sim.limits().max_contacts) + " contacts"};
}

Check check_crowding(const Command& command, const Simulation& sim) {
    if (const auto* spawn = std::get_if<Spawn>(&command)) {
        const BodyDef& body = spawn->body;
        if (Check fault = check_contacts(sim); fault || !is_dynamic(body)) return fault;
        return check_placement(sim.measure_placement(body.shape, body.position, body.rotation), "body.position");
    }
    if (const auto* spawn = std::get_if<SpawnPrefab>(&command)) {
        const Prefab* prefab = sim.find_prefab(spawn->prefab);
        if (prefab == nullptr) return {};
        for (BodyDef& body : placed_bodies(*prefab, *spawn)) {
            if (const Check fault = check_crowding(Spawn{std::move(body)}, sim)) return Fault{fault->problem};
        }
    }
    const auto* set = std::get_if<Set>(&command);
    const BodyInfo* body = set != nullptr ? sim.find(set->body) : nullptr;
    if (body == nullptr || set->motion.value_or(body->motion) != Motion::Dynamic) return {};
    return check_placement(placement_after(*set, *body, sim), "position");
}

}  // namespace tumble::server
