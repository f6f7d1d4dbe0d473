#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace tumble::physics {

using Index = std::uint32_t;
constexpr Index no_index = 0xFFFF'FFFF;

/// Starts loading something that will be needed shortly.
template <class T>
void prefetch(const T& item) {
    constexpr std::size_t cache_line = 64;
    const char* const bytes = reinterpret_cast<const char*>(&item);
    for (std::size_t offset = 0; offset < sizeof(T); offset += cache_line) __builtin_prefetch(bytes + offset);
    __builtin_prefetch(bytes + sizeof(T) - 1);
}

/// Reserves half as much again as `size`. For a list that is refilled in each step, which would otherwise be
/// reallocated whenever it grew by one item.
template <class T>
void reserve_with_slack(std::vector<T>& list, std::size_t size) {
    if (list.capacity() < size) list.reserve(size + size / 2);
}

/// If `list` cannot hold the items of `other`, clears it and gives it the capacity of `other`. Repeated copies of a
/// growing list then seldom reallocate.
template <class T>
void reserve_like(std::vector<T>& list, const std::vector<T>& other) {
    if (list.capacity() >= other.size()) return;
    list.clear();
    list.reserve(other.capacity());
}

/// Appends default items to `list`, up to the size of `other` and at most `bytes`. Subtracts the bytes added from
/// `bytes`.
template <class T>
void grow_toward(std::vector<T>& list, const std::vector<T>& other, std::size_t& bytes) {
    if (list.size() >= other.size()) return;
    reserve_like(list, other);
    const std::size_t added = std::min(other.size() - list.size(), bytes / sizeof(T));
    list.resize(list.size() + added);
    bytes -= added * sizeof(T);
}

/// An array whose items keep their index for life. Freed indices are given out again, the last freed first.
template <class T>
class Pool {
public:
    Pool() = default;
    Pool(const Pool&) = default;
    Pool(Pool&&) noexcept = default;
    Pool& operator=(Pool&&) noexcept = default;

    Pool& operator=(const Pool& other) {
        reserve_like(items_, other.items_);
        items_ = other.items_;
        free_ = other.free_;
        return *this;
    }

    /// Pre-allocates memory for a copy of `other`. Afterward the pool may only be assigned to.
    void grow_toward(const Pool& other, std::size_t& bytes) { physics::grow_toward(items_, other.items_, bytes); }

    Index add(const T& item) {
        if (free_.empty()) {
            items_.push_back(item);
            return static_cast<Index>(items_.size() - 1);
        }
        const Index index = free_.back();
        free_.pop_back();
        items_[index] = item;
        return index;
    }
    void remove(Index index) { free_.push_back(index); }

    T& operator[](Index index) { return items_[index]; }
    const T& operator[](Index index) const { return items_[index]; }
    /// The item at `index`, or the first item for `no_index`, so that prefetching needs no branch. The pool must have a
    /// first item.
    [[nodiscard]] const T& or_first(Index index) const { return items_[index + (index == no_index ? 1U : 0U)]; }
    [[nodiscard]] std::size_t size() const { return items_.size() - free_.size(); }
    /// One more than the highest index ever given out.
    [[nodiscard]] Index extent() const { return static_cast<Index>(items_.size()); }

private:
    std::vector<T> items_;
    std::vector<Index> free_;
};

}  // namespace tumble::physics
