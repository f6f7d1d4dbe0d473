#include <algorithm>

#include "server/physics/saved_world.hpp"
#include "server/sim/convert.hpp"
#include "server/sim/simulation.hpp"
#include "server/sim/texts.hpp"

namespace tumble::server {
namespace {

template <class Info>
Check add_restored(Roster<Info>& roster, Info info) {
    if (info.name == default_name(info.id)) info.name.clear();
    if (Check fault = inside("name", roster.check_name(info.name))) return fault;
    roster.add(std::move(info));
    return {};
}

}  // namespace

void Simulation::prepare(SimulationCopy& copy) const {
    // Each of these amounts is about a quarter of a millisecond's work.
    constexpr std::size_t fresh_bytes = std::size_t{512} * 1024;
    constexpr std::uint64_t roster_changes = 1000;
    copy.image.make_room_for(world_, fresh_bytes);
    if (roster_.changes_since(copy.bodies) >= roster_changes) roster_.copy_to(copy.bodies);
    if (joints_.changes_since(copy.joints) >= roster_changes) joints_.copy_to(copy.joints);
}

void Simulation::copy_to(SimulationCopy& copy) const {
    copy.image.take(world_);
    roster_.copy_to(copy.bodies);
    joints_.copy_to(copy.joints);
    copy.notes = {scene_,  next_scheduled_, schedule_start_, limits_.creator, player_fields_, values_,
                  script_, left_behind_,    seed_,           control_,        memories_};
}

Result<Simulation::Restored> Simulation::restore(physics::SavedWorld world, std::vector<BodyInfo> bodies,
                                                 std::vector<JointInfo> joints, SimulationNotes notes,
                                                 SimulationLimits limits) {
    limits.creator = notes.creator;
    Result<std::unique_ptr<Simulation>> made =
        create({.world = notes.scene->world, .prefabs = notes.scene->prefabs, .seed = notes.seed}, limits);
    if (!made) return tl::unexpected(made.error());
    Simulation& sim = **made;
    const auto refuse = [](std::string_view list, std::size_t index, Check fault) {
        return fail(inside(list, inside(index, std::move(fault)))->message());
    };

    for (std::size_t i = 0; i < bodies.size(); ++i) {
        const auto shape = sim.shapes_.acquire(bodies[i].shape);
        if (!shape) return refuse("bodies", i, inside("shape", fault_of(shape)));
        bodies[i].shape = shape->shape;
        world.bodies[i].def.shape = shape->prepared;
    }
    // The engine goes first, as it checks the ids.
    bool exact = false;
    world.settings = sim.world_.settings();
    auto restored = physics::World::restore(world, &exact);
    if (!restored) return fail(fault_of(restored)->message());
    sim.world_ = std::move(*restored);

    for (std::size_t i = 0; i < bodies.size(); ++i) {
        Check fault = check_label(bodies[i].tag, bodies[i].data);
        const physics::Index slot = to_physics(bodies[i].id).slot;
        sim.set_payer(bodies[i].id, bodies[i].owner, slot < notes.left_behind.size() && notes.left_behind[slot]);
        if (!fault) fault = add_restored(sim.roster_, std::move(bodies[i]));
        if (fault) return refuse("bodies", i, std::move(fault));
    }
    for (std::size_t i = 0; i < joints.size(); ++i) {
        sim.attached_.insert({{joints[i].a, joints[i].id}, {joints[i].b, joints[i].id}});
        if (Check fault = add_restored(sim.joints_, std::move(joints[i]))) return refuse("joints", i, std::move(fault));
    }
    for (const auto& [key, value] : notes.values) {
        const CommandResult result = sim.apply(SetValue{key, value}, PlayerId::Server);
        if (!result.ok()) return fail("values: " + result.error);
    }
    for (const auto& [body, memory] : notes.memories) {
        if (const Result<void> stored = sim.store_memory(body, memory); !stored) return tl::unexpected(stored.error());
    }
    sim.pending_ = {};
    sim.next_scheduled_ = std::min(notes.commands_run, notes.scene->commands.size());
    sim.schedule_start_ = std::min(notes.scene_start, sim.tick());
    sim.scene_ = std::move(notes.scene);
    sim.player_fields_ = std::move(notes.player_fields);
    sim.script_ = std::move(notes.script);
    sim.control_ = std::move(notes.control);
    return Restored{std::move(*made), exact};
}

Result<void> Simulation::redo(const RecordedRequest& request) {
    switch (request.kind) {
        case RecordedRequest::Kind::Leave: remove_player(request.player); break;
        case RecordedRequest::Kind::Reset: reset(); break;
        case RecordedRequest::Kind::CutOff: cut_offs_.push_back(request); break;
        case RecordedRequest::Kind::Command:
            if (CommandResult result = apply(request.command, request.player); !result.ok())
                return fail(std::move(result.error));
    }
    return {};
}

}  // namespace tumble::server
