#pragma once

#include <array>
#include <cassert>
#include <cstddef>
#include <memory>
#include <type_traits>

namespace tumble::physics {

/// A vector with inline storage. Its unused capacity costs nothing to construct or copy.
template <class T, std::size_t Capacity>
class FixedVector {
    static_assert(std::is_trivially_destructible_v<T>);

public:
    FixedVector() {}  // NOLINT(modernize-use-equals-default): leaves the storage untouched
    FixedVector(const FixedVector& other) { *this = other; }
    FixedVector& operator=(const FixedVector& other) {
        if (this == &other) return *this;
        size_ = 0;
        for (const T& item : other) push_back(item);
        return *this;
    }

    void push_back(const T& item) {
        assert(!full());
        std::construct_at(data() + size_++, item);
    }
    T pop_back() { return data()[--size_]; }
    void clear() { size_ = 0; }

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    [[nodiscard]] bool full() const { return size_ == Capacity; }
    T* data() { return reinterpret_cast<T*>(storage_.data()); }
    [[nodiscard]] const T* data() const { return reinterpret_cast<const T*>(storage_.data()); }
    T* begin() { return data(); }
    T* end() { return data() + size_; }
    [[nodiscard]] const T* begin() const { return data(); }
    [[nodiscard]] const T* end() const { return data() + size_; }
    T& operator[](std::size_t index) { return data()[index]; }
    const T& operator[](std::size_t index) const { return data()[index]; }
    [[nodiscard]] const T& back() const { return data()[size_ - 1]; }

private:
    std::size_t size_ = 0;
    alignas(T)
        std::array<std::byte, sizeof(T) * Capacity> storage_;  // NOLINT(bugprone-sizeof-expression): T may be a pointer
};

}  // namespace tumble::physics
