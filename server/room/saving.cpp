#include <algorithm>

#include "tumble/convert/convert.hpp"
#include "tumble/physics/saved_world.hpp"
#include "tumble/room/room.hpp"
#include "tumble/room/texts.hpp"

namespace tumble::server {
namespace {

template <class Info>
Check enrol(Roster<Info>& roster, Info info) {
    if (info.name == default_name(info.id)) info.name.clear();
    if (Check fault = inside("name", roster.check_name(info.name))) return fault;
    roster.add(std::move(info));
    return {};
}

}  // namespace

void Room::prepare(RoomCopy& copy) const {
    // Each about a quarter of a millisecond's work.
    constexpr std::size_t fresh_bytes = std::size_t{512} * 1024;
    constexpr std::uint64_t roster_changes = 1000;
    copy.image.make_room_for(world_, fresh_bytes);
    if (roster_.changes_since(copy.bodies) >= roster_changes) roster_.copy_to(copy.bodies);
    if (joints_.changes_since(copy.joints) >= roster_changes) joints_.copy_to(copy.joints);
}

void Room::copy_to(RoomCopy& copy) const {
    copy.image.take(world_);
    roster_.copy_to(copy.bodies);
    joints_.copy_to(copy.joints);
    copy.notes = {scene_, next_scheduled_, schedule_start_, limits_.creator, player_fields_, values_, script_};
}

Result<Room::Restored> Room::restore(physics::SavedWorld world, std::vector<BodyInfo> bodies,
                                     std::vector<JointInfo> joints, RoomNotes notes, RoomLimits limits) {
    limits.creator = notes.creator;
    Result<std::unique_ptr<Room>> made = create({.world = notes.scene->world}, limits);
    if (!made) return tl::unexpected(made.error());
    Room& room = **made;
    const auto refuse = [](std::string_view list, std::size_t index, Check fault) {
        return fail(inside(list, inside(index, std::move(fault)))->message());
    };

    for (std::size_t i = 0; i < bodies.size(); ++i) {
        const auto shape = room.shapes_.acquire(bodies[i].shape);
        if (!shape) return refuse("bodies", i, inside("shape", fault_of(shape)));
        bodies[i].shape = shape->shape;
        world.bodies[i].def.shape = shape->prepared;
    }
    // The engine goes first, as it checks the ids.
    bool exact = false;
    world.settings = room.world_.settings();
    auto restored = physics::World::restore(world, &exact);
    if (!restored) return fail(fault_of(restored)->message());
    room.world_ = std::move(*restored);

    for (std::size_t i = 0; i < bodies.size(); ++i) {
        Check fault = check_label(bodies[i].tag, bodies[i].data);
        if (!fault) fault = enrol(room.roster_, std::move(bodies[i]));
        if (fault) return refuse("bodies", i, std::move(fault));
    }
    for (std::size_t i = 0; i < joints.size(); ++i) {
        room.attached_.insert({{joints[i].a, joints[i].id}, {joints[i].b, joints[i].id}});
        if (Check fault = enrol(room.joints_, std::move(joints[i]))) return refuse("joints", i, std::move(fault));
    }
    for (const auto& [key, value] : notes.values) {
        const CommandResult result = room.apply(SetValue{key, value}, PlayerId::Server);
        if (!result.ok()) return fail("values: " + result.error);
    }
    room.pending_ = {};
    room.next_scheduled_ = std::min(notes.commands_run, notes.scene->commands.size());
    room.schedule_start_ = std::min(notes.scene_start, room.tick());
    room.scene_ = std::move(notes.scene);
    room.player_fields_ = std::move(notes.player_fields);
    room.script_ = std::move(notes.script);
    return Restored{std::move(*made), exact};
}

Result<void> Room::redo(const Deed& deed) {
    switch (deed.kind) {
        case Deed::Kind::Leave: remove_player(deed.player); break;
        case Deed::Kind::Reset: reset(); break;
        case Deed::Kind::Command:
            if (CommandResult result = apply(deed.command, deed.player); !result.ok())
                return fail(std::move(result.error));
    }
    return {};
}

}  // namespace tumble::server
