#include "tumble/physics/character/characters.hpp"

#include <algorithm>
#include <utility>

#include "tumble/physics/character/walker.hpp"
#include "tumble/physics/dynamics/flight.hpp"
#include "tumble/physics/dynamics/inertia.hpp"
#include "tumble/physics/dynamics/pairs.hpp"
#include "tumble/physics/dynamics/sleep.hpp"
#include "tumble/physics/joints/joints.hpp"

namespace tumble::physics {
namespace {

/// A character weighs on a body with at most this many times the body's own weight, or it would shoot small ones away.
constexpr float most_load = 10;
/// A character that has no reason to move ignores a correction under this, m.
constexpr float least_correction = 1e-4F;

/// A dynamic ground that is slower than this carries nobody, or the two would keep each other awake, m/s.
constexpr float least_ride_speed = 1e-3F;

/// One character's part of a step.
class Steering {
public:
    Steering(WorldState& world, CharacterState& character, std::vector<Strike>& strikes)
        : world_(world),
          character_(character),
          body_(world.bodies[character.body]),
          strikes_(strikes),
          tick_(static_cast<float>(world.tick_length())),
          capsule_(world.placed(character.body, body_.center).part(0)),
          gravity_(in_plane(narrow(world.settings.gravity) * body_.gravity_scale)),
          up_(normalized(Vec3{} - gravity_)),
          walk_(in_plane(character.wanted) - up_ * dot(character.wanted, up_)) {}

    void run() {
        const bool was_grounded = character_.grounded;
        character_.grounded = was_grounded && world_.contains(character_.ground);
        if (character_.grounded) follow_ground();

        thread_local std::vector<Obstacle> obstacles;
        gather(obstacles);
        const Surroundings around(capsule_, character_.settings, up_, world_.flat(), obstacles);
        Walker walker(around);
        move(walker, around);

        for (const Bump& bump : walker.bumps) push(bump);
        if (walker.ground) weigh_on(*walker.ground);
        keep(walker);
        if (character_.grounded != was_grounded) world_.mark_changed(character_.body);
    }

private:
    [[nodiscard]] Vec3 in_plane(Vec3 v) const { return {v.x, v.y, world_.flat() ? 0 : v.z}; }

    /// Whether a body's velocity says where it will end the step. Characters take their turns by slot.
    [[nodiscard]] bool is_certain(Index slot) const {
        const Motion motion = world_.bodies[slot].motion;
        if (motion != Motion::Kinematic) return motion == Motion::Static;
        return slot < character_.body || find_character(world_, slot) == nullptr;
    }

    [[nodiscard]] Body after_step(Index slot) const {
        Body later = world_.bodies[slot];
        glide(later, world_.tick_length());
        return later;
    }

    /// Finds how the ground carries the centre of the capsule's lower end.
    void follow_ground() {
        const Index slot = character_.ground.slot;
        if (!world_.activity[slot].awake()) return;
        const Body &ground = world_.bodies[slot], later = after_step(slot);
        const DVec3 arm = body_.center + widen(capsule_.support(-up_)) - ground.center;
        const DVec3 turned_arm = ground.spin == Vec3{} ? arm : rotate(later.rotation, unrotate(ground.rotation, arm));
        const Vec3 carry = in_plane(narrow(later.center - ground.center + turned_arm - arm));
        if (ground.is_dynamic() && length(carry) < least_ride_speed * tick_ && length(ground.spin) < 0.01F) return;
        carry_ = carry;
        spin_ = up_ * dot(ground.spin, up_);
        // A ground that may stop is followed down a step late, so as not to be crushed.
        const Vec3 normal = character_.ground_normal;
        if (!is_certain(slot)) carry_ -= normal * std::min(dot(carry_, normal), 0.0F);
    }

    /// A body that may stop at any time is taken to stay where it is, except as far as it shares the character's ride.
    [[nodiscard]] PlacedShape place_obstacle(Index slot) const {
        if (!world_.activity[slot].awake()) return world_.placed(slot, body_.center);
        if (is_certain(slot)) {
            const Body later = after_step(slot);
            return {world_.shape(slot), later.center - body_.center, later.rotation, world_.flat()};
        }
        if (carry_ == Vec3{}) return world_.placed(slot, body_.center);
        const float along = dot(narrow(world_.bodies[slot].velocity), carry_) * tick_;
        const float whole = std::max(length_squared(carry_), 1e-20F);
        const float share = slot == character_.ground.slot ? 1 : std::clamp(along / whole, 0.0F, 1.0F);
        return world_.placed(slot, body_.center - widen(carry_ * share));
    }

    /// Encloses all that the step can touch.
    [[nodiscard]] Bounds reach() const {
        const Vec3 drift = character_.grounded ? carry_ : character_.drift * tick_;
        const Vec3 vertical = (up_ * character_.jump_speed + gravity_ * (tick_ / 2)) * tick_;
        const float sideways = length(walk_) * tick_ + length(drift - up_ * dot(drift, up_));
        const Bounds box = swept(swept(capsule_.bounds(), drift), vertical);
        return grown(box, 3 * sideways + character_.settings.step_height + capsule_.radius + 2 * touch_gap);
    }

    /// In an order that does not depend on the trees.
    void gather(std::vector<Obstacle>& obstacles) const {
        thread_local std::vector<Index> near;
        near.clear();
        const Bounds box = reach();
        for (const Tree tree : {Tree::Static, Tree::Kinematic, Tree::Dynamic}) {
            world_.tree(tree).query(moved(box, body_.center), [&](Index slot) {
                if (slot != character_.body && may_collide(world_, character_.body, slot)) near.push_back(slot);
            });
        }
        std::ranges::sort(near);
        obstacles.clear();
        for (const Index slot : near) {
            const Body& other = world_.bodies[slot];
            const bool loose = other.is_dynamic() && other.mass < character_.settings.mass;
            place_obstacle(slot).for_pieces_in({box}, [&](const Convex& piece) {
                obstacles.push_back({piece, grown(piece.bounds(), touch_gap), slot, other.is_dynamic(), loose});
            });
        }
    }

    void move(Walker& walker, const Surroundings& around) {
        walker.drift = character_.drift;
        if (character_.grounded) {
            walker.ground = {character_.ground.slot, character_.ground_point, character_.ground_normal};
            walker.drift = carry_ / tick_;
            walker.ride(carry_);
        }
        walker.get_clear();
        // One that was just placed on the ground can walk or jump at once.
        if (!walker.ground && walker.drift == Vec3{}) walker.ground = around.footing(walker.at, {});
        if (const float jump = std::exchange(character_.jump_speed, 0); jump > 0 && walker.ground) {
            walker.ground.reset();
            walker.drift += up_ * jump;
        }

        intent_ = walk_ + walker.drift;
        if (walker.ground) {
            walker.walk(walk_ * tick_);
        } else {
            const Vec3 move = (intent_ + gravity_ * (tick_ / 2)) * tick_ - carry_;  // The ride has been made.
            walker.drift = limit_length(walker.drift + gravity_ * tick_, world_.settings.max_speed);
            walker.fly(move);
        }
    }

    [[nodiscard]] Vec3 arm_of(Index slot, Vec3 point) const {
        return narrow(body_.center + widen(point) - world_.bodies[slot].center);
    }

    [[nodiscard]] float closing_speed(Index slot, Vec3 point, Vec3 direction) const {
        const Body& other = world_.bodies[slot];
        return std::max(dot(intent_ - narrow(other.velocity) - cross(other.spin, arm_of(slot, point)), direction),
                        0.0F);
    }

    /// Brings the body up to the character's speed, as far as the push force can.
    void push(const Bump& bump) {
        const Body& other = world_.bodies[bump.body];
        // A body that lies along the capsule's side is pushed as near the height of its centre as the side reaches.
        Vec3 point = bump.point;
        if (std::abs(dot(bump.normal, capsule_.axes.y)) < 0.01F) {
            const float half = capsule_.half_size.y, center = dot(narrow(other.center - body_.center), capsule_.axes.y);
            point += capsule_.axes.y * (std::clamp(center, -half, half) - dot(point, capsule_.axes.y));
        }
        const Vec3 lever = cross(arm_of(bump.body, point), -bump.normal);
        const float give = 1 / other.mass + dot(lever, spin_from(other, world_.shape(bump.body), lever));
        const float speed = closing_speed(bump.body, point, -bump.normal);
        const float force = std::min(speed / (give * tick_), character_.settings.push_force);
        wake(world_, bump.body);
        press(bump.body, point, bump.normal, -bump.normal * force);
    }

    /// Its weight does not wake the ground, so that both can rest.
    void weigh_on(const Footing& ground) {
        const Body& other = world_.bodies[ground.body];
        if (!other.is_dynamic() || !world_.activity[ground.body].awake()) return;
        const float mass = std::min(character_.settings.mass, most_load * other.mass);
        press(ground.body, ground.point, ground.normal, gravity_ * mass);
    }

    void press(Index slot, Vec3 point, Vec3 normal, Vec3 force) {
        Body& other = world_.bodies[slot];
        other.force += force;
        other.torque += cross(arm_of(slot, point), force);
        const BodyPair pair = world_.by_age(slot, character_.body);
        strikes_.push_back({pair, body_.center + widen(point), pair.a == slot ? normal : -normal,
                            closing_speed(slot, point, -normal), std::max(-dot(force, normal), 0.0F) * tick_,
                            no_index});
    }

    void keep(const Walker& walker) {
        const bool idle = walker.ground && walk_ == Vec3{} && carry_ == Vec3{} && spin_ == Vec3{};
        const bool stuck = length(walker.at) < (idle ? least_correction : 1e-7F);
        character_.resting = idle && stuck;
        character_.grounded = walker.ground.has_value();
        character_.drift = walker.ground ? carry_ / tick_ : walker.drift;
        if (walker.ground) {
            character_.ground = world_.id(walker.ground->body);
            character_.ground_point = walker.ground->point - walker.at;
            character_.ground_normal = walker.ground->normal;
        }

        body_.velocity = stuck ? DVec3{} : widen(walker.at) / world_.tick_length();
        body_.spin = spin_;
        limit_motion(world_, body_);
        if (stuck && spin_ == Vec3{} && !world_.activity[character_.body].awake()) return;
        wake(world_, character_.body);
        if (plan_motion(world_, character_.body)) move_in_tree(world_, character_.body);
    }

    WorldState& world_;
    CharacterState& character_;
    Body& body_;
    std::vector<Strike>& strikes_;
    float tick_;
    Convex capsule_;
    Vec3 gravity_;
    Vec3 up_;
    Vec3 walk_;    ///< The level part of the wanted velocity.
    Vec3 carry_;   ///< How far the ground takes it in this step.
    Vec3 spin_;    ///< The ground's, about the up axis.
    Vec3 intent_;  ///< Its velocity if nothing were in the way.
};

/// Whether a step would leave a character as it is, given that no static body was added or edited.
bool can_rest(const WorldState& world, const CharacterState& character) {
    if (!character.resting || character.jump_speed > 0 || !world.contains(character.ground)) return false;
    const auto stirs = [&](Index slot) { return world.activity[slot].awake() || world.bodies[slot].changed; };
    bool disturbed = stirs(character.ground.slot);
    world.tree(Tree::Kinematic).query(world.bodies[character.body].box, [&](Index slot) { disturbed |= stirs(slot); });
    return !disturbed;
}

}  // namespace

const CharacterState* find_character(const WorldState& world, Index slot) {
    const auto found = std::ranges::lower_bound(world.characters, slot, {}, &CharacterState::body);
    return found != world.characters.end() && found->body == slot ? &*found : nullptr;
}

CharacterState* find_character(WorldState& world, Index slot) {
    return const_cast<CharacterState*>(find_character(std::as_const(world), slot));
}

void add_character(WorldState& world, Index slot, const Character& settings) {
    world.characters.insert(std::ranges::lower_bound(world.characters, slot, {}, &CharacterState::body),
                            {.body = slot, .settings = settings, .drift = narrow(world.bodies[slot].velocity)});
}

void edit_character(WorldState& world, Index slot, const BodyEdit& edit) {
    CharacterState* character = find_character(world, slot);
    if (character == nullptr) return;
    character->resting = false;
    if (edit.position || edit.velocity) character->grounded = false;
    if (edit.velocity) character->drift = narrow(world.bodies[slot].velocity);
}

void allow_for_stopping(const WorldState& world, BodyPair bodies, std::span<Manifold> manifolds) {
    const Index slot = world.bodies[bodies.a].is_dynamic() ? bodies.b : bodies.a;
    const CharacterState* character =
        world.bodies[slot].motion == Motion::Kinematic ? find_character(world, slot) : nullptr;
    if (character == nullptr) return;
    const Vec3 own = narrow(world.bodies[slot].velocity) - (character->grounded ? character->drift : Vec3{});
    const Vec3 ahead = own * static_cast<float>(world.tick_length() / world.least_substeps());
    for (Manifold& manifold : manifolds) {
        const float leeway = std::max(dot(ahead, slot == bodies.a ? manifold.normal : -manifold.normal), 0.0F);
        for (std::size_t i = 0; i < manifold.size(); ++i) manifold.gaps[i] += leeway;
    }
}

void steer_characters(WorldState& world, std::vector<Strike>& strikes) {
    strikes.clear();
    if (world.characters.empty()) return;
    const bool scenery_changed = std::ranges::any_of(
        world.coming_changed, [&](BodyId body) { return world.bodies[body.slot].motion == Motion::Static; });
    for (CharacterState& character : world.characters) {
        if (scenery_changed || !can_rest(world, character)) Steering(world, character, strikes).run();
    }
}

}  // namespace tumble::physics
