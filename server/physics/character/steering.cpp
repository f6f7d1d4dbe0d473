#include "server/physics/character/steering.hpp"

#include <algorithm>
#include <utility>

#include "server/physics/character/obstacles.hpp"
#include "server/physics/character/walker.hpp"
#include "server/physics/collide/tolerances.hpp"
#include "server/physics/dynamics/contacts.hpp"
#include "server/physics/dynamics/flight.hpp"
#include "server/physics/dynamics/inertia.hpp"
#include "server/physics/dynamics/pairs.hpp"
#include "server/physics/dynamics/sleep.hpp"

namespace tumble::physics {
namespace {

/// A character that has no reason to move ignores a correction under this, m.
constexpr float least_correction = 1e-4F;
/// A heavy body that comes at a rider more slowly than this only leans on it, m/s.
constexpr float least_ramming_speed = 0.5F;

class Steering {
public:
    Steering(WorldState& world, CharacterState& character, CharacterStep& step)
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
        character_.grounded = was_grounded && world_.contains(character_.ground) && world_.contains(character_.carrier);
        if (character_.grounded) follow_carrier();
        passive_ = character_.grounded ? carry_ : (character_.drift + gravity_ * (tick_ / 2)) * tick_;

        thread_local std::vector<Obstacle> obstacles;
        gather_obstacles(world_, character_, passive_, reach(), obstacles);
        const Surroundings around(capsule_, character_.settings, up_, world_.flat(), obstacles);
        Walker walker(around, tick_);
        move(walker, around);
        const Vec3 free_move = walker.at;
        if (fall_blocked_ && !takeoff_) stay_aboard(walker);

        const std::optional<Footing> footing = walker.ground ? walker.ground : takeoff_;
        carrier_ = footing ? carrier_under(world_, character_, footing->body) : no_index;
        if (footing && carrier_ == no_index) carrier_ = footing->body;
        character_.pinned = false;
        if (footing) stand_on(*footing, free_move, walker, around);
        if (!footing && !character_.grounded) owe_carrier(walker, around);
        for (const Bump& bump : walker.bumps) push(bump);
        if (walks_ && walker.ground && pushes_ && !rides())
            step_.shortfalls.push_back({character_.body, (walk_ - walked_) * tick_});
        keep(walker);
        if (character_.grounded != was_grounded) world_.mark_changed(character_.body);
    }

private:
    [[nodiscard]] Vec3 in_plane(Vec3 v) const { return {v.x, v.y, world_.flat() ? 0 : v.z}; }
    [[nodiscard]] bool rides() const { return carrier_ != no_index && world_.bodies[carrier_].is_dynamic(); }

    /// A dynamic body carries the point that bears the load, as it does in the solver. Any other carries the centre of
    /// the capsule's lower end, which keeps the capsule at the same place on it however it tilts.
    void follow_carrier() {
        const Index slot = character_.carrier.slot;
        if (!world_.activity[slot].awake()) return;
        const Body& carrier = world_.bodies[slot];
        const Vec3 point = carrier.is_dynamic() ? character_.ground_point : capsule_.support(-up_);
        const BodyPose later = expected_pose(world_, character_, {}, slot);
        carry_ = in_plane(shift_at(carrier, later, body_.center + widen(point)));
        spin_ = up_ * dot(carrier.spin, up_);
    }

    /// Encloses all that the step can touch.
    [[nodiscard]] Bounds reach() const {
        const Vec3 vertical = (up_ * character_.jump_speed + gravity_ * (tick_ / 2)) * tick_;
        const float sideways = length(walk_) * tick_ + length(passive_ - up_ * dot(passive_, up_));
        const Bounds box = swept(swept(capsule_.bounds(), passive_), vertical);
        const float step_height = character_.settings.step_height;
        const float aside = Surroundings::look_distance(capsule_.radius, step_height);
        const Vec3 further = up_ * std::max(step_height + capsule_.radius - aside, 0.0F);
        return grown(swept(swept(box, further), -further), 3 * sideways + aside + 2 * touch_gap);
    }

    void move(Walker& walker, const Surroundings& around) {
        const float jump = std::exchange(character_.jump_speed, 0);
        walker.drift = character_.drift;
        if (character_.grounded) {
            walker.ground = {character_.ground.slot, character_.ground_point, character_.ground_normal};
            walker.drift = carry_ / tick_;
            walker.ride(carry_);
            fall_blocked_ = world_.bodies[character_.carrier.slot].is_dynamic() && dot(walker.at, up_) < -touch_gap &&
                            dot(walker.at - carry_, up_) > touch_gap;
        } else if (walker.drift != Vec3{} && around.has_movers()) {
            intent_ = walk_ + walker.drift;
            fall(walker);
            walker.fly_among_movers(passive_, walk_ * tick_);
            walked_ = walk_;
            return;
        }
        walker.yield_to_movers(character_.grounded ? character_.carrier.slot : no_index);
        walker.get_clear();
        // One that was just placed on the ground can walk or jump at once.
        if (!walker.ground && character_.drift == Vec3{}) walker.ground = around.footing(walker.at, {});
        if (jump > 0 && walker.ground) {
            takeoff_ = std::exchange(walker.ground, std::nullopt);
            jump_speed_ = jump;
            walker.drift += up_ * jump;
        }

        intent_ = walk_ + walker.drift;
        const Vec3 start = walker.at;
        walks_ = walker.ground.has_value();
        if (walks_) {
            walker.walk(walk_ * tick_);
        } else {
            const Vec3 move = (intent_ + gravity_ * (tick_ / 2)) * tick_ - carry_;  // The ride has been made.
            fall(walker);
            walker.fly(move);
        }
        walked_ = walks_ || character_.grounded ? around.level(walker.at - start) / tick_ : walk_;
    }

    void fall(Walker& walker) const {
        walker.drift = limit_length(walker.drift + gravity_ * tick_, world_.settings.max_speed);
    }

    /// A floor that is in the way of a falling carrier will stop the carrier first, so the character must not step off.
    void stay_aboard(Walker& walker) const {
        walker.at = carry_ + walked_ * tick_;
        walker.ground = {character_.ground.slot, walker.at + character_.ground_point, character_.ground_normal};
    }

    /// Reports the touch of dynamic ground, and plans the ride on a dynamic carrier.
    void stand_on(const Footing& footing, Vec3 free_move, const Walker& walker, const Surroundings& around) {
        const bool arrives = !character_.grounded || world_.id(carrier_) != character_.carrier;
        const bool active = arrives || takeoff_ || length(walker.at) >= least_correction;
        if (rides() && active && !world_.activity[carrier_].awake()) wake(world_, carrier_);
        const bool awake_ride = rides() && world_.activity[carrier_].awake();
        if (world_.bodies[footing.body].is_dynamic()) {
            step_.add_strike(world_, character_.body, footing.body, body_.center + widen(footing.point), footing.normal,
                             closing_speed(footing.body, footing.point, -footing.normal), 0);
            if (active || awake_ride) look_again(footing.body);
        }
        // Steering in the air costs no momentum, unless the character comes back to where it pushed off.
        if (!awake_ride || (!character_.grounded && world_.id(carrier_) != character_.carrier))
            character_.own_velocity = walked_;
        if (!awake_ride) return;

        const std::optional<Meeting> above = around.cast(walker.at, up_ * (4 * touch_gap), {.body = carrier_});
        character_.pinned = above && !above->obstacle->dynamic && dot(above->normal, up_) < -0.5F;
        const Body& carrier = world_.bodies[carrier_];
        const BodyPose expected = expected_pose(world_, character_, passive_, carrier_);
        step_.rides.push_back(
            {.rider = character_.body,
             .carrier = carrier_,
             .rider_start = {body_.center, body_.rotation},
             .carrier_start = {carrier.center, carrier.rotation},
             .move = free_move,
             .foot = unrotate(expected.rotation, narrow(body_.center - expected.center) + footing.point),
             .to_center = walker.at - footing.point,
             .velocity = character_.drift + character_.own_velocity,
             .walk = walked_,
             .jump_speed = jump_speed_,
             .rammed = is_rammed(walker, around)});
    }

    /// As a mass in the solver, a rider would give way to a heavy body, which a character never does.
    [[nodiscard]] bool is_rammed(const Walker& walker, const Surroundings& around) const {
        bool rammed = false;
        for_contacts_of(world_, character_.body, [&](Index contact, Index slot) {
            const Body& other = world_.bodies[slot];
            if (slot == carrier_ || other.mass < character_.settings.mass / 2) return;
            const auto is_sideways = [&](Vec3 normal) { return dot(normal, up_) < 0.3F; };
            for_manifolds_of(world_, world_.contacts[contact], [&](const Manifold& manifold) {
                const Vec3 normal = world_.contacts[contact].a == slot ? manifold.normal : -manifold.normal;
                rammed |= is_sideways(normal) && manifold.least_gap < -5 * touch_gap;
            });
            const Vec3 velocity = narrow(other.velocity) + cross(other.spin, arm_of(slot, {})) - carry_ / tick_;
            const std::optional<Meeting> met = around.cast(walker.at, velocity * -tick_, {.all_but = slot});
            rammed |= met && is_sideways(met->normal) && dot(velocity, met->normal) > least_ramming_speed;
        });
        return rammed;
    }

    /// Drift that its carrier takes from it or gives it in the air is settled with the carrier when it lands.
    void owe_carrier(const Walker& walker, const Surroundings& around) {
        if (std::ranges::count(walker.bumps, character_.carrier.slot, &Bump::body) > 0)
            character_.own_velocity += around.level(character_.drift - walker.drift);
    }

    /// The manifolds between a character and its ground are not the usual ones, so those must not be reused.
    void look_again(Index ground) {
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
        // A body that lies along the capsule's side is pushed as near the height of its centre as the side reaches.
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
        step_.add_strike(world_, character_.body, bump.body, body_.center + widen(point), bump.normal, speed,
                         force * tick_);
    }

    void press(Index slot, Vec3 point, Vec3 force) {
        wake(world_, slot);
        Body& other = world_.bodies[slot];
        other.force += force;
        other.torque += cross(arm_of(slot, point), force);
    }

    void keep(const Walker& walker) {
        const bool idle = walker.ground && walk_ == Vec3{} && carry_ == Vec3{} && spin_ == Vec3{};
        const bool stuck = length(walker.at) < (idle ? least_correction : 1e-7F);
        character_.resting = idle && stuck;
        character_.grounded = walker.ground.has_value();
        character_.drift = walker.ground ? carry_ / tick_ : walker.drift;
        if (carrier_ != no_index) character_.carrier = world_.id(carrier_);
        if (walker.ground) {
            character_.ground = world_.id(walker.ground->body);
            character_.ground_point = walker.ground->point - walker.at;
            character_.ground_normal = walker.ground->normal;
        }

        body_.velocity = stuck ? DVec3{} : widen(walker.at) / world_.tick_length();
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
    Vec3 walk_;     ///< The level part of the wanted velocity.
    Vec3 walked_;   ///< As much of that as it achieved.
    Vec3 carry_;    ///< How far the carrier takes it in this step.
    Vec3 passive_;  ///< That, or how far it drifts and falls.
    Vec3 spin_;     ///< The carrier's, about the up axis.
    Vec3 intent_;   ///< Its velocity if nothing were in the way.

    std::optional<Footing> takeoff_;  ///< What it jumps from in this step.
    float jump_speed_ = 0;
    Index carrier_ = no_index;  ///< Of the footing that it ends on or jumps from.
    bool walks_ = false;        ///< It makes its move on the ground.
    bool pushes_ = false;
    bool fall_blocked_ = false;  ///< Something ends its descent on a dynamic carrier part way through the step.
};

}  // namespace

void steer(WorldState& world, CharacterState& character, CharacterStep& step) {
    Steering(world, character, step).run();
}

}  // namespace tumble::physics
