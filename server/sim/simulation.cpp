#include "server/sim/simulation.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "protocol/message/text.hpp"
#include "server/sim/bot_ids.hpp"
#include "server/sim/convert.hpp"
#include "server/sim/texts.hpp"

namespace tumble::server {
namespace {

/// The settings that the engine knows nothing of.
Check check_replication(const WorldSettings& settings) {
    const bool precise = settings.position_precision >= 1e-4 && settings.position_precision <= 1;
    if (!precise) return Fault{"must be from 0.0001 to 1", "position_precision"};
    if (settings.rotation_bits < 14 || settings.rotation_bits > 47 || settings.rotation_bits % 3 != 2) {
        return Fault{"must be 14, 17, 20 or so on to 47", "rotation_bits"};
    }
    if (settings.max_view_radius < 0) return Fault{"must not be negative", "max_view_radius"};
    return {};
}

}  // namespace

Simulation::Simulation(physics::World world, const WorldSettings& settings, const SimulationLimits& limits)
    : world_(std::move(world)), settings_(settings), limits_(limits) {}

Result<std::unique_ptr<Simulation>> Simulation::create(Scene scene, const SimulationLimits& limits) {
    if (const Check fault = inside("world", check_replication(scene.world))) return fail(fault->message());
    auto world = physics::World::create(to_physics(scene.world));
    if (const Check fault = inside("world", fault_of(world))) return fail(fault->message());

    std::unique_ptr<Simulation> sim(new Simulation(std::move(*world), scene.world, limits));
    if (const Check fault = sim->prepare_prefabs(scene)) return fail(fault->message());
    if (const Check fault = sim->populate(scene)) return fail(fault->message());
    sim->script_ = std::exchange(scene.script, {});
    sim->control_ = std::exchange(scene.control, {});
    if (!std::ranges::is_sorted(scene.commands, {}, &ScheduledCommand::tick)) {
        std::ranges::stable_sort(scene.commands, {}, &ScheduledCommand::tick);
    }
    sim->seed_ = scene.seed;
    if (!limits.resettable) {
        scene.bodies = std::vector<BodyDef>();
        scene.joints = std::vector<JointDef>();
        scene.fields.clear();
        scene.instances.clear();
    }
    sim->scene_ = std::make_shared<const Scene>(std::move(scene));
    return sim;
}

void Simulation::reset() {
    assert(limits_.resettable);
    if (recorded_) recorded_->push_back({RecordedRequest::Kind::Reset});
    for (const BodyId body : bodies()) remove_body(body);
    world_.remove_fields();
    pending_.fields_changed = true;
    player_fields_.clear();
    for (const auto& [key, value] : Values(values_)) put_value(key, {});
    // A restored simulation may have lower limits than its scene was checked against, and then builds what fits.
    static_cast<void>(populate(*scene_));
    for (const BodyId body : bodies()) pending_.spawned.push_back(info(body));
    for (const JointId joint : joints()) pending_.joints_added.push_back(info(joint));
    next_scheduled_ = 0;
    schedule_start_ = tick();
}

Check Simulation::populate(const Scene& scene) {
    constexpr PlayerId owner = PlayerId::Server;
    Check check =
        check_each("bodies", scene.bodies, [&](const BodyDef& def) { return fault_of(add_body(def, owner)); });
    if (!check) {
        check = check_each("instances", scene.instances,
                           [&](const SpawnPrefab& spawn) { return add_instance(scene, spawn); });
    }
    if (!check)
        check =
            check_each("joints", scene.joints, [&](const JointDef& def) { return fault_of(add_joint(def, owner)); });
    if (!check) check = check_each("fields", scene.fields, [&](const Field& field) { return add_field(field, owner); });
    return check;
}

void Simulation::remove_player(PlayerId player) {
    if (recorded_) recorded_->push_back({RecordedRequest::Kind::Leave, player});
    input_.remove(player);
    for (const BodyId body : roster_.owned_by(player)) {
        if (settings_.keep_bodies) {
            roster_.give(body, PlayerId::Server);
            set_payer(body, PlayerId::Server, !is_bot(player));
            pending_.released.push_back(body);
        } else {
            remove_body(body);
        }
    }
    for (const JointId joint : joints_.owned_by(player)) joints_.give(joint, PlayerId::Server);
}

std::span<const ScheduledCommand> Simulation::take_due_commands() {
    const std::size_t first = next_scheduled_;
    const Tick due = tick() - schedule_start_;
    const std::span<const ScheduledCommand> schedule = scene_->commands;
    while (next_scheduled_ < schedule.size() && schedule[next_scheduled_].tick <= due) ++next_scheduled_;
    return schedule.subspan(first, next_scheduled_ - first);
}

StepReport Simulation::step(physics::Workers& workers, const std::function<void(std::string_view)>& after_stage,
                            const WorkLimits& limits) {
    const std::size_t unscheduled_moves = pending_.platform_moves.size();
    for (const ScheduledCommand& due : take_due_commands()) {
        CommandResult result = apply(due.command, PlayerId::Server);
        if (!result.ok()) pending_.refused.push_back(std::move(result));
    }
    pending_.platform_moves.resize(unscheduled_moves);
    if (!history_) history_.emplace(world_, std::lround(limits_.history_seconds * settings_.tick_rate));
    step_engine(workers, after_stage, limits);
    history_->record(world_);

    events_.clear();
    const Tick now = tick();
    for (const physics::Event& happened : world_.events()) {
        const Event& event = events_.emplace_back(from_physics(happened, now));
        if (event.kind == EventKind::JointBreak) forget(event.joint);
        if (event.kind == EventKind::OutOfBounds) forget(event.a);
    }
    reported_ = std::exchange(pending_, {});
    changed_.clear();
    for (const physics::BodyId body : world_.changed_bodies()) changed_.push_back(from_physics(body));
    if (!reported_.departed.empty()) {
        std::erase_if(changed_, [&](BodyId body) { return reported_.departed.contains(body); });
    }
    for (std::vector<BodyId>* list : {&reported_.labelled, &reported_.edited}) {
        std::ranges::sort(*list);
        list->erase(std::ranges::unique(*list).begin(), list->end());
        std::erase_if(*list, [&](BodyId body) { return reported_.departed.contains(body); });
    }
    return {reported_.spawned,
            reported_.released,
            events_,
            reported_.despawned,
            changed_,
            reported_.refused,
            reported_.joints_added,
            reported_.joints_removed,
            reported_.labelled,
            reported_.values,
            reported_.teleported,
            reported_.edited,
            reported_.fields_changed,
            reported_.control_events,
            reported_.platform_moves};
}

void Simulation::emit(BodyId body, std::string name, std::string data) {
    pending_.control_events.push_back({tick() + 1, body, std::move(name), std::move(data)});
}

std::vector<BodyId> Simulation::bodies() const {
    std::vector<BodyId> ids;
    ids.reserve(roster_.size());
    for (const physics::BodyId body : world_.bodies()) ids.push_back(from_physics(body));
    return ids;
}

const BodyInfo& Simulation::info(BodyId body) const {
    const BodyInfo* found = recall(body);
    assert(found != nullptr);
    return *found;
}

const BodyInfo* Simulation::recall(BodyId body) const {
    if (const BodyInfo* living = roster_.find(body)) return living;
    for (const Journal* journal : {&pending_, &reported_}) {
        if (const auto gone = journal->departed.find(body); gone != journal->departed.end()) return &gone->second;
    }
    return nullptr;
}

BodyState Simulation::state(BodyId body) const { return from_physics(world_.state(to_physics(body))); }
std::optional<physics::Gait> Simulation::gait(BodyId body) const { return world_.gait(to_physics(body)); }

std::optional<physics::DriveControls> Simulation::controls(BodyId body) const {
    const std::optional<physics::VehicleState> state = world_.vehicle(to_physics(body));
    return state ? std::optional(state->controls) : std::nullopt;
}

std::optional<VehicleState> Simulation::vehicle(BodyId body) const {
    const std::optional<physics::VehicleState> state = world_.vehicle(to_physics(body));
    return state ? std::optional(from_physics(*state)) : std::nullopt;
}

BodyState Simulation::rollback_state(BodyId body) const {
    BodyState result = state(body);
    if (const std::optional<physics::Gait> walk = gait(body)) result.velocity = to_vector(walk->drift);
    return result;
}

CommandResult Simulation::spawn_prepared(const BodyDef& def, PlayerId owner, physics::ShapeRef shape) {
    const auto cached = shapes_.acquire(def.shape, std::move(shape));
    CommandResult result = apply(Spawn{def}, owner);
    if (cached) shapes_.release(cached->shape);
    return result;
}

tl::expected<BodyId, Fault> Simulation::add_body(const BodyDef& def, PlayerId owner) {
    if (roster_.size() >= limits_.max_bodies) {
        return tl::unexpected(Fault{"the world is at its limit of " + std::to_string(limits_.max_bodies) + " bodies"});
    }
    if (Check fault = inside("name", roster_.check_name(def.name))) return tl::unexpected(std::move(*fault));
    if (Check fault = check_label(def.tag, def.data)) return tl::unexpected(std::move(*fault));
    if (Check fault = check_appearance(def.visual, def.visible_to)) return tl::unexpected(std::move(*fault));
    const auto shape = shapes_.acquire(def.shape);
    if (!shape) return tl::unexpected(*inside("shape", fault_of(shape)));

    const auto body = world_.add_body(to_physics(def, shape->prepared));
    if (!body) {
        shapes_.release(shape->shape);
        return tl::unexpected(*fault_of(body));
    }
    const BodyId id = from_physics(*body);
    describe(roster_.edit(roster_.add({.id = id, .name = def.name, .owner = owner}).id), def, shape->shape);
    set_payer(id, owner);
    if (def.character || def.vehicle) input_.forget_choice(owner);
    return id;
}

void Simulation::remove_body(BodyId body) {
    world_.remove_body(to_physics(body));
    forget(body);
}

void Simulation::forget(BodyId body) {
    const auto first_joint = [&] { return attached_.lower_bound({body, JointId::None}); };
    for (auto at = first_joint(); at != attached_.end() && at->first == body; at = first_joint()) forget(at->second);
    player_fields_.erase(body);
    memories_.erase(body);
    set_payer(body, PlayerId::Server);
    BodyInfo gone = roster_.remove(body);
    shapes_.release(gone.shape);
    pending_.despawned.push_back(body);
    pending_.departed.emplace(body, std::move(gone));
}

}  // namespace tumble::server
