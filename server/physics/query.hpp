#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <optional>
#include <type_traits>

#include "server/physics/body_def.hpp"

namespace tumble::physics {

class History;

/// Internal: for Tumble's own use, and free to change in any release.
/// Holds a lambda that captures at most two pointers. With a std::function, a QueryFilter could not be constexpr.
class BodyPredicate {
public:
    constexpr BodyPredicate() = default;

    template <std::predicate<BodyId> Lambda>
    BodyPredicate(const Lambda& lambda) : call_(&call<Lambda>) {
        static_assert(std::is_trivially_copy_constructible_v<Lambda> && std::is_trivially_destructible_v<Lambda>);
        static_assert(sizeof(Lambda) <= capacity && alignof(Lambda) <= alignof(void*));
        std::memcpy(captures_.data(), &lambda, sizeof(Lambda));
    }

    /// True if it holds no lambda.
    [[nodiscard]] bool accepts(BodyId body) const { return call_ == nullptr || call_(captures_.data(), body); }

private:
    static constexpr std::size_t capacity = 2 * sizeof(std::uintptr_t);

    template <class Lambda>
    static bool call(const void* captures, BodyId body) {
        return std::invoke(*static_cast<const Lambda*>(captures), body);
    }

    bool (*call_)(const void* captures, BodyId body) = nullptr;
    alignas(void*) std::array<std::byte, capacity> captures_{};
};

/// Which bodies a query sees.
struct QueryFilter {
    std::uint32_t mask = 0xFFFF'FFFF;  ///< A body is seen if its layer shares a bit with this.
    bool triggers = false;             ///< See triggers as well as colliders.
    std::optional<BodyId> ignore;      ///< A body to skip, usually the one that asks. A stale id is allowed.
    /// If set, a cast sees the bodies that existed at `moment` and still do, at their poses of that time. Overlap
    /// queries ignore it.
    const History* past = nullptr;
    double moment = 0;  ///< A fractional tick. If `past` does not hold it, the nearest that it holds is used.
    /// Internal: for Tumble's own use, and free to change in any release.
    BodyPredicate accept;
};

/// Where a segment or a moving shape first meets a shape.
struct Hit {
    double t = 0;  ///< The fraction of the way from the start to the end, in [0, 1].
    DVec3 point;
    Vec3 normal;  ///< Points out of the shape that was hit. At t = 0 it opposes the cast.
};

struct BodyHit : Hit {
    BodyId body;
};

/// One point where a body touches another.
struct ContactPoint {
    BodyId body;  ///< The other body.
    DVec3 point;
    Vec3 normal;        ///< Points out of the other body.
    float impulse = 0;  ///< Along the normal in the last step, N s.
};

/// The position of a shape's origin, and its rotation.
struct Pose {
    DVec3 position;
    Quat rotation;
};

}  // namespace tumble::physics
