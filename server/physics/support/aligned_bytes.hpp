#pragma once

#include <array>
#include <cstddef>
#include <vector>

namespace tumble::physics {

/// Working memory that suits vectors of any width.
class AlignedBytes {
public:
    /// What it held before is lost.
    std::byte* at_least(std::size_t bytes) {
        const std::size_t count = bytes / sizeof(Line) + 1;
        if (lines_.size() < count) {
            lines_ = std::vector<Line>();  // First, so that the old and the new block are never both held.
            lines_.resize(count + count / 8);
        }
        return reinterpret_cast<std::byte*>(lines_.data());
    }

private:
    struct alignas(64) Line {
        std::array<std::byte, 64> bytes;
    };

    std::vector<Line> lines_;
};

}  // namespace tumble::physics
