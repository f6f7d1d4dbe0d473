#pragma once

#include <tuple>
#include <type_traits>

#include "server/physics/body_def.hpp"
#include "server/physics/math/bounds.hpp"

namespace tumble::physics {

/// Calls `visit(number)` with a reference to each number in the values, for the cache and the hash. A struct lists the
/// members to visit as a tuple of references, in a static function `numbers(self)`. A list keeps its size.
template <class Visit, class... Values>
void for_each_number(Visit&& visit, Values&&... values) {
    [[maybe_unused]] const auto one = [&]<class T>(T& v) {
        using Plain = std::remove_const_t<T>;
        if constexpr (std::is_arithmetic_v<Plain>) {
            visit(v);
        } else if constexpr (std::is_same_v<Plain, Vec3> || std::is_same_v<Plain, DVec3>) {
            for_each_number(visit, v.x, v.y, v.z);
        } else if constexpr (std::is_same_v<Plain, Quat>) {
            for_each_number(visit, v.x, v.y, v.z, v.w);
        } else if constexpr (std::is_same_v<Plain, Bounds>) {
            for_each_number(visit, v.low, v.high);
        } else if constexpr (std::is_same_v<Plain, BodyId>) {
            for_each_number(visit, v.slot, v.generation);
        } else if constexpr (requires { Plain::numbers(v); }) {
            std::apply([&](auto&... members) { for_each_number(visit, members...); }, Plain::numbers(v));
        } else {
            for (auto& item : v) for_each_number(visit, item);
        }
    };
    (one(values), ...);
}

}  // namespace tumble::physics
