#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <vector>

#include "protocol/channel/basics.hpp"

namespace tumble::packed {

/// Appends fields of up to 56 bits, the lowest bit first.
class BitWriter {
public:
    explicit BitWriter(std::vector<std::uint8_t>& out) : out_(out) {}

    /// Writes the low `count` bits of `value`.
    void put(std::uint64_t value, int count) {
        if (held_ + count >= 64) drain();
        word_ |= (value & ((std::uint64_t{1} << count) - 1)) << held_;
        held_ += count;
    }

    void put_flag(bool flag) { put(flag ? 1 : 0, 1); }

    void put_unary(int zeros) { put(std::uint64_t{1} << zeros, zeros + 1); }

    /// An exponential Golomb code, which is shortest for values under 2^order.
    void put_number(std::uint32_t value, int order) {
        const std::uint64_t shifted = value + (std::uint64_t{1} << order);
        const int width = static_cast<int>(std::bit_width(shifted)) - 1;
        put_unary(width - order);
        put(shifted, width);
    }

    /// Pads to a whole byte, and appends all pending bits to the output.
    void finish() {
        held_ = (held_ + 7) / 8 * 8;
        drain();
    }

private:
    void drain() {
        const auto bytes = std::bit_cast<std::array<std::uint8_t, 8>>(word_);
        out_.insert(out_.end(), bytes.begin(), bytes.begin() + held_ / 8);
        word_ = held_ == 64 ? 0 : word_ >> held_ / 8 * 8;
        held_ %= 8;
    }

    std::vector<std::uint8_t>& out_;
    std::uint64_t word_ = 0;
    int held_ = 0;
};

/// Reads a peer's bits. Past their end it gives zeros, and ok() turns false.
class BitReader {
public:
    explicit BitReader(Bytes bytes) : bytes_(bytes) {}

    std::uint32_t get(int count) {
        const std::uint64_t word = peek();
        position_ += static_cast<std::size_t>(count);
        return static_cast<std::uint32_t>(word & ((std::uint64_t{1} << count) - 1));
    }

    bool get_flag() { return get(1) != 0; }

    /// Counts zeros up to a one, which it takes too. More than 32 are refused.
    int get_unary() {
        const int zeros = std::countr_zero(peek());
        if (zeros > 32) return static_cast<int>(refuse());
        position_ += static_cast<std::size_t>(zeros) + 1;
        return zeros;
    }

    std::uint32_t get_number(int order) {
        const int width = order + get_unary();
        if (width > 32) return refuse();
        return static_cast<std::uint32_t>((std::uint64_t{1} << width) + get(width) - (std::uint64_t{1} << order));
    }

    /// Marks the stream as bad, and returns 0.
    std::uint32_t refuse() {
        position_ = std::max(position_, bytes_.size() * 8 + 1);
        return 0;
    }

    void skip_padding() { position_ = (position_ + 7) / 8 * 8; }
    [[nodiscard]] bool at_end() const { return position_ >= bytes_.size() * 8; }
    [[nodiscard]] bool ok() const { return position_ <= bytes_.size() * 8; }

private:
    /// At least the next 57 bits.
    [[nodiscard]] std::uint64_t peek() const {
        const std::size_t at = position_ / 8;
        std::uint64_t word = 0;
        if (at + sizeof word <= bytes_.size()) {
            std::memcpy(&word, &bytes_[at], sizeof word);
        } else if (at < bytes_.size()) {
            std::memcpy(&word, &bytes_[at], bytes_.size() - at);
        }
        return word >> position_ % 8;
    }

    Bytes bytes_;
    std::size_t position_ = 0;
};

}  // namespace tumble::packed
