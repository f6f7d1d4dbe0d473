#include <unordered_map>

#include "server/assets/asset_files.hpp"
#include "server/physics/saved_world.hpp"
#include "server/sim/convert.hpp"
#include "server/storage/encoding.hpp"
#include "server/storage/stored_worlds.hpp"

namespace tumble::server {
namespace {

/// Gives each distinct shape an index, so that it is stored once.
class ShapeIndices {
public:
    explicit ShapeIndices(std::vector<ShapeFile>& shapes) : shapes_(shapes) {}

    /// Returns the shape's index, and resets `shape` so that it is not stored a second time.
    std::uint32_t take(Shape& shape) {
        const auto [entry, is_new] = indices_.try_emplace(shape, static_cast<std::uint32_t>(shapes_.size()));
        if (is_new) shapes_.push_back({shape});
        shape = {};
        return entry->second;
    }

private:
    std::vector<ShapeFile>& shapes_;
    std::unordered_map<Shape, std::uint32_t, ShapeCache::Hash> indices_;
};

StoredBody describe_body(const physics::SavedBody& body, BodyInfo info, ShapeIndices& shapes) {
    const std::uint32_t shape = shapes.take(info.shape);
    StoredBody stored{std::move(info),
                      shape,
                      to_vector(body.def.position),
                      from_physics(body.def.rotation),
                      to_vector(body.def.velocity),
                      to_vector(body.def.angular_velocity),
                      to_vector(body.walk),
                      body.jump_speed,
                      to_vector(body.drift)};
    stored.stride = to_vector(body.stride);
    if (body.vehicle) {
        const physics::DriveControls& controls = body.vehicle->controls;
        stored.vehicle = {from_physics(*body.vehicle), controls.throttle, controls.steer, controls.brake,
                          controls.handbrake};
    }
    return stored;
}

void describe_engine(const SimulationCopy& sim, ShapeIndices& shapes, StoredWorld& out) {
    physics::SavedWorld saved = sim.image.world().save();
    out.tick = saved.tick;
    out.births = saved.births;
    out.drag = saved.drag;
    out.bodies.reserve(saved.bodies.size());
    const std::vector<bool>& left_behind = sim.notes.left_behind;
    for (const auto& body : saved.bodies) {
        out.bodies.push_back(describe_body(body, sim.bodies.slots[body.id.slot], shapes));
        out.bodies.back().left_behind = body.id.slot < left_behind.size() && left_behind[body.id.slot];
    }
    for (const auto& joint : saved.joints) out.joints.push_back(from_physics(joint, sim.joints.slots[joint.id.slot]));
    for (const physics::BodyId id : saved.vacant_bodies) out.vacant_bodies.push_back(from_physics(id));
    for (const physics::JointId id : saved.vacant_joints) out.vacant_joints.push_back(from_physics(id));
    for (const auto& [body, force, torque, point, ticks] : saved.pushes) {
        out.pushes.push_back({from_physics(body), to_vector(force), to_vector(torque), to_vector(point), ticks});
    }
    for (const physics::Field& field : saved.fields) out.fields.push_back({from_physics(field)});
    for (const auto& [body, position, rotation, ticks] : saved.journeys) {
        out.moves.push_back({from_physics(body), to_vector(position), from_physics(rotation), ticks});
    }
    for (const auto& [a, b] : saved.touches) out.touches.push_back({from_physics(a), from_physics(b)});
    for (const auto& [a, b] : saved.in_triggers) out.in_triggers.push_back({from_physics(a), from_physics(b)});
    out.engine = physics::engine_version;
    out.hash = sim.image.world().hash();
    out.cache = std::move(saved.cache);
}

StoredScript describe_script(const Script& script) {
    StoredScript stored{script.name, script.source, script.file.string()};
    for (const auto& [path, source] : script.modules) stored.modules.push_back({path, source});
    return stored;
}

StoredScene describe_scene(const SimulationNotes& notes, ShapeIndices& shapes) {
    const Scene& scene = *notes.scene;
    StoredScene out{.bodies = scene.bodies,
                    .joints = scene.joints,
                    .start = notes.scene_start,
                    .prefabs = scene.prefabs,
                    .instances = scene.instances,
                    .markers = scene.markers,
                    .params = scene.params,
                    .seed = notes.seed,
                    .file = scene.origin.file.string(),
                    .digest = scene.origin.digest,
                    .own_params = scene.origin.own_params};
    for (const ServedFile& file : scene.files) out.files.push_back({file.info, file.path.string()});
    for (BodyDef& body : out.bodies) out.shapes.push_back(shapes.take(body.shape));
    for (const Field& field : scene.fields) out.fields.push_back({field});
    for (std::size_t i = 0; i < scene.commands.size(); ++i) {
        TimedCommand command{scene.commands[i].tick, scene.commands[i].command};
        if (!is_storable(command)) continue;
        if (auto* spawn = std::get_if<Spawn>(&command.action)) out.shapes.push_back(shapes.take(spawn->body.shape));
        out.commands.push_back(std::move(command));
        if (i < notes.commands_run) ++out.commands_run;
    }
    return out;
}

}  // namespace

StoredWorld describe_world(const WorldCopy& copy) {
    const SimulationNotes& sim = copy.sim.notes;
    StoredWorld out{.name = copy.notes.name,
                    .settings = sim.scene->world,
                    .lasting = copy.notes.lasting,
                    .paused = copy.notes.paused,
                    .creator = sim.creator,
                    .players = copy.notes.players,
                    .rules = {copy.notes.rules.begin(), copy.notes.rules.end()},
                    .creator_account = copy.notes.creator.account,
                    .creator_address = copy.notes.creator.address};
    if (sim.script) out.script = describe_script(*sim.script);
    if (sim.control) out.control = describe_script(*sim.control);
    for (const auto& [body, memory] : sim.memories) {
        for (const auto& [key, entry] : memory) out.memories.push_back({body, key, entry.value, entry.kind});
    }
    for (const auto& [key, value] : sim.values) out.values.push_back({key, value});
    for (const auto& [body, count] : sim.player_fields) {
        out.player_fields.push_back({body, static_cast<std::uint32_t>(count)});
    }
    ShapeIndices shapes(out.shapes);
    describe_engine(copy.sim, shapes, out);
    out.scene = describe_scene(sim, shapes);
    return out;
}

void strip_to_keyframe(StoredWorld& world) {
    world.players.clear();
    world.creator_account.clear();
    world.creator_address.clear();
    world.script.reset();
    world.control.reset();
    world.rules.clear();
    world.scene.commands.clear();
    world.scene.markers.clear();
    for (StoredFile& file : world.scene.files) {
        if (!is_built_in(file.path)) file.path.clear();
    }
    world.scene.params.clear();
    world.scene.file.clear();
    world.scene.shapes.resize(world.scene.bodies.size());
}

}  // namespace tumble::server
