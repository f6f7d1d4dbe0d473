#include "server/physics/character/steering.hpp"

#include <algorithm>
#include <limits>

namespace tumble::physics {
namespace {

constexpr float instant = std::numeric_limits<float>::infinity();
/// How fast a slide on the ground slows where no `braking` is given, m/s^2. An instant stop would undo every shove.
constexpr float default_slide_braking = 5;

Vec3 move_toward(Vec3 from, Vec3 to, float most) {
    const float distance = length(to - from);
    return distance <= most ? to : from + (to - from) * (most / distance);
}

/// The mean of a velocity that changes steadily, and stops changing after `share` of the step.
Vec3 mean_velocity(Vec3 first, Vec3 last, float share) { return last + (first - last) * (share / 2); }

float share_of_step(float change, float most) { return change < most ? change / most : 1; }

/// The most that it can speed up or slow down by, m/s^2.
float steering_rate(const CharacterState& character, const Surroundings& around) {
    const Character& settings = character.settings;
    float rate = (around.wanted == Vec3{} ? settings.braking : settings.acceleration).value_or(instant);
    if (around.swimming && !character.grounded) return rate;
    if (settings.grip) rate = std::min(rate, character.traction * around.gravity);
    if (character.grounded) return rate;
    return settings.air_control > 0 ? rate * settings.air_control : 0;
}

/// How fast it wears down a slide where its steering is instant, or where something resists it, m/s^2.
float recovery_rate(const CharacterState& character, const Surroundings& around) {
    const Character& settings = character.settings;
    if (character.pressed && around.wanted != Vec3{}) {
        const float share = character.grounded || around.swimming ? 1 : settings.air_control;
        return share * settings.push_force / settings.mass;
    }
    return character.grounded ? settings.braking.value_or(default_slide_braking) : 0;
}

/// A slide against the stride is walking that something held back. It must go when that walking does, or a character
/// that stopped pushing would shoot backward. More walking the same way is held back too, if `holds`.
Vec3 release_held_back(Vec3 slide, Vec3 old_stride, Vec3 stride, bool holds) {
    const float speed = length(slide);
    const Vec3 ahead = -normalized(slide, {});
    const float before = dot(old_stride, ahead), less = before - std::max(dot(stride, ahead), 0.0F);
    if (before <= 0 || (less < 0 && !holds)) return slide;
    return less >= speed ? Vec3{} : slide + ahead * less;
}

}  // namespace

bool has_inertia(const Character& settings, Vec3 wanted) {
    return settings.grip || (wanted == Vec3{} ? settings.braking : settings.acceleration).has_value();
}

Pace steer(CharacterState& character, const Surroundings& around) {
    const float rate = steering_rate(character, around), recovery = recovery_rate(character, around) * around.tick;
    const Vec3 old_stride = character.stride, pulled = around.field * around.tick;
    const bool brakes = around.wanted == Vec3{} && character.grounded;
    if (rate == instant) {
        const Vec3 before = old_stride + character.slide + pulled;
        character.stride = around.wanted;
        if (character.slide == Vec3{} && pulled == Vec3{})
            return {around.wanted, around.wanted, around.wanted - before, brakes ? recovery : 0};
        const Vec3 first = release_held_back(character.slide, old_stride, around.wanted, character.pressed);
        const float speed = length(first + pulled);
        character.slide = move_toward(first + pulled, {}, recovery);
        const Vec3 last = around.wanted + character.slide;
        return {around.wanted + mean_velocity(first, character.slide, share_of_step(speed, recovery)), last,
                last - before, brakes ? std::max(recovery - speed, 0.0F) : 0};
    }

    float most = rate * around.tick;
    if (character.settings.grip && around.ground_gain != Vec3{}) {
        // The feet first keep up with the ground, as far as friction lets them.
        const float friction = character.traction * around.gravity * around.tick;
        const Vec3 held = move_toward({}, around.ground_gain, friction);
        character.slide -= around.ground_gain - held;
        most = std::clamp(friction - length(held), 0.0F, most);
    }
    const Vec3 first = old_stride + character.slide, before = first + pulled;
    character.stride = move_toward(old_stride, around.wanted, most);
    Vec3 last = move_toward(before, around.wanted, most);
    if (character.pressed && around.wanted != Vec3{}) {
        const Vec3 held_back = release_held_back(character.slide, old_stride, character.stride, false) + pulled;
        last = character.stride + move_toward(held_back, last - character.stride, recovery);
    }
    character.slide = last - character.stride;
    const float change = length(around.wanted - before);
    return {mean_velocity(first, last, share_of_step(change, most)), last, last - before,
            brakes ? std::max(most - change, 0.0F) : 0};
}

float braking_in_step(const CharacterState& character, float gravity, float tick) {
    const Surroundings still{.gravity = gravity, .tick = tick};
    const float rate = steering_rate(character, still);
    return (rate == instant ? recovery_rate(character, still) : rate) * tick;
}

void stop_at_wall(CharacterState& character, Vec3 normal, float wall_speed) {
    const float limit = std::min(wall_speed, 0.0F), speed = dot(character.stride + character.slide, normal);
    const float stride_change = std::max(limit - dot(character.stride, normal), 0.0F);
    const float change = std::max(limit - speed, 0.0F);
    character.stride += normal * std::min(stride_change, change);
    character.slide += normal * std::max(change - stride_change, 0.0F);
}

}  // namespace tumble::physics
