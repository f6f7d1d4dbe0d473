#pragma once

#include <array>
#include <cstddef>
#include <vector>

namespace tumble::physics {

/// Scratch memory that is aligned for SIMD vectors of any width.
class AlignedBytes {
public:
    /// Returns a block of at least `bytes`. Earlier contents may be lost.
    std::byte* at_least(std::size_t bytes) {
        const std::size_t count = bytes / sizeof(CacheLine) + 1;
        if (lines_.size() < count) {
            lines_ = std::vector<CacheLine>();  // Free the old block first, so that both never exist at once.
            lines_.resize(count + count / 8);
        }
        return reinterpret_cast<std::byte*>(lines_.data());
    }

private:
    struct alignas(64) CacheLine {
        std::array<std::byte, 64> bytes;
    };

    std::vector<CacheLine> lines_;
};

}  // namespace tumble::physics
