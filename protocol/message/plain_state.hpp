#pragma once

#include <array>
#include <cstdint>

#include "protocol/message/body.hpp"

namespace tumble {

/// A body's state as the plain encoding replicates it, byte for byte.
struct PlainState {
    BodyId id = BodyId::None;
    std::array<double, 3> position{};
    std::array<float, 4> rotation{0, 0, 0, 1};
    std::array<float, 3> velocity{};
    std::array<float, 3> angular_velocity{};
    std::uint32_t reserved = 0;
    std::uint8_t asleep = 0;
    std::uint8_t grounded = 0;
    std::array<std::uint8_t, 2> padding{};
    bool operator==(const PlainState&) const = default;
};
static_assert(sizeof(PlainState) == 80);

PlainState to_plain(BodyId id, const BodyState& state);
BodyState from_plain(const PlainState& plain);

/// One body's checksum. A world's is the sum over its bodies, so either end can update it body by body.
std::uint32_t checksum_of(const PlainState& plain);

}  // namespace tumble
