#pragma once

#include <cstdint>
#include <optional>

#include "protocol/message/body.hpp"

// A query sees the bodies whose layer meets its `mask`, except for `ignore`, and triggers only with `triggers`.
namespace tumble {

struct RayCast {
    Vec3 from, to;
    bool all = false;  ///< Asks for the first hit on every body, besides the nearest.
    std::uint32_t mask = all_layers;
    bool triggers = false;
    std::optional<BodyRef> ignore;
    std::optional<double> moment;  ///< The fractional tick at which to see the bodies, usually Client::draw_tick().
    bool operator==(const RayCast&) const = default;
};

struct ShapeCast {
    Shape shape;
    Vec3 from, to;
    Quat rotation;
    std::uint32_t mask = all_layers;
    bool triggers = false;
    std::optional<BodyRef> ignore;
    std::optional<double> moment;
    bool operator==(const ShapeCast&) const = default;
};

struct Overlap {
    Shape shape;
    Vec3 position;
    Quat rotation;
    std::uint32_t mask = all_layers;
    bool triggers = false;
    std::optional<BodyRef> ignore;
    bool operator==(const Overlap&) const = default;
};

template <class T>
concept Query = std::is_same_v<T, RayCast> || std::is_same_v<T, ShapeCast> || std::is_same_v<T, Overlap>;

struct Hit {
    BodyId body = BodyId::None;
    double t = 0;  ///< In [0, 1], from `from` to `to`.
    Vec3 point;
    Vec3 normal;  ///< Out of the body. At t = 0 it opposes the cast.
    bool operator==(const Hit&) const = default;
};

}  // namespace tumble
