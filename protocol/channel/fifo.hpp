#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <span>
#include <vector>

namespace tumble {

/// A queue in one block of memory. Steady traffic allocates nothing, and the memory of a burst is given back.
template <class T>
class Fifo {
public:
    [[nodiscard]] std::size_t size() const { return items_.size() - head_; }
    [[nodiscard]] bool empty() const { return size() == 0; }

    /// Oldest first. Valid until the queue is next changed.
    [[nodiscard]] std::span<T> items() { return std::span(items_).subspan(head_); }
    [[nodiscard]] std::span<const T> items() const { return std::span(items_).subspan(head_); }
    [[nodiscard]] const T& front() const { return items_[head_]; }

    void push(const T& item) { items_.push_back(item); }
    void append(std::span<const T> items) { items_.insert(items_.end(), items.begin(), items.end()); }

    void pop(std::size_t count = 1) {
        assert(count <= size());
        head_ += count;
        if (count > 0 && head_ >= size()) compact();
    }

private:
    static constexpr std::size_t kept_bytes = 8192;
    static constexpr int max_shrink_after = 64;

    void compact() {
        const bool oversized = items_.capacity() * sizeof(T) > kept_bytes && items_.size() < items_.capacity() / 8;
        oversized_rounds_ = oversized ? oversized_rounds_ + 1 : 0;
        items_.erase(items_.begin(), items_.begin() + static_cast<std::ptrdiff_t>(head_));
        head_ = 0;
        if (oversized_rounds_ < shrink_after_) return;
        items_.shrink_to_fit();
        // The first burst may be the only one. If bursts keep coming, wait longer each time before freeing the memory.
        shrink_after_ = std::min(4 * shrink_after_, max_shrink_after);
    }

    std::vector<T> items_;
    std::size_t head_ = 0;
    int oversized_rounds_ = 0;  ///< Consecutive compactions that found the block mostly empty.
    int shrink_after_ = 1;      ///< How many oversized rounds it takes to shrink the block.
};

}  // namespace tumble
