#include "protocol/snapshot/v2/state.hpp"

namespace tumble::packed::v2 {

State Quantiser::quantise(const PlainState& state) const {
    const packed::State first = first_.quantise(state);
    const GridPoint position{first.position};
    const GridPoint rotation = rotations_.nearest(state.rotation);
    return {.id = state.id,
            .position = {.point = Positions::point(position), .grid = position, .rate = first.velocity},
            .rotation = {.point = rotations_.point(rotation), .grid = rotation, .rate = first.spin},
            .flags = static_cast<std::uint8_t>((first.still ? State::still : 0) | (first.asleep ? State::asleep : 0) |
                                               (first.grounded ? State::grounded : 0))};
}

PlainState Quantiser::restore(const State& state) const {
    PlainState out = first_.restore({.id = state.id,
                                     .velocity = state.position.rate,
                                     .spin = state.rotation.rate,
                                     .asleep = (state.flags & State::asleep) != 0,
                                     .grounded = (state.flags & State::grounded) != 0});
    out.position =
        by_axis([&](std::size_t i) { return static_cast<double>(state.position.point[i]) / (1 << fine_bits) * step_; });
    double square = 0;
    for (const double component : state.rotation.point) square += component * component;
    const double scale = 1 / std::sqrt(square);
    for (std::size_t i = 0; i < 4; ++i) out.rotation[i] = static_cast<float>(state.rotation.point[i] * scale);
    return out;
}

std::uint32_t checksum_of(const State& state) {
    std::uint32_t hash = slot_of(state.id);
    const auto mix = [&](auto value) { hash = mixed(hash, static_cast<std::uint32_t>(value)); };
    mix(static_cast<std::uint64_t>(state.id) >> 32);
    for (const std::int64_t value : state.position.point) mix(value);
    for (const std::int32_t value : state.rotation.point) mix(value);
    mix(state.flags & ~State::still);
    return hash;
}

}  // namespace tumble::packed::v2
