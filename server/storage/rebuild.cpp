#include <algorithm>

#include "server/physics/saved_world.hpp"
#include "server/sim/convert.hpp"
#include "server/storage/stored_worlds.hpp"

namespace tumble::server {
namespace {

/// Looks up each shape by its index, for the bodies, the scene's bodies and the scene's spawns.
Result<void> restore_shapes(StoredWorld& world) {
    bool known = true;
    const auto assign = [&](Shape& target, std::uint32_t index) {
        known = known && index < world.shapes.size();
        if (known) target = world.shapes[index].shape;
    };
    for (StoredBody& body : world.bodies) assign(body.info.shape, body.shape);

    std::vector<Shape*> targets;
    targets.reserve(world.scene.shapes.size());
    for (BodyDef& body : world.scene.bodies) targets.push_back(&body.shape);
    for (TimedCommand& command : world.scene.commands) {
        if (auto* spawn = std::get_if<Spawn>(&command.action)) targets.push_back(&spawn->body.shape);
    }
    if (targets.size() != world.scene.shapes.size()) return fail("scene.shapes: must have one for each body and spawn");
    for (std::size_t i = 0; i < targets.size(); ++i) assign(*targets[i], world.scene.shapes[i]);
    if (!known) return fail("shapes: lacks one that a body has");
    return {};
}

physics::SavedBody rebuild_body(const StoredBody& body) {
    const BodyDef def = def_of(body.info, {body.center, body.rotation, body.velocity, body.angular_velocity});
    physics::SavedBody saved{to_physics(body.info.id), to_physics(def, nullptr), to_physics(body.walk),
                             to_physics(body.jump),    to_physics(body.drift),   to_physics(body.stride)};
    if (const auto& vehicle = body.vehicle) {
        saved.vehicle = to_physics(vehicle->state);
        saved.vehicle->controls = {vehicle->throttle, vehicle->steer, vehicle->brake, vehicle->handbrake};
    }
    return saved;
}

physics::Field rebuild_field(const Field& field) {
    const auto* spring = std::get_if<Spring>(&field);
    const BodyId* body = spring != nullptr ? std::get_if<BodyId>(&spring->body) : nullptr;
    return to_physics(field, body != nullptr ? *body : BodyId::None);
}

physics::SavedWorld rebuild_engine(StoredWorld& stored) {
    physics::SavedWorld out{.tick = stored.tick, .births = stored.births, .drag = stored.drag};
    for (const StoredBody& body : stored.bodies) out.bodies.push_back(rebuild_body(body));
    for (const StoredJoint& joint : stored.joints) out.joints.push_back(to_physics(joint));
    for (const BodyId id : stored.vacant_bodies) out.vacant_bodies.push_back(to_physics(id));
    for (const JointId id : stored.vacant_joints) out.vacant_joints.push_back(to_physics(id));
    for (const auto& [body, force, torque, point, ticks] : stored.pushes) {
        out.pushes.push_back({to_physics(body), to_physics(force), to_physics(torque), to_physics(point), ticks});
    }
    for (const auto& [body, position, rotation, ticks] : stored.moves) {
        out.journeys.push_back({to_physics(body), to_dvec3(position), to_physics(rotation), ticks});
    }
    for (const AddField& add : stored.fields) out.fields.push_back(rebuild_field(add.field));
    for (const auto& [a, b] : stored.touches) out.touches.push_back({to_physics(a), to_physics(b)});
    for (const auto& [a, b] : stored.in_triggers) out.in_triggers.push_back({to_physics(a), to_physics(b)});
    if (stored.engine == physics::engine_version) out.cache = std::move(stored.cache);
    return out;
}

Script rebuild_script(const StoredScript& stored) {
    Script script{stored.name, stored.source, stored.file};
    for (const auto& [path, source] : stored.modules) script.modules[path] = source;
    return script;
}

SimulationNotes rebuild_notes(StoredWorld& stored) {
    StoredScene& from = stored.scene;
    Scene scene{.world = stored.settings, .bodies = std::move(from.bodies), .joints = std::move(from.joints)};
    for (AddField& add : from.fields) scene.fields.push_back(std::move(add.field));
    for (auto& [tick, action] : from.commands) scene.commands.push_back({tick, {}, std::move(action)});
    scene.prefabs = std::move(from.prefabs);
    scene.instances = std::move(from.instances);
    scene.markers = std::move(from.markers);
    scene.params = std::move(from.params);
    scene.origin = {.file = from.file, .digest = from.digest, .own_params = from.own_params};
    for (StoredFile& file : from.files) scene.files.push_back({std::move(file.info), file.path});

    SimulationNotes notes{std::make_shared<const Scene>(std::move(scene)), from.commands_run, from.start,
                          stored.creator};
    for (const auto& [body, count] : stored.player_fields) notes.player_fields[body] = count;
    for (const auto& [key, value] : stored.values) notes.values[key] = value;
    notes.seed = from.seed;
    if (stored.script) notes.script = rebuild_script(*stored.script);
    if (stored.control) notes.control = rebuild_script(*stored.control);
    for (const SetMemory& entry : stored.memories) {
        const BodyId* body = std::get_if<BodyId>(&entry.body);
        if (body != nullptr && entry.value) notes.memories[*body][entry.key] = {*entry.value, entry.kind};
    }
    notes.left_behind.resize(stored.bodies.size() + stored.vacant_bodies.size());
    for (const StoredBody& body : stored.bodies) {
        const physics::Index slot = to_physics(body.info.id).slot;
        if (body.left_behind && slot < notes.left_behind.size()) notes.left_behind[slot] = true;
    }
    return notes;
}

}  // namespace

Result<RebuiltWorld> rebuild_world(StoredWorld stored, const SimulationLimits& limits) {
    if (const Result<void> shaped = restore_shapes(stored); !shaped) return tl::unexpected(shaped.error());
    physics::SavedWorld engine = rebuild_engine(stored);
    std::vector<BodyInfo> bodies;
    std::vector<JointInfo> joints;
    bodies.reserve(stored.bodies.size());
    joints.reserve(stored.joints.size());
    for (StoredBody& body : stored.bodies) bodies.push_back(std::move(body.info));
    for (StoredJoint& joint : stored.joints) joints.push_back(std::move(joint.info));

    auto restored =
        Simulation::restore(std::move(engine), std::move(bodies), std::move(joints), rebuild_notes(stored), limits);
    if (!restored) return tl::unexpected(restored.error());
    const bool exact = restored->exact && restored->sim->hash() == stored.hash;
    WorldNotes notes{std::move(stored.name),
                     stored.lasting,
                     stored.paused,
                     std::move(stored.players),
                     std::string(stored.rules.begin(), stored.rules.end()),
                     {std::move(stored.creator_account), std::move(stored.creator_address)}};
    return RebuiltWorld{{std::move(notes), std::move(restored->sim)}, exact};
}

}  // namespace tumble::server
