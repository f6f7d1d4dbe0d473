#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "protocol/channel/prefetch.hpp"

namespace tumble::server {

/// A set of small numbers, as one bit each.
class IndexSet {
public:
    [[nodiscard, gnu::always_inline]] bool contains(std::uint32_t index) const {
        return (words_[std::min<std::size_t>(index / word_bits, words_.size() - 1)] & bit_of(index)) != 0;
    }

    /// Returns whether it was new.
    bool insert(std::uint32_t index) {
        if (contains(index)) return false;
        if (index / word_bits + 1 >= words_.size()) words_.resize(index / word_bits + 2);
        words_[index / word_bits] |= bit_of(index);
        return true;
    }

    /// Returns whether it was there.
    bool erase(std::uint32_t index) {
        if (!contains(index)) return false;
        words_[index / word_bits] &= ~bit_of(index);
        return true;
    }

    /// In rising order. `visit` may erase the index that it is given.
    template <class Visit>
    void for_each(Visit&& visit) const {
        for (std::uint32_t word = 0; word < words_.size(); ++word) {
            for (std::uint64_t bits = words_[word]; bits != 0; bits &= bits - 1) {
                visit(word * word_bits + static_cast<std::uint32_t>(std::countr_zero(bits)));
            }
        }
    }

    /// A large set is read only here and there, so only its start is fetched.
    void prefetch_buffers() const {
        prefetch(words_.data(), std::min<std::size_t>(words_.size(), 32) * sizeof(words_[0]));
    }

private:
    static constexpr std::uint32_t word_bits = 64;
    static constexpr std::uint64_t bit_of(std::uint32_t index) { return std::uint64_t{1} << index % word_bits; }

    std::vector<std::uint64_t> words_{0};  ///< The last is always 0, which spares contains() a branch.
};

/// Gives out small numbers. One that is given back is not given out again until recycle(), so that every client can
/// first hear that it is free.
class IndexPool {
public:
    std::uint32_t take() {
        if (free_.empty()) return count_++;
        const std::uint32_t index = free_.back();
        free_.pop_back();
        return index;
    }

    void give_back(std::uint32_t index) { retired_.push_back(index); }
    [[nodiscard]] const std::vector<std::uint32_t>& retired() const { return retired_; }

    void recycle() {
        free_.insert(free_.end(), retired_.begin(), retired_.end());
        retired_.clear();
    }

private:
    std::uint32_t count_ = 0;
    std::vector<std::uint32_t> free_;
    std::vector<std::uint32_t> retired_;
};

}  // namespace tumble::server
