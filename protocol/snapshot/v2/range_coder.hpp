#pragma once

#include <bit>

#include "protocol/channel/basics.hpp"
#include "protocol/snapshot/v2/model.hpp"

// A range coder. Its two ends have the same functions, which take the value to write and return the value that was
// read, so one template describes a format for both.
namespace tumble::packed::v2 {

/// The range stays between 2^24 and 2^48. It starts short of that, so that a first byte from 0xFC up is free for other
/// use.
inline constexpr std::uint64_t first_range = std::uint64_t{0xFC} << 40;
inline constexpr std::uint64_t least_range = 1 << 24;

/// How many of the last six bytes it takes to end within the range, whatever bytes follow.
constexpr int closing_bytes(std::uint64_t range) { return 6 - (static_cast<int>(std::bit_width(range)) - 2) / 8; }

class RangeWriter {
public:
    static constexpr bool reads = false;

    explicit RangeWriter(std::vector<std::uint8_t>& out, const Model& model = Model::standard())
        : out_(out), model_(model) {}

    [[nodiscard]] const Model& model() const { return model_; }

    std::uint32_t symbol(std::size_t row, std::uint32_t value) {
        const Model::Row& parts = model_[row];
        narrow(Model::probability_bits, parts[value], parts[value + 1] - parts[value]);
        return value;
    }

    /// Up to 16 bits, which are all as likely.
    std::uint32_t bits(int count, std::uint32_t value) {
        value &= (1U << count) - 1;
        narrow(count, value, 1);
        return value;
    }

    void finish() {
        const int count = closing_bytes(range_);
        low_ += (std::uint64_t{1} << (48 - 8 * count)) - 1;
        emit(count);
    }

private:
    [[gnu::always_inline]] void narrow(int total_bits, std::uint64_t start, std::uint64_t size) {
        range_ >>= total_bits;
        low_ += range_ * start;
        range_ *= size;
        if (range_ >= least_range) return;
        emit(3);
        range_ <<= 24;
    }

    [[gnu::noinline]] void emit(int count) {
        if (low_ >> 48 != 0) {
            for (auto byte = out_.rbegin(); ++*byte == 0;) ++byte;
        }
        for (int i = 0; i < count; ++i) out_.push_back(static_cast<std::uint8_t>(low_ >> (40 - 8 * i)));
        low_ = (low_ & (least_range - 1)) << 24;
    }

    std::vector<std::uint8_t>& out_;
    const Model& model_;
    std::uint64_t low_ = 0;
    std::uint64_t range_ = first_range;
};

/// Reads a peer's bytes. Whatever they are, it gives symbols that exist, and finish() tells whether all was well.
class RangeReader {
public:
    static constexpr bool reads = true;

    explicit RangeReader(Bytes bytes) : bytes_(bytes) {
        take(6);
        if (code_ >= range_) refuse();
    }

    std::uint32_t symbol(std::size_t row, std::uint32_t /*unused*/) {
        const Model::Row& parts = model_[row];
        const std::uint32_t place = locate(Model::probability_bits);
        std::uint32_t value = 0;
        while (parts[value + 1] <= place) ++value;
        narrow(parts[value], parts[value + 1] - parts[value]);
        return value;
    }

    std::uint32_t bits(int count, std::uint32_t /*unused*/) {
        const std::uint32_t value = locate(count);
        narrow(value, 1);
        return value;
    }

    /// Marks the bytes as bad, and returns 0.
    std::uint32_t refuse() {
        refused_ = true;
        code_ = 0;
        return 0;
    }

    /// Moves `rest` past the bytes that were used. Returns false if they were bad or too few.
    [[nodiscard]] bool finish(Bytes& rest) const {
        const std::size_t used = taken_ - 6 + closing_bytes(range_);
        if (refused_ || used > bytes_.size()) return false;
        rest = bytes_.subspan(used);
        return true;
    }

private:
    std::uint32_t locate(int total_bits) {
        range_ >>= total_bits;
        const std::uint64_t place = code_ / range_;
        return place >> total_bits == 0 ? static_cast<std::uint32_t>(place) : refuse();
    }

    void narrow(std::uint64_t start, std::uint64_t size) {
        code_ -= range_ * start;
        range_ *= size;
        if (range_ >= least_range) return;
        take(3);
        range_ <<= 24;
    }

    void take(int count) {
        for (int i = 0; i < count; ++i, ++taken_) code_ = code_ << 8 | (taken_ < bytes_.size() ? bytes_[taken_] : 0);
    }

    Bytes bytes_;
    const Model& model_ = Model::standard();
    std::size_t taken_ = 0;
    std::uint64_t code_ = 0;
    std::uint64_t range_ = first_range;
    bool refused_ = false;
};

}  // namespace tumble::packed::v2
