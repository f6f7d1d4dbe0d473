// What a Simulation tells a predicting client, and what the client's own takes in.

#include "server/sim/convert.hpp"
#include "server/sim/simulation.hpp"

namespace tumble::server {

std::vector<JointId> Simulation::joints_on(BodyId body) const {
    std::vector<JointId> joints;
    for (auto at = attached_.lower_bound({body, JointId::None}); at != attached_.end() && at->first == body; ++at)
        joints.push_back(at->second);
    return joints;
}

std::vector<Field> Simulation::all_fields() const {
    std::vector<Field> all = fields();
    if (const double drag = physics::Corrections::drag(world_); drag > 0) all.emplace_back(Drag{drag});
    return all;
}

void Simulation::replace_fields(std::span<const Field> fields) {
    world_.remove_fields();
    for (const Field& field : fields) add_field(field, PlayerId::Server);
}

std::vector<std::pair<Tick, const Command*>> Simulation::commands_between(Tick first, Tick end) const {
    std::vector<std::pair<Tick, const Command*>> due;
    const std::vector<ScheduledCommand>& schedule = scene_->commands;
    auto next = std::ranges::lower_bound(schedule, first - schedule_start_, {}, &ScheduledCommand::tick);
    for (; next != schedule.end() && next->tick < end - schedule_start_; ++next)
        due.emplace_back(schedule_start_ + next->tick, &next->command);
    return due;
}

std::optional<PlatformMove> Simulation::platform_move_of(const Command& command) const {
    const auto* to = std::get_if<MoveTo>(&command);
    const auto* set = std::get_if<Set>(&command);
    if (to == nullptr && set == nullptr) return {};
    const BodyInfo* body = find(to != nullptr ? to->body : set->body);
    if (body == nullptr || body->motion != Motion::Kinematic || body->character) return {};
    if (to != nullptr) return PlatformMove{body->id, to->position, {}, {}, to->rotation, to->ticks};
    const PlatformMove move{body->id, set->position, set->velocity, set->angular_velocity, set->rotation};
    return move != PlatformMove{body->id} ? std::optional(move) : std::nullopt;
}

Result<JointId> Simulation::add_saved_joint(const physics::SavedJoint& joint) {
    const auto added = physics::Corrections::add(world_, joint);
    if (!added) return fail(fault_of(added)->message());
    const JointInfo& made = joints_.add({.id = from_physics(*added),
                                         .kind = static_cast<JointKind>(joint.kind),
                                         .a = from_physics(joint.a.body),
                                         .b = from_physics(joint.b.body)});
    attached_.insert({{made.a, made.id}, {made.b, made.id}});
    return made.id;
}

}  // namespace tumble::server
