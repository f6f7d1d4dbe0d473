#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "server/physics/error.hpp"
#include "server/physics/math/rotation.hpp"

namespace tumble::physics {

/// Checks arguments one after another and keeps the first fault. NaN fails every check.
class Checks {
public:
    Checks& that(bool holds, std::string_view field, std::string_view problem);
    Checks& range(std::string_view field, double value, double low, double high);
    /// Checks that each component is within `limit` of zero.
    Checks& vector(std::string_view field, DVec3 value, double limit);
    Checks& vector(std::string_view field, Vec3 value, double limit) { return vector(field, widen(value), limit); }
    Checks& direction(std::string_view field, Vec3 value);
    /// Checks that the quaternion is within 1% of unit length.
    Checks& rotation(std::string_view field, Quat value);

    [[nodiscard]] bool failed() const { return error_.has_value(); }
    [[nodiscard]] tl::unexpected<Error> error() const { return tl::unexpected(*error_); }

private:
    std::optional<Error> error_;
};

/// "points" and 3 give "points[3]".
std::string element_path(std::string_view field, std::size_t index);

}  // namespace tumble::physics
