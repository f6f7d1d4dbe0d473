#include "server/physics/character/controller.hpp"

#include <algorithm>
#include <utility>

#include "server/physics/character/character_mover.hpp"
#include "server/physics/character/obstacles.hpp"
#include "server/physics/collide/tolerances.hpp"
#include "server/physics/dynamics/contacts.hpp"
#include "server/physics/dynamics/flight.hpp"
#include "server/physics/dynamics/inertia.hpp"
#include "server/physics/dynamics/pairs.hpp"
#include "server/physics/dynamics/sleep.hpp"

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
          walk_(in_plane(character.wanted) - up_ * dot(character.wanted, up_)) {}

    void run() {
        const bool was_grounded = character_.grounded;
        character_.grounded =
            was_grounded && world_.simulates(character_.ground) && world_.simulates(character_.carrier);
        if (character_.grounded) follow_carrier();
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
        if (ground_contact) stand_on(*ground_contact, free_move, mover, queries);
        if (!ground_contact && !character_.grounded) defer_reaction(mover, queries);
        for (const Bump& bump : mover.bumps) push(bump);
        if (walks_ && mover.ground && pushes_ && !rides())
            step_.blocked_moves.push_back({character_.body, (walk_ - walked_) * tick_});
        store_result(mover);
        if (character_.grounded != was_grounded) world_.mark_changed(character_.body);
    }

private:
    [[nodiscard]] Vec3 in_plane(Vec3 v) const { return {v.x, v.y, world_.flat() ? 0 : v.z}; }
    [[nodiscard]] bool rides() const { return carrier_ != no_index && world_.bodies[carrier_].is_dynamic(); }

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
        const float sideways = length(walk_) * tick_ + length(passive_ - up_ * dot(passive_, up_));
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
        mover.yield_to_moving_obstacles(character_.grounded ? character_.carrier.slot : no_index);
        mover.depenetrate();
        // A character that was just placed on the ground can walk or jump at once.
        if (!mover.ground && character_.drift == Vec3{}) mover.ground = queries.ground_contact(mover.at, {});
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

    /// Reports the contact with dynamic ground, and plans the ride on a dynamic carrier.
    void stand_on(const GroundContact& ground_contact, Vec3 free_move, const CharacterMover& mover,
                  const CharacterQueries& queries) {
        const bool arrives = !character_.grounded || world_.id(carrier_) != character_.carrier;
        const bool active = arrives || takeoff_ || length(mover.at) >= min_correction;
        if (rides() && active && !world_.activity[carrier_].awake()) wake(world_, carrier_);
        const bool awake_ride = rides() && world_.activity[carrier_].awake();
        if (world_.bodies[ground_contact.body].is_dynamic()) {
            step_.add_impact(world_, character_.body, ground_contact.body, body_.center + widen(ground_contact.point),
                             ground_contact.normal,
                             closing_speed(ground_contact.body, ground_contact.point, -ground_contact.normal), 0);
            if (active || awake_ride) refresh_contact(ground_contact.body);
        }
        // Steering in the air costs no momentum, unless the character comes back to where it pushed off.
        if (!awake_ride || (!character_.grounded && world_.id(carrier_) != character_.carrier))
            character_.own_velocity = walked_;
        if (!awake_ride) return;

        const std::optional<ObstacleHit> above = queries.cast(mover.at, up_ * (4 * touch_distance), {.body = carrier_});
        character_.pinned = above && !above->obstacle->dynamic && dot(above->normal, up_) < -0.5F;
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
             .walk = walked_,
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
            const Vec3 velocity = narrow(other.velocity) + cross(other.spin, arm_of(slot, {})) - carry_ / tick_;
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

    [[nodiscard]] Vec3 arm_of(Index slot, Vec3 point) const {
        return narrow(body_.center + widen(point) - world_.bodies[slot].center);
    }

    [[nodiscard]] float closing_speed(Index slot, Vec3 point, Vec3 direction) const {
        const Body& other = world_.bodies[slot];
        return std::max(dot(intent_ - narrow(other.velocity) - cross(other.spin, arm_of(slot, point)), direction),
                        0.0F);
    }

    /// Brings the body up to the character's speed, as far as the push force can. A dynamic carrier takes the reaction,
    /// so a push on the carrier itself does nothing.
    void push(const Bump& bump) {
        const Body& other = world_.bodies[bump.body];
        // A body that touches the capsule's side is pushed at the point of that side nearest the height of its centre.
        Vec3 point = bump.point;
        if (std::abs(dot(bump.normal, capsule_.axes.y)) < 0.01F) {
            const float half = capsule_.half_size.y, center = dot(narrow(other.center - body_.center), capsule_.axes.y);
            point += capsule_.axes.y * (std::clamp(center, -half, half) - dot(point, capsule_.axes.y));
        }
        const float speed = closing_speed(bump.body, point, -bump.normal);
        float force = 0;
        if (carrier_ != no_index ? bump.body != carrier_ : world_.id(bump.body) != character_.carrier) {
            const Vec3 lever = cross(arm_of(bump.body, point), -bump.normal);
            const float give = 1 / other.mass + dot(lever, spin_from(other, world_.shape(bump.body), lever));
            force = std::min(speed / (give * tick_), character_.settings.push_force);
            press(bump.body, point, -bump.normal * force);
            if (rides()) press(carrier_, point, bump.normal * force);
            pushes_ = true;
        }
        step_.add_impact(world_, character_.body, bump.body, body_.center + widen(point), bump.normal, speed,
                         force * tick_);
    }

    void press(Index slot, Vec3 point, Vec3 force) {
        wake(world_, slot);
        Body& other = world_.bodies[slot];
        other.force += force;
        other.torque += cross(arm_of(slot, point), force);
    }

    void store_result(const CharacterMover& mover) {
        const bool idle = mover.ground && walk_ == Vec3{} && carry_ == Vec3{} && spin_ == Vec3{};
        const bool stuck = length(mover.at) < (idle ? min_correction : 1e-7F);
        character_.resting = idle && stuck;
        character_.grounded = mover.ground.has_value();
        character_.drift = mover.ground ? carry_ / tick_ : mover.drift;
        if (carrier_ != no_index) character_.carrier = world_.id(carrier_);
        if (mover.ground) {
            character_.ground = world_.id(mover.ground->body);
            character_.ground_point = mover.ground->point - mover.at;
            character_.ground_normal = mover.ground->normal;
        }

        body_.velocity = stuck ? DVec3{} : widen(mover.at) / world_.tick_length();
        body_.spin = spin_;
        limit_motion(world_, body_);
        if (stuck && spin_ == Vec3{} && !pushes_ && !world_.activity[character_.body].awake()) return;
        wake(world_, character_.body);
        if (plan_motion(world_, character_.body)) move_in_tree(world_, character_.body);
    }

    WorldState& world_;
    CharacterState& character_;
    Body& body_;
    CharacterStep& step_;
    float tick_;
    Convex capsule_;
    Vec3 gravity_;
    Vec3 up_;
    Vec3 walk_;     ///< The horizontal part of the wanted velocity.
    Vec3 walked_;   ///< The part of `walk_` that was achieved.
    Vec3 carry_;    ///< How far the carrier takes it in this step.
    Vec3 passive_;  ///< The move without walking: `carry_` on the ground, and drift and fall in the air.
    Vec3 spin_;     ///< The carrier's spin about the up axis.
    Vec3 intent_;   ///< Its velocity if nothing were in the way.

    std::optional<GroundContact> takeoff_;  ///< What it jumps from in this step.
    float jump_speed_ = 0;
    Index carrier_ = no_index;  ///< The body that supports the ground that it ends on or jumps from.
    bool walks_ = false;        ///< It makes its move on the ground.
    bool pushes_ = false;
    bool fall_blocked_ = false;  ///< Something ends its descent on a dynamic carrier part way through the step.
};

}  // namespace

void update_character(WorldState& world, CharacterState& character, CharacterStep& step) {
    CharacterController(world, character, step).run();
}

}  // namespace tumble::physics
