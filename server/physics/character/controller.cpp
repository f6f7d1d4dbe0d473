#include "server/physics/character/controller.hpp"

#include <algorithm>
#include <utility>

#include "server/physics/character/character_mover.hpp"
#include "server/physics/character/characters.hpp"
#include "server/physics/character/collisions.hpp"
#include "server/physics/character/coupling.hpp"
#include "server/physics/character/ground.hpp"
#include "server/physics/character/obstacles.hpp"
#include "server/physics/character/shoves.hpp"
#include "server/physics/character/steering.hpp"
#include "server/physics/collide/tolerances.hpp"
#include "server/physics/dynamics/contacts.hpp"
#include "server/physics/dynamics/flight.hpp"
#include "server/physics/dynamics/pairs.hpp"
#include "server/physics/dynamics/sleep.hpp"
#include "server/physics/dynamics/surfaces.hpp"

namespace tumble::physics {
namespace {

/// A character that has no reason to move ignores a correction under this, m.
constexpr float min_correction = 1e-4F;
/// A heavy body that comes at a rider more slowly than this only leans on it, m/s.
constexpr float min_ramming_speed = 0.5F;

class CharacterController {
public:
    CharacterController(WorldState& world, CharacterState& character, CharacterStep& step)
        : world_(world),
          character_(character),
          body_(world.bodies[character.body]),
          step_(step),
          tick_(static_cast<float>(world.tick_length())),
          capsule_(world.placed(character.body, body_.center).part(0)),
          gravity_(gravity_of(world, character)),
          up_(up_of(world, character)),
          wanted_(in_plane(character.wanted) - up_ * dot(character.wanted, up_)) {}

    void run() {
        const bool was_grounded = character_.grounded;
        if (std::exchange(character_.placed, false)) settle_on_ground(world_, character_);
        character_.grounded =
            character_.grounded && world_.simulates(character_.ground) && world_.simulates(character_.carrier);
        choose_walk();
        passive_ = character_.grounded ? carry_ : (character_.drift + gravity_ * (tick_ / 2)) * tick_;

        thread_local std::vector<Obstacle> obstacles;
        gather_obstacles(world_, character_, passive_, search_bounds(), obstacles);
        const CharacterQueries queries(capsule_, character_.settings, up_, world_.flat(), obstacles);
        CharacterMover mover(queries, tick_);
        move(mover, queries);
        const Vec3 free_move = mover.at;
        if (fall_blocked_ && !takeoff_) stay_aboard(mover);

        const std::optional<GroundContact> ground_contact = mover.ground ? mover.ground : takeoff_;
        carrier_ = ground_contact ? carrier_under(world_, character_, ground_contact->body) : no_index;
        if (ground_contact && carrier_ == no_index) carrier_ = ground_contact->body;
        character_.pinned = false;
        if (mover.ground) skid_onto(*mover.ground, mover);
        Collisions collisions(world_, character_, step_, intent_, carrier_);
        if (ground_contact) stand_on(*ground_contact, free_move, mover, queries, collisions);
        if (!ground_contact && !character_.grounded) defer_reaction(mover, queries);
        for (const Bump& bump : mover.bumps) collisions.push(bump);
        if (walks_ && mover.ground && collisions.pushes() && !rides() && !character_.settings.pushable)
            step_.blocked_moves.push_back({character_.body, (walk_ - walked_) * tick_});
        collisions.report_touches(mover, was_grounded);
        store_result(mover, collisions.pushes());
        collisions.meet_walls(mover);
        if (character_.settings.pushable) plan_coupling(mover);
        if (character_.grounded != was_grounded) world_.mark_changed(character_.body);
    }

private:
    [[nodiscard]] Vec3 in_plane(Vec3 v) const { return {v.x, v.y, world_.flat() ? 0 : v.z}; }
    [[nodiscard]] bool rides() const { return carrier_ != no_index && world_.bodies[carrier_].is_dynamic(); }

    [[nodiscard]] Vec3 level(Vec3 v) const { return v - up_ * dot(v, up_); }

    /// Finds what the fields and the ground do to the character, and steers.
    void choose_walk() {
        Surroundings around{.wanted = wanted_, .gravity = length(gravity_), .tick = tick_};
        if (character_.settings.pushable) {
            const Pull pull = pull_on(world_, character_);
            pull_ = pull.fields + pull.water;
            if (dot(gravity_ + pull_, up_) > 0) character_.grounded = false;
            // Water carries a swimmer as the ground carries a walker, so steering does not undo its flow.
            around.field = level(character_.grounded ? pull_ : pull.fields);
            around.swimming = pull.water != Vec3{};
            gravity_ += pull_ - around.field;
        }
        if (character_.grounded) {
            follow_carrier();
            belt_ = belt_velocity_at(world_, character_, ground_of(character_));
            if (belt_ != Vec3{}) carry_ += belt_ * tick_;
        }
        if (character_.grounded && character_.settings.grip) {
            const DVec3 point = body_.center + widen(character_.ground_point);
            character_.traction =
                std::sqrt(body_.friction * surface_at(world_, character_.ground.slot, point).friction);
            // The solver finds how the feet slip on a dynamic body.
            if (!world_.bodies[character_.carrier.slot].is_dynamic())
                around.ground_gain = level(carry_ / tick_ - character_.drift);
        }
        pace_ = steer(character_, around);
        character_.slide = limit_length(character_.slide, world_.settings.max_speed);
        walk_ = pace_.mean;
    }

    /// Finds how far the carrier moves the character. On a dynamic body it follows the contact point, as the solver
    /// does. On any other it follows the centre of the capsule's lower end, which keeps the capsule in place however
    /// the body tilts.
    void follow_carrier() {
        const Index slot = character_.carrier.slot;
        if (!world_.activity[slot].awake()) return;
        const Body& carrier = world_.bodies[slot];
        const Vec3 point = carrier.is_dynamic() ? character_.ground_point : capsule_.support(-up_);
        const BodyPose later = expected_pose(world_, character_, {}, slot);
        carry_ = in_plane(shift_at(carrier, later, body_.center + widen(point)));
        spin_ = up_ * dot(carrier.spin, up_);
    }

    /// Encloses everything that the character can touch in this step.
    [[nodiscard]] Bounds search_bounds() const {
        const Vec3 vertical = (up_ * character_.jump_speed + gravity_ * (tick_ / 2)) * tick_;
        const float sideways = length(walk_) * tick_ + length(level(passive_));
        const Bounds box = swept(swept(capsule_.bounds(), passive_), vertical);
        const float step_height = character_.settings.step_height;
        const float aside = CharacterQueries::look_distance(capsule_.radius, step_height);
        const Vec3 further = up_ * std::max(step_height + capsule_.radius - aside, 0.0F);
        return grown(swept(swept(box, further), -further), 3 * sideways + aside + 2 * touch_distance);
    }

    void move(CharacterMover& mover, const CharacterQueries& queries) {
        const float jump = std::exchange(character_.jump_speed, 0);
        mover.drift = character_.drift;
        if (character_.grounded) {
            mover.ground = {character_.ground.slot, character_.ground_point, character_.ground_normal};
            mover.drift = carry_ / tick_;
            mover.ride(carry_);
            fall_blocked_ = world_.bodies[character_.carrier.slot].is_dynamic() &&
                            dot(mover.at, up_) < -touch_distance && dot(mover.at - carry_, up_) > touch_distance;
        } else if (mover.drift != Vec3{} && queries.has_moving_obstacles()) {
            intent_ = walk_ + mover.drift;
            fall(mover);
            mover.fly_among_moving_obstacles(passive_, walk_ * tick_);
            walked_ = walk_;
            return;
        }
        const Vec3 carried_to = mover.at;
        mover.yield_to_moving_obstacles(character_.grounded ? character_.carrier.slot : no_index);
        if (mover.at != carried_to && character_.slide != Vec3{}) {
            // What pushes it along from behind has already taken it through a part of its slide.
            const Vec3 pushed = level(mover.at - carried_to) / tick_, ahead = normalized(pushed, {});
            walk_ -= ahead * std::clamp(dot(walk_, ahead), 0.0F, length(pushed));
        }
        mover.depenetrate();
        // A character that was just placed on the ground can walk or jump at once.
        if (!mover.ground && character_.drift == Vec3{} && dot(gravity_, up_) <= 0)
            mover.ground = queries.ground_contact(mover.at, {});
        if (jump > 0 && mover.ground) {
            takeoff_ = std::exchange(mover.ground, std::nullopt);
            jump_speed_ = jump;
            mover.drift += up_ * jump;
        }

        intent_ = walk_ + mover.drift;
        const Vec3 start = mover.at;
        walks_ = mover.ground.has_value();
        if (walks_) {
            mover.walk(walk_ * tick_);
        } else {
            // `carry_` has already been applied.
            const Vec3 move = (intent_ + gravity_ * (tick_ / 2)) * tick_ - carry_;
            fall(mover);
            mover.fly(move);
        }
        walked_ = walks_ || character_.grounded ? queries.level(mover.at - start) / tick_ : walk_;
    }

    void fall(CharacterMover& mover) const {
        mover.drift = limit_length(mover.drift + gravity_ * tick_, world_.settings.max_speed);
    }

    /// A floor that is in the way of a falling carrier will stop the carrier first, so the character must not step off.
    void stay_aboard(CharacterMover& mover) const {
        mover.at = carry_ + walked_ * tick_;
        mover.ground = {character_.ground.slot, mover.at + character_.ground_point, character_.ground_normal};
    }

    /// A character with inertia keeps its level velocity when it lands or steps onto another body.
    void skid_onto(const GroundContact& ground, const CharacterMover& mover) {
        const bool arrives = !character_.grounded || world_.id(ground.body) != character_.ground;
        if (!arrives || !has_inertia(character_.settings, wanted_)) return;
        arrival_drift_ = ground_velocity_at(world_, character_, ground, carrier_);
        skid_ = level((walks_ ? carry_ / tick_ : mover.drift) - *arrival_drift_);
        character_.slide += skid_;
    }

    /// Reports the contact with dynamic ground, and plans the ride on a dynamic carrier.
    void stand_on(const GroundContact& ground_contact, Vec3 free_move, const CharacterMover& mover,
                  const CharacterQueries& queries, const Collisions& collisions) {
        const bool arrives = !character_.grounded || world_.id(carrier_) != character_.carrier;
        const bool active = arrives || takeoff_ || length(mover.at) >= min_correction;
        if (rides() && active && !world_.activity[carrier_].awake()) wake(world_, carrier_);
        const bool awake_ride = rides() && world_.activity[carrier_].awake();
        if (world_.bodies[ground_contact.body].is_dynamic()) {
            step_.add_impact(
                world_, character_.body, ground_contact.body, body_.center + widen(ground_contact.point),
                ground_contact.normal,
                collisions.closing_speed(ground_contact.body, ground_contact.point, -ground_contact.normal), 0);
            if (active || awake_ride) refresh_contact(ground_contact.body);
        }
        // Steering in the air costs no momentum, unless the character comes back to where it pushed off.
        if (!awake_ride || (!character_.grounded && world_.id(carrier_) != character_.carrier))
            character_.own_velocity = walked_;
        if (!awake_ride) return;

        const std::optional<ObstacleHit> above = queries.cast(mover.at, up_ * (4 * touch_distance), {.body = carrier_});
        character_.pinned = above && !above->obstacle->dynamic && dot(above->normal, up_) < -0.5F;
        character_.coupling.riding = character_.settings.pushable;
        const Body& carrier = world_.bodies[carrier_];
        const BodyPose expected = expected_pose(world_, character_, passive_, carrier_);
        step_.rides.push_back(
            {.rider = character_.body,
             .carrier = carrier_,
             .rider_start = {body_.center, body_.rotation},
             .carrier_start = {carrier.center, carrier.rotation},
             .move = free_move,
             .foot = unrotate(expected.rotation, narrow(body_.center - expected.center) + ground_contact.point),
             .to_center = mover.at - ground_contact.point,
             .velocity = character_.drift + character_.own_velocity,
             .walk = skid_ == Vec3{} && belt_ == Vec3{} ? walked_ : walked_ + skid_ + belt_,
             .belt = belt_,
             .pull = pull_,
             .jump_speed = jump_speed_,
             .rammed = is_rammed(mover, queries)});
    }

    /// Whether a heavy body hits the rider from the side or above. As a mass in the solver the rider would give way,
    /// which a character must not.
    [[nodiscard]] bool is_rammed(const CharacterMover& mover, const CharacterQueries& queries) const {
        bool rammed = false;
        for_contacts_of(world_, character_.body, [&](Index contact, Index slot) {
            const Body& other = world_.bodies[slot];
            if (slot == carrier_ || other.mass < character_.settings.mass / 2) return;
            const auto is_sideways = [&](Vec3 normal) { return dot(normal, up_) < 0.3F; };
            for_manifolds_of(world_, world_.contacts[contact], [&](const Manifold& manifold) {
                const Vec3 normal = world_.contacts[contact].a == slot ? manifold.normal : -manifold.normal;
                rammed |= is_sideways(normal) && manifold.min_separation < -5 * touch_distance;
            });
            const Vec3 velocity = velocity_at(other, body_.center) - carry_ / tick_;
            const std::optional<ObstacleHit> hit = queries.cast(mover.at, velocity * -tick_, {.all_but = slot});
            rammed |= hit && is_sideways(hit->normal) && dot(velocity, hit->normal) > min_ramming_speed;
        });
        return rammed;
    }

    /// Records the drift that an airborne character gains or loses by bumping its carrier, so that the carrier gets the
    /// reaction on landing.
    void defer_reaction(const CharacterMover& mover, const CharacterQueries& queries) {
        if (std::ranges::count(mover.bumps, character_.carrier.slot, &Bump::body) > 0)
            character_.own_velocity += queries.level(character_.drift - mover.drift);
    }

    /// Marks the contact with the ground stale, because a character's ground needs special manifolds in place of the
    /// cached ones.
    void refresh_contact(Index ground) {
        const Index contact = find_contact(world_, world_.by_age(ground, character_.body));
        if (contact != no_index) mark_stale(world_, contact);
    }

    /// Says how the character enters the solver, if it has to.
    void plan_coupling(const CharacterMover& mover) {
        Coupling& plan = character_.coupling;
        plan.planned = true;
        plan.standing = walks_ && mover.ground;
        plan.pushed_by_kinematic = mover.pushed_by_kinematic;
        plan.depenetration = mover.depenetration;
        plan.gain = pace_.last - pace_.mean;
        plan.effort = pace_.effort + up_ * jump_speed_;
        const Vec3 mean = (mover.at - mover.depenetration) / tick_;
        if (!plan.standing) {
            const bool collides = plan.bumped || (mover.ground && is_movable(world_, mover.ground->body));
            plan.acceleration = walks_ ? Vec3{} : gravity_;
            plan.velocity = collides ? intent_ : mean - plan.acceleration * (tick_ / 2);
            return;
        }

        // The ground counts as a plane that holds the planned move, whatever steps or bends that went over.
        const Vec3 ground_velocity = carry_ / tick_, walked = mean - ground_velocity;
        const Vec3 along = length(mover.at - carry_) > touch_distance ? normalized(walked, {}) : Vec3{};
        plan.normal = normalized(mover.ground->normal - along * dot(mover.ground->normal, along), up_);
        if (plan.bumped || dot(plan.normal, up_) < 0.3F) plan.normal = mover.ground->normal;
        Vec3 walk = level(plan.bumped ? intent_ - ground_velocity : walked);
        // Once it can stop, the friction of its feet holds it against a steady push.
        if (pace_.spare > 0) walk += std::exchange(plan.gain, {});
        plan.velocity = ground_velocity + walk - up_ * (dot(walk, plan.normal) / dot(up_, plan.normal));
        const float weight = std::max(-dot(gravity_, up_), 0.0F);
        plan.acceleration = plan.normal * -weight;
        plan.friction = friction_for(pace_.spare, weight, tick_);
    }

    void store_result(const CharacterMover& mover, bool pushes) {
        const bool still =
            wanted_ == Vec3{} && walk_ == Vec3{} && character_.stride == Vec3{} && character_.slide == Vec3{};
        const bool idle = mover.ground && still && carry_ == Vec3{} && spin_ == Vec3{};
        const bool stuck = length(mover.at) < (idle ? min_correction : 1e-7F);
        character_.resting = idle && stuck && world_.bodies[mover.ground->body].surface_velocity == Vec3{};
        character_.grounded = mover.ground.has_value();
        character_.drift = mover.ground ? arrival_drift_.value_or(carry_ / tick_) : mover.drift;
        if (carrier_ != no_index) character_.carrier = world_.id(carrier_);
        if (mover.ground) {
            character_.ground = world_.id(mover.ground->body);
            character_.ground_point = mover.ground->point - mover.at;
            character_.ground_normal = mover.ground->normal;
        }

        body_.velocity = stuck ? DVec3{} : widen(mover.at) / world_.tick_length();
        body_.spin = spin_;
        limit_motion(world_, body_);
        if (stuck && spin_ == Vec3{} && !pushes && !world_.activity[character_.body].awake()) return;
        wake(world_, character_.body);
        if (plan_motion(world_, character_.body)) move_in_tree(world_, character_.body);
    }

    WorldState& world_;
    CharacterState& character_;
    Body& body_;
    CharacterStep& step_;
    float tick_;
    Convex capsule_;
    Vec3 gravity_;  ///< With what fields and water add to a pushable character's fall.
    Vec3 up_;
    Vec3 wanted_;  ///< The horizontal part of the wanted velocity.
    Pace pace_;
    Vec3 pull_;     ///< A pushable character's acceleration by fields and water.
    Vec3 belt_;     ///< The velocity of the conveyor belt under it.
    Vec3 walk_;     ///< The mean of its stride and slide in this step.
    Vec3 walked_;   ///< The part of `walk_` that was achieved.
    Vec3 carry_;    ///< How far the carrier takes it in this step.
    Vec3 passive_;  ///< The move without walking: `carry_` on the ground, and drift and fall in the air.
    Vec3 spin_;     ///< The carrier's spin about the up axis.
    Vec3 intent_;   ///< Its velocity if nothing were in the way.

    std::optional<Vec3> arrival_drift_;  ///< The velocity of new ground that it skids on.
    Vec3 skid_;                          ///< What its slide gained there.

    std::optional<GroundContact> takeoff_;  ///< What it jumps from in this step.
    float jump_speed_ = 0;
    Index carrier_ = no_index;   ///< The body that supports the ground that it ends on or jumps from.
    bool walks_ = false;         ///< It makes its move on the ground.
    bool fall_blocked_ = false;  ///< Something ends its descent on a dynamic carrier part way through the step.
};

}  // namespace

void update_character(WorldState& world, CharacterState& character, CharacterStep& step) {
    CharacterController(world, character, step).run();
}

}  // namespace tumble::physics
