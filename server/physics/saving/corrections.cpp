#include "server/physics/saving/corrections.hpp"

#include <algorithm>

#include "server/physics/character/characters.hpp"
#include "server/physics/character/obstacles.hpp"
#include "server/physics/character/saving.hpp"
#include "server/physics/dynamics/constraint_graph.hpp"
#include "server/physics/dynamics/inertia.hpp"
#include "server/physics/dynamics/journeys.hpp"
#include "server/physics/dynamics/pairs.hpp"
#include "server/physics/dynamics/sleep.hpp"
#include "server/physics/joints/saving.hpp"
#include "server/physics/limits.hpp"
#include "server/physics/saving/leeway.hpp"
#include "server/physics/saving/number_streams.hpp"
#include "server/physics/vehicle/vehicles.hpp"

namespace tumble::physics {
namespace {

using ExactBytes = std::vector<std::uint8_t>;

/// A sleeping body is left asleep if it is this near to where it should be, m.
constexpr double sleeper_tolerance = 1e-3;

/// A body with this `still_time` falls asleep at the end of the next step, if the rest of its island does.
constexpr float long_still = 1e3F;

constexpr std::size_t max_exact_pushes = 4;

/// Most of a state is zeros. Each eight bytes become a mask of those that are not, and then those.
ExactBytes without_zeros(const ExactBytes& bytes) {
    ExactBytes packed;
    std::size_t mask = 0;
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        if (i % 8 == 0) mask = packed.size(), packed.push_back(0);
        if (bytes[i] == 0) continue;
        packed[mask] |= 1U << i % 8;
        packed.push_back(bytes[i]);
    }
    return packed;
}

/// The result is padded with zeros to a multiple of eight bytes.
ExactBytes with_zeros(std::span<const std::uint8_t> packed) {
    ExactBytes bytes;
    for (std::size_t next = 0; next < packed.size();) {
        const unsigned mask = packed[next++];
        for (int bit = 0; bit < 8; ++bit) {
            const bool given = (mask >> bit & 1U) != 0 && next < packed.size();
            bytes.push_back(given ? packed[next++] : 0);
        }
    }
    return bytes;
}

/// Passes a number that both worlds must agree on for the rest to be read.
void pass_layout(NumberWriter& out, std::size_t value) { out.number(static_cast<std::uint8_t>(value)); }
void pass_layout(NumberReader& in, std::size_t value) {
    in.require(in.take<std::uint8_t>() == static_cast<std::uint8_t>(value));
}

/// A copy of one body's parts of the world's state.
struct BodyImage {
    Body body;
    Vec3 shape_center;
    bool asleep = false;
    std::optional<CharacterState> character;
    std::optional<VehicleMotion> vehicle;
    std::vector<Journey> journeys;  ///< One at most.
    std::vector<Push> pushes;

    BodyImage(const WorldState& world, Index slot)
        : body(world.bodies[slot]), shape_center(world.shape(slot).center), asleep(world.activity[slot].asleep()) {
        if (const CharacterState* found = find_character(world, slot)) character = *found;
        if (body.wheeled) vehicle = world.vehicles.of(slot);
        for (const Journey& journey : std::ranges::equal_range(world.journeys, slot, {}, &Journey::body))
            journeys.push_back(journey);
        for (const Push& push : world.pushes) {
            if (push.body == slot && pushes.size() < max_exact_pushes) pushes.push_back(push);
        }
    }

    void map_ids(const Corrections::IdMap& map) {
        if (character) character->ground = map(character->ground), character->carrier = map(character->carrier);
        if (!vehicle) return;
        for (WheelMotion& wheel : vehicle->wheels) wheel.ground = map(wheel.ground);
    }

    template <class Stream>
    void pass_to(Stream& stream) {
        pass_layout(stream, static_cast<std::size_t>(body.motion));
        pass_layout(stream, character ? 1 : 0);
        pass_layout(stream, vehicle ? vehicle->wheels.size() : 0);
        pass(stream, shape_center, body.center, body.rotation, body.velocity, body.spin);
        if (body.is_dynamic())
            pass(stream, asleep, body.flying, body.leans, body.afloat, body.substep_level, body.still_time);
        if (character) pass(stream, *character);
        if (vehicle) pass_vehicle(stream, *vehicle);
        pass_size(stream, journeys, 1);
        for (Journey& journey : journeys) pass(stream, journey.position, journey.rotation, journey.ticks);
        pass_size(stream, pushes, max_exact_pushes);
        for (Push& push : pushes) pass(stream, push.force, push.torque, push.point, push.ticks);
    }

    [[nodiscard]] ExactBytes bytes() {
        NumberWriter out;
        pass_to(out);
        return std::move(out.bytes);
    }

    [[nodiscard]] bool is_sound() const {
        Checks checks;
        checks.vector("", body.center, leeway * limits::max_position)
            .vector("", shape_center, limits::max_position)
            .rotation("", body.rotation)
            .vector("", body.velocity, leeway * limits::max_speed)
            .vector("", body.spin, leeway * limits::max_spin)
            .that(body.substep_level <= IslandSettings::max_substep_level, "", "");
        if (character) {
            checks.that(is_plausible(*character), "", "");
            for (const Vec3 velocity : {character->wanted, character->drift, character->own_velocity})
                checks.vector("", velocity, leeway * limits::max_speed);
        }
        for (const Journey& journey : journeys) {
            checks.vector("", journey.position, limits::max_position).rotation("", journey.rotation);
            checks.that(journey.ticks > 0 && body.motion == Motion::Kinematic && !character, "", "");
        }
        for (const Push& push : pushes) {
            checks.vector("", push.force, limits::max_force).vector("", push.torque, limits::max_force);
            checks.vector("", push.point, limits::max_position).that(push.ticks > 0 && body.is_dynamic(), "", "");
        }
        return !checks.failed();
    }

private:
    /// A wheel's point, normal and impulse are only reported, and so are left out.
    static void pass_vehicle(auto& stream, VehicleMotion& motion) {
        DriveControls& controls = motion.controls;
        pass_layout(stream, motion.lock_torques.size());
        pass(stream, controls.throttle, controls.steer, controls.brake, controls.handbrake, motion.lock_torques,
             motion.gear, motion.shift_left, motion.placed, motion.launched);
        for (WheelMotion& wheel : motion.wheels) {
            pass(stream, wheel.travel, wheel.spin, wheel.road_spin, wheel.slip, wheel.load, wheel.force_along,
                 wheel.force_across, wheel.ground);
        }
    }

    static void pass_size(auto& stream, auto& list, std::size_t most) {
        auto size = static_cast<std::uint8_t>(list.size());
        pass(stream, size);
        list.resize(std::min<std::size_t>(size, most));
    }
};

bool lies_at(const WorldState& world, Index slot, const Body& wanted) {
    const Body& body = world.bodies[slot];
    const double turn = 2 * length((body.rotation * inverse(wanted.rotation)).axis());
    return length(body.center - wanted.center) + turn * world.shape(slot).outer_radius <= sleeper_tolerance;
}

void impose(WorldState& world, Index slot, BodyImage image) {
    Body& body = world.bodies[slot];
    const Body& from = image.body;
    body.center = from.center, body.rotation = from.rotation, body.velocity = from.velocity, body.spin = from.spin;
    body.flying = from.flying, body.leans = from.leans, body.afloat = from.afloat;
    body.substep_level = from.substep_level;
    set_inertia(body, world.shape(slot), world.flat());
    if (image.character) {
        image.character->center = body.center;
        *find_character(world, slot) = *image.character;
    }
    if (image.vehicle) world.vehicles.of(slot) = std::move(*image.vehicle), world.vehicles.indexed = false;

    cancel_journey(world, slot);
    for (Journey& journey : image.journeys) journey.body = slot, set_journey(world, journey);
    std::erase_if(world.pushes, [&](const Push& push) { return push.body == slot; });
    for (Push& push : image.pushes) push.body = slot, world.pushes.push_back(push);

    world.mark_changed(slot);
    if (!body.enabled) return;
    wake_vehicles_on(world, slot);
    wake(world, slot);
    disturb_neighbours(world, slot);
    body.still_time = image.asleep ? long_still : from.still_time;
    if (plan_motion(world, slot)) move_in_tree(world, slot);
}

/// Splits a velocity into the part that a character keeps by itself and the part that it walks.
void split_velocity(const WorldState& world, CharacterState& character, Vec3 velocity, bool grounded) {
    const Vec3 up = up_of(world, character);
    const auto level = [&](Vec3 v) { return v - up * dot(v, up); };
    if (!grounded) character.drift = level(character.drift) + up * dot(velocity, up);
    character.stride = level(velocity - character.drift), character.slide = {};
    character.grounded = character.resting = false;
    character.placed = true;
}

void pass_joint(auto& stream, JointConstraint& joint) {
    pass_layout(stream, static_cast<std::size_t>(joint.form));
    pass_layout(stream, joint.freedom_count());
    pass(stream, joint.lock_forces);
    for (std::size_t i = 0; i < joint.freedom_count(); ++i) {
        JointConstraint::Freedom& f = joint.freedom(i);
        pass(stream, f.speed, f.max_force, f.stiffness, f.damping, f.rest, f.has_target, f.value, f.limit_force,
             f.drive_force, f.rate);
    }
    if (joint.has_ball_motor()) pass(stream, joint.extension[0].target);
}

ExactBytes bytes_of_joint(JointConstraint joint) {
    NumberWriter out;
    pass_joint(out, joint);
    return std::move(out.bytes);
}

}  // namespace

ExactBytes Corrections::exact_state(const World& world, BodyId body, const IdMap& outward) {
    BodyImage image(*world.state_, body.slot);
    image.map_ids(outward);
    return without_zeros(image.bytes());
}

Corrections::Outcome Corrections::correct(World& world, BodyId body, std::span<const std::uint8_t> exact,
                                          const IdMap& inward) {
    WorldState& state = *world.state_;
    BodyImage held(state, body.slot), wanted = held;
    const ExactBytes bytes = with_zeros(exact);
    NumberReader in{bytes};
    wanted.pass_to(in);
    if (!in.sound || !wanted.is_sound()) return Outcome::Unfit;
    wanted.map_ids(inward);

    // An edit of the shape may reach the two worlds at different times, and it moves the centre but not the origin.
    if (const Vec3 shift = held.shape_center - std::exchange(wanted.shape_center, held.shape_center); shift != Vec3{}) {
        const Vec3 moved = rotate(wanted.body.rotation, shift);
        wanted.body.center += widen(moved);
        if (wanted.character) wanted.character->ground_point -= moved;
    }
    if (held.asleep && wanted.asleep && lies_at(state, body.slot, wanted.body)) return Outcome::Same;
    if (held.bytes() == wanted.bytes()) return Outcome::Same;
    impose(state, body.slot, std::move(wanted));
    return Outcome::Corrected;
}

Corrections::Outcome Corrections::correct(World& world, BodyId id, const BodyState& state) {
    WorldState& all = *world.state_;
    BodyImage image(all, id.slot);
    Body& body = image.body;
    const Shape& shape = all.shape(id.slot);
    if (!shape.never_turns) body.rotation = normalized(state.rotation), body.spin = state.angular_velocity;
    const DVec3 before = std::exchange(body.center, state.position + rotate(body.rotation, widen(shape.center)));
    body.velocity = state.velocity;
    body.still_time = 0;
    image.asleep = state.asleep;
    image.journeys.clear();
    if (image.character) split_velocity(all, *image.character, narrow(state.velocity), state.grounded);
    // A damper would take a larger jump for a bump in the road.
    constexpr double gentle_move = 0.01;
    if (image.vehicle && length(body.center - before) > gentle_move) image.vehicle->placed = true;
    if (!image.is_sound()) return Outcome::Unfit;
    impose(all, id.slot, std::move(image));
    return Outcome::Corrected;
}

ExactBytes Corrections::exact_state(const World& world, JointId joint) {
    return without_zeros(bytes_of_joint(world.state_->joints[joint.slot].constraint));
}

Corrections::Outcome Corrections::correct(World& world, JointId joint, std::span<const std::uint8_t> exact) {
    Joint& held = world.state_->joints[joint.slot];
    JointConstraint wanted = held.constraint;
    const ExactBytes bytes = with_zeros(exact);
    NumberReader in{bytes};
    pass_joint(in, wanted);
    if (!in.sound) return Outcome::Unfit;
    if (bytes_of_joint(wanted) == bytes_of_joint(held.constraint)) return Outcome::Same;
    held.constraint = std::move(wanted);
    return Outcome::Corrected;
}

SavedJoint Corrections::save(const World& world, JointId joint) { return save_joint(*world.state_, joint.slot); }

Result<JointId> Corrections::add(World& world, const SavedJoint& joint) {
    WorldState& state = *world.state_;
    return restore_joint(state, joint).map([&](Index slot) { return JointId{slot, state.joints[slot].generation}; });
}

std::vector<BodyId> Corrections::neighbours(const World& world, BodyId body, float margin) {
    const WorldState& state = *world.state_;
    const Body& own = state.bodies[body.slot];
    if (!own.enabled) return {};
    std::vector<std::pair<float, Index>> found;
    const Vec3 center = narrow(own.center);
    for (const Tree kind : {Tree::Dynamic, Tree::Kinematic}) {
        state.tree(kind).query(grown(own.box, margin), [&](Index slot) {
            const Bounds& box = state.bodies[slot].box;
            const Vec3 outside = max(max(box.low - center, center - box.high), Vec3{});
            if (slot != body.slot) found.emplace_back(length_squared(outside), slot);
        });
    }
    std::ranges::sort(found);
    std::vector<BodyId> ids;
    ids.reserve(found.size());
    for (const auto& [distance, slot] : found) ids.push_back(state.id(slot));
    return ids;
}

std::vector<BodyId> Corrections::carriers(const World& world, BodyId body) {
    const WorldState& state = *world.state_;
    std::vector<BodyId> ids;
    const auto add_if_it_moves = [&](BodyId ground) {
        if (state.contains(ground) && state.bodies[ground.slot].can_move() && std::ranges::count(ids, ground) == 0)
            ids.push_back(ground);
    };
    if (const CharacterState* character = find_character(state, body.slot)) {
        add_if_it_moves(character->carrier);
        if (character->grounded) add_if_it_moves(character->ground);
    }
    if (!state.bodies[body.slot].wheeled) return ids;
    for (const WheelMotion& wheel : state.vehicles.of(body.slot).wheels) add_if_it_moves(wheel.ground);
    return ids;
}

bool Corrections::travels(const World& world, BodyId body) {
    return std::ranges::binary_search(world.state_->journeys, body.slot, {}, &Journey::body);
}

double Corrections::drag(const World& world) { return world.state_->drag; }

}  // namespace tumble::physics
