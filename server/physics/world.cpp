#include "server/physics/world.hpp"

#include <algorithm>
#include <cassert>

#include "server/physics/character/characters.hpp"
#include "server/physics/dynamics/edits.hpp"
#include "server/physics/dynamics/hash.hpp"
#include "server/physics/dynamics/journeys.hpp"
#include "server/physics/dynamics/step.hpp"
#include "server/physics/teleport.hpp"
#include "server/physics/validation.hpp"

namespace tumble::physics {

Result<World> World::create(const WorldSettings& settings) {
    if (const Checks checks = check_settings(settings); checks.failed()) return checks.error();
    auto state = std::make_unique<WorldState>(WorldState{.settings = settings});
    if (settings.broad_phase == BroadPhase::Quadtree) state->trees.fill(SpatialIndex(Quadtree(state->flat() ? 1 : 2)));
    return World(std::move(state));
}

World::World(std::unique_ptr<WorldState> state) : state_(std::move(state)) {}
World::World(const World& other) : state_(std::make_unique<WorldState>(*other.state_)) {}

World& World::operator=(const World& other) {
    if (!state_) state_ = std::make_unique<WorldState>();
    if (this != &other) *state_ = *other.state_;
    return *this;
}

World::World(World&&) noexcept = default;
World& World::operator=(World&&) noexcept = default;
World::~World() = default;

Result<BodyId> World::add_body(const BodyDef& def) {
    if (const Checks checks = check_body(*state_, def); checks.failed()) return checks.error();
    return state_->id(physics::add_body(*state_, def));
}

Result<void> World::remove_body(BodyId body) {
    if (const Checks checks = check_exists(*state_, body); checks.failed()) return checks.error();
    physics::remove_body(*state_, body.slot);
    return {};
}

Result<void> World::edit_body(BodyId body, const BodyEdit& edit) {
    if (const Checks checks = check_edit(*state_, body, edit); checks.failed()) return checks.error();
    const DVec3 before = state(body).position;
    physics::edit_body(*state_, body.slot, edit);
    if (is_teleport(before, state(body).position)) state_->bodies[body.slot].teleported = state_->tick + 1;
    return {};
}

Result<void> World::redefine_body(BodyId body, const BodyDef& def) {
    if (const Checks checks = check_redefinition(*state_, body, def); checks.failed()) return checks.error();
    const DVec3 before = state(body).position;
    physics::redefine_body(*state_, body.slot, def);
    if (is_teleport(before, state(body).position)) state_->bodies[body.slot].teleported = state_->tick + 1;
    return {};
}

Result<void> World::move_to(BodyId body, const Pose& pose, std::uint32_t ticks) {
    Checks checks = check_journey(*state_, body, pose, ticks);
    if (!checks.failed()) {
        const double farthest = state_->tick_length() * ticks * state_->settings.max_speed;
        checks.that(length(pose.position - state(body).position) <= farthest, "ticks",
                    "are too few to get there within the world's max_speed");
    }
    if (checks.failed()) return checks.error();
    start_journey(*state_, body.slot, pose, ticks);
    return {};
}

Result<void> World::apply_force(BodyId body, Vec3 force, std::optional<DVec3> point, std::uint32_t ticks) {
    if (const Checks checks = check_push(*state_, body, "force", force, point, ticks); checks.failed())
        return checks.error();
    const Body& pushed = state_->bodies[body.slot];
    const Vec3 own_point = point ? narrow(unrotate(pushed.rotation, *point - pushed.center)) : Vec3{};
    state_->pushes.push_back({.body = body.slot, .force = force, .point = own_point, .ticks = ticks});
    return {};
}

Result<void> World::apply_torque(BodyId body, Vec3 torque, std::uint32_t ticks) {
    if (const Checks checks = check_push(*state_, body, "torque", torque, {}, ticks); checks.failed())
        return checks.error();
    state_->pushes.push_back({.body = body.slot, .torque = torque, .ticks = ticks});
    return {};
}

Result<void> World::apply_impulse(BodyId body, Vec3 impulse, std::optional<DVec3> point) {
    if (const Checks checks = check_impulse(*state_, body, impulse, point); checks.failed()) return checks.error();
    physics::apply_impulse(*state_, body.slot, impulse, point.value_or(state_->bodies[body.slot].center));
    return {};
}

void World::step() {
    Workers alone;
    step(alone);
}

void World::step(Workers& workers, const StageHook& after_stage) { step(workers, after_stage, nullptr); }

void World::step(Workers& workers, const StageHook& after_stage, WorkMeter* meter) {
    state_->meter = meter;
    step_world(*state_, workers, after_stage);
    state_->meter = nullptr;
}

std::span<const Event> World::events() const { return state_->events; }
std::span<const BodyId> World::changed_bodies() const { return state_->changed; }
bool World::contains(BodyId body) const { return state_->contains(body); }
bool World::contains(JointId joint) const { return state_->contains(joint); }

std::vector<BodyId> World::bodies() const {
    std::vector<BodyId> all;
    for (Index slot = 0; slot < state_->bodies.size(); ++slot) {
        if (state_->bodies[slot].alive) all.push_back(state_->id(slot));
    }
    std::ranges::sort(all, {}, [&](BodyId body) { return state_->bodies[body.slot].birth; });
    return all;
}

BodyDef World::definition(BodyId body) const { return definition_of(*state_, body.slot); }

BodyState World::state(BodyId id) const {
    assert(contains(id));
    const Body& body = state_->bodies[id.slot];
    const bool may_sleep = state_->settings.sleep || !body.enabled;
    const bool asleep = may_sleep && body.motion != Motion::Static && !state_->activity[id.slot].awake();
    const CharacterState* character = body.motion == Motion::Kinematic ? find_character(*state_, id.slot) : nullptr;
    BodyState state{origin_of(body, state_->shape(id.slot)), body.rotation, body.velocity, body.spin, asleep};
    state.grounded = character != nullptr && character->grounded;
    if (state.grounded && contains(character->ground))
        state.ground = character->ground, state.ground_normal = character->ground_normal;
    return state;
}

Motion World::motion(BodyId body) const { return state_->bodies[body.slot].motion; }
float World::mass(BodyId body) const { return state_->bodies[body.slot].mass; }

std::uint64_t World::tick() const { return state_->tick; }
std::size_t World::contact_count() const { return state_->contacts.size(); }
const WorldSettings& World::settings() const { return state_->settings; }
std::uint64_t World::hash() const { return hash_of(*state_); }

}  // namespace tumble::physics
