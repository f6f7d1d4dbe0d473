#pragma once

#include <bit>

#include "protocol/snapshot/v2/model.hpp"
#include "protocol/snapshot/v2/spaces.hpp"

// How numbers become symbols. As with a range coder's own functions, each takes the value to write, and returns the
// value that was written or read.
namespace tumble::packed::v2 {

constexpr int width_of(std::uint64_t value) { return static_cast<int>(std::bit_width(value)); }

/// Numbers 0, 1, -1, 2, -2 and so on from 0 up.
constexpr std::uint32_t folded(std::int64_t value) {
    return static_cast<std::uint32_t>(value > 0 ? 2 * value - 1 : -2 * value);
}

constexpr std::int64_t unfolded(std::int64_t value) { return value % 2 == 1 ? (value + 1) / 2 : -value / 2; }

/// The bits of the greatest magnitude.
inline int width_of(const Fine& v) { return width_of(std::abs(v[0]) | std::abs(v[1]) | std::abs(v[2])); }

/// Assigns what was read. A writer's fields are const, and have that value already.
template <class Field>
void take(Field& field, const auto& value) {
    if constexpr (!std::is_const_v<Field>) field = static_cast<Field>(value);
}

/// The same, but refuses a magnitude over `limit`.
template <class Field>
void take_within(auto& coder, Field& field, const Fine& value, std::int32_t limit) {
    if constexpr (!std::is_const_v<Field>) {
        field = by_axis([&](std::size_t i) {
            return static_cast<std::int32_t>(std::abs(value[i]) <= limit ? value[i] : coder.refuse());
        });
    }
}

template <Table table>
std::uint32_t code_symbol(auto& coder, std::size_t row, std::uint32_t value) {
    constexpr std::size_t first = first_row(table);
    return coder.symbol(first + row, value);
}

bool code_flag(auto& coder, bool flag) { return coder.bits(1, flag ? 1 : 0) != 0; }

/// Up to 32 bits.
std::uint32_t code_bits(auto& coder, int count, std::uint32_t value) {
    if (count <= 16) return coder.bits(count, value);
    const std::uint32_t high = coder.bits(count - 16, value >> 16);
    return high << 16 | coder.bits(16, value);
}

/// Any 32-bit number. One under 2^order takes order + 1 bits, and one of up to 4 bits more takes order + 6.
std::uint32_t code_number(auto& coder, int order, std::uint32_t value) {
    if (!code_flag(coder, value >> order != 0)) return coder.bits(order, value);
    if (!code_flag(coder, value >> (order + 4) != 0)) return coder.bits(order + 4, value);
    return code_bits(coder, static_cast<int>(coder.bits(5, width_of(value) - 1)) + 1, value);
}

/// Three numbers of under 2^30 in magnitude, about which nothing is known.
template <class Field>
void code_plain(auto& coder, Field& field, std::int32_t limit) {
    const auto width =
        static_cast<int>(coder.bits(5, width_of(folded(field[0]) | folded(field[1]) | folded(field[2]))));
    Fine values{};
    for (std::size_t i = 0; i < 3; ++i) values[i] = unfolded(code_bits(coder, width, folded(field[i])));
    take_within(coder, field, values, limit);
}

/// The width of the greatest of three residuals, from 0 to 31.
int code_scale(auto& coder, std::size_t row, int scale) {
    constexpr int escape = 14;
    const auto symbol = static_cast<int>(code_symbol<Table::Scale>(coder, row, std::min(scale, escape)));
    return symbol < escape ? symbol : static_cast<int>(coder.bits(5, scale));
}

/// What is known of one residual before it is coded.
struct Hint {
    std::size_t kind = 0;    ///< Which block of rows of Table::Digit applies.
    bool backwards = false;  ///< The prediction was rounded up, so the residual is likelier to be negative.
    bool doubtful = false;   ///< Rounding moved the prediction by a quarter of a step or more.
};

/// A residual of at most `scale` bits, from its highest three bits down. `place` tells its axis, and whether an earlier
/// residual has had all `scale` bits.
template <class Coder>
std::int64_t code_residual(Coder& coder, int scale, std::size_t place, const Hint& hint, std::int64_t residual) {
    constexpr std::size_t lower_digits = 5;
    const auto magnitude = static_cast<std::uint32_t>(std::abs(residual));
    const auto row = [&](int size) { return (hint.kind * 8 + static_cast<std::size_t>(size)) * 6 + place; };
    for (; scale >= 3; scale -= 3, place = lower_digits) {
        const int rest = scale - 3;
        const std::int64_t digit = code_symbol<Table::Digit>(coder, row(4 + std::min(rest, 3)), magnitude >> rest);
        if (digit == 0) continue;
        const std::uint32_t tail = code_bits(coder, rest + 1, magnitude << 1 | (residual < 0 ? 1 : 0));
        return (digit << rest | tail >> 1) * (tail % 2 == 1 ? -1 : 1);
    }
    if (scale == 0) return 0;
    const int sign = hint.backwards ? -1 : 1;
    return sign * unfolded(code_symbol<Table::Digit>(coder, row(2 * scale - (hint.doubtful ? 1 : 2)),
                                                     folded(sign * residual)));
}

template <class Coder>
Fine code_residuals(Coder& coder, int scale, const std::array<Hint, 3>& hints, Fine residuals) {
    if (scale == 0) return {};
    std::size_t reached = 0;
    for (std::size_t i = 0; i < 3; ++i) {
        const std::int64_t residual =
            code_residual(coder, scale, i == 0 ? 0 : 2 * i - 1 + reached, hints[i], residuals[i]);
        if constexpr (Coder::reads) residuals[i] = residual;
        if (std::abs(residuals[i]) >> (scale - 1) != 0) reached = 1;
    }
    return residuals;
}

}  // namespace tumble::packed::v2
