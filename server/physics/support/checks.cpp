#include "server/physics/support/checks.hpp"

#include <array>
#include <charconv>

namespace tumble::physics {
namespace {

std::string to_text(double value) {
    std::array<char, 32> text{};
    char* const first = text.data();
    return {first, std::to_chars(first, first + text.size(), value, std::chars_format::general, 7).ptr};
}

}  // namespace

Checks& Checks::that(bool holds, std::string_view field, std::string_view problem) {
    if (!holds && !error_) error_ = Error{std::string(field), std::string(problem)};
    return *this;
}

Checks& Checks::range(std::string_view field, double value, double low, double high) {
    // A value at the limit may have been rounded to a float, and must still pass.
    constexpr double rounding = 1e-7;
    if (value >= low - std::abs(low) * rounding && value <= high + std::abs(high) * rounding) return *this;
    return that(false, field, "must be between " + to_text(low) + " and " + to_text(high) + ", not " + to_text(value));
}

Checks& Checks::vector(std::string_view field, DVec3 value, double limit) {
    for (int axis = 0; axis < 3; ++axis) range(field, value[axis], -limit, limit);
    return *this;
}

Checks& Checks::direction(std::string_view field, Vec3 value) {
    return vector(field, value, 1e9).that(length(value) > 1e-9F, field, "must not be zero");
}

Checks& Checks::rotation(std::string_view field, Quat value) {
    const float size = std::sqrt(dot(value, value));
    if (std::abs(size - 1) <= 0.010001F) return *this;
    return that(false, field, "must be a unit quaternion [x, y, z, w], but its length is " + to_text(size));
}

std::string element_path(std::string_view field, std::size_t index) {
    return std::string(field) + "[" + std::to_string(index) + "]";
}

}  // namespace tumble::physics
