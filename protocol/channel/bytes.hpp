#pragma once

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstring>
#include <string_view>
#include <type_traits>

#include "protocol/channel/basics.hpp"

namespace tumble {

static_assert(std::endian::native == std::endian::little, "numbers are copied as they lie in memory");

inline Bytes bytes_of(std::string_view text) {
    return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}
inline std::string_view text_of(Bytes bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }

/// Writes little-endian numbers and arrays into a buffer that is known to be large enough.
class ByteWriter {
public:
    explicit ByteWriter(std::span<std::uint8_t> buffer) : buffer_(buffer) {}

    template <class... Values>
    void put(const Values&... values) {
        static_assert((std::has_unique_object_representations_v<Values> && ...));
        (append({reinterpret_cast<const std::uint8_t*>(&values), sizeof values}), ...);
    }

    void append(Bytes bytes) {
        assert(bytes.size() <= buffer_.size() - size_);
        // g++ 12 compiles std::ranges::copy from const bytes to a loop that takes one at a time.
        if (!bytes.empty()) std::memcpy(buffer_.data() + size_, bytes.data(), bytes.size());
        size_ += bytes.size();
    }

    [[nodiscard]] Bytes written() const { return buffer_.first(size_); }

private:
    std::span<std::uint8_t> buffer_;
    std::size_t size_ = 0;
};

/// Reads a peer's bytes. Past their end it gives zeros, and ok() turns false.
class ByteReader {
public:
    explicit ByteReader(Bytes bytes) : rest_(bytes) {}

    template <class T>
    T get() {
        T value{};
        if (const Bytes bytes = take(sizeof value); ok_) std::memcpy(&value, bytes.data(), sizeof value);
        return value;
    }

    template <class... Values>
    void read(Values&... values) {
        ((values = get<Values>()), ...);
    }

    Bytes take(std::size_t count) {
        ok_ = ok_ && count <= rest_.size();
        if (!ok_) return {};
        const Bytes taken = rest_.first(count);
        rest_ = rest_.subspan(count);
        return taken;
    }

    [[nodiscard]] Bytes rest() const { return rest_; }
    [[nodiscard]] bool ok() const { return ok_; }

private:
    Bytes rest_;
    bool ok_ = true;
};

}  // namespace tumble
