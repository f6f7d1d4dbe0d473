#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "server/assets/gltf/file.hpp"

namespace tumble::server::gltf {

/// In the order of glTF's codes, which start at 5120.
enum class ComponentType : std::uint8_t { Int8, Uint8, Int16, Uint16, Int32, Uint32, Float };

std::size_t size_of(ComponentType type);

/// A typed array in a buffer. Its elements are converted as they are read, so making one copies no vertices.
struct Accessor {
    using Element = std::array<double, 16>;

    std::size_t count = 0;
    std::size_t components = 1;
    ComponentType type = ComponentType::Float;
    bool normalized = false;  ///< An integer stands for a fraction of its type's largest value.
    std::string_view bytes;   ///< Empty if every element is zero.
    std::size_t stride = 0;
    std::vector<std::uint32_t> sparse_indices;  ///< In increasing order.
    std::string_view sparse_bytes;

    /// Only the first `components` numbers are set. `index` must be below `count`.
    Element operator[](std::size_t index) const;
};

/// Refuses an accessor whose elements do not have that many components, or that reaches past its data.
Accessor read_accessor(File& file, const Item& reference, std::size_t components);

}  // namespace tumble::server::gltf
