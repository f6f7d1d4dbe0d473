#pragma once

#include <cmath>
#include <cstring>
#include <span>
#include <vector>

#include "server/physics/support/numbers.hpp"
#include "server/physics/support/pool.hpp"

// The engine's numbers as bytes, which only the same `engine_version` can read.
namespace tumble::physics {

/// Passes each number of each value to the stream, which writes it or fills it in. Sharing this code keeps reading and
/// writing consistent.
template <class Stream, class... Values>
void pass(Stream& stream, Values&... values) {
    for_each_number([&](auto& number) { stream.number(number); }, values...);
}

struct NumberWriter {
    std::vector<std::uint8_t> bytes;

    template <class T>
    void number(T value) {
        bytes.resize(bytes.size() + sizeof value);
        std::memcpy(&bytes[bytes.size() - sizeof value], &value, sizeof value);
    }

    void list(const std::vector<Index>& items) {
        number(static_cast<Index>(items.size()));
        pass(*this, items);
    }
};

/// Gives zeros once the bytes have run out.
struct NumberReader {
    std::span<const std::uint8_t> bytes;
    bool sound = true;

    bool require(bool holds) { return sound = sound && holds; }

    void number(bool& value) { value = take<std::uint8_t>() != 0; }

    template <class T>
    void number(T& value) {
        value = take<T>();
        if constexpr (std::is_floating_point_v<T>) require(std::isfinite(value));
    }

    template <class T>
    T take() {
        T value{};
        if (!require(bytes.size() >= sizeof value)) return value;
        std::memcpy(&value, bytes.data(), sizeof value);
        bytes = bytes.subspan(sizeof value);
        return value;
    }

    /// Reads a count, and calls `read_item` that often, or until something is wrong.
    void list(const auto& read_item) {
        for (auto left = take<Index>(); left > 0 && sound; --left) read_item();
    }
};

}  // namespace tumble::physics
