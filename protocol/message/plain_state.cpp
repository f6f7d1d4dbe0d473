#include "protocol/message/plain_state.hpp"

#include <xxhash.h>

namespace tumble {
namespace {

std::array<float, 3> narrowed(Vec3 v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

template <class Number>
Vec3 widened(const std::array<Number, 3>& v) {
    return {v[0], v[1], v[2]};
}

}  // namespace

PlainState to_plain(BodyId id, const BodyState& state) {
    const Quat& q = state.rotation;
    return {
        .id = id,
        .position = {state.position.x, state.position.y, state.position.z},
        .rotation = {static_cast<float>(q.x), static_cast<float>(q.y), static_cast<float>(q.z),
                     static_cast<float>(q.w)},
        .velocity = narrowed(state.velocity),
        .angular_velocity = narrowed(state.angular_velocity),
        .asleep = static_cast<std::uint8_t>(state.asleep),
        .grounded = static_cast<std::uint8_t>(state.grounded),
    };
}

BodyState from_plain(const PlainState& plain) {
    return {
        .position = widened(plain.position),
        .rotation = {plain.rotation[0], plain.rotation[1], plain.rotation[2], plain.rotation[3]},
        .velocity = widened(plain.velocity),
        .angular_velocity = widened(plain.angular_velocity),
        .asleep = plain.asleep != 0,
        .grounded = plain.grounded != 0,
    };
}

std::uint32_t checksum_of(const PlainState& plain) { return XXH32(&plain, sizeof plain, 0); }

}  // namespace tumble
