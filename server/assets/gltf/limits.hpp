#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "server/assets/gltf/refusal.hpp"

namespace tumble::server::gltf {

inline constexpr std::size_t max_file_bytes = std::size_t{1} << 30;    ///< Of the file itself, and of each buffer.
inline constexpr std::size_t max_buffer_bytes = std::size_t{1} << 31;  ///< All buffers, and all decompressed data.
inline constexpr std::size_t max_nodes = 1'000'000;  ///< Also the limit on placed meshes, which counts instances.
inline constexpr std::size_t max_level_triangles = std::size_t{1} << 24;  ///< A shared shape counts once.
/// Indices, vertices, morph offsets, skin weights and so on, each time that one is read. It bounds the time that a
/// small file can ask for by referring to the same data again and again.
inline constexpr std::size_t max_elements_read = std::size_t{1} << 28;

/// Counts toward a limit. It is charged before the memory or the time is used.
class Budget {
public:
    Budget(std::size_t limit, std::string_view unit) : limit_(limit), unit_(unit) {}

    void spend(std::size_t amount) {
        if (amount > limit_ - spent_)
            refuse("passes the limit of " + std::to_string(limit_) + ' ' + std::string(unit_));
        spent_ += amount;
    }

private:
    std::size_t limit_;
    std::string_view unit_;
    std::size_t spent_ = 0;
};

}  // namespace tumble::server::gltf
