#pragma once

#include <unordered_map>
#include <vector>

#include "server/replication/audience.hpp"
#include "server/replication/index_set.hpp"
#include "server/sim/shape_cache.hpp"

namespace tumble::server {

/// The distinct shapes of a world's bodies, each numbered and encoded once.
class ShapeTable {
public:
    struct Entry {
        Shape shape;
        std::vector<std::uint8_t> bytes;  ///< A ShapeFile.
        float bounding_radius = 0;        ///< From the body's origin to its furthest point, or more.
        std::size_t users = 0;
        std::vector<std::uint8_t> bytes_without_materials;  ///< Empty unless the shape has any.

        [[nodiscard]] const std::vector<std::uint8_t>& bytes_for(const Audience& audience) const {
            return audience.speaks_v2() || bytes_without_materials.empty() ? bytes : bytes_without_materials;
        }
    };

    /// Starts a step.
    void begin();

    /// Each needs one release().
    ShapeId acquire(const Shape& shape);
    void release(ShapeId id);

    [[nodiscard]] const Entry& operator[](ShapeId id) const { return entries_[id]; }

    /// The shapes that lost their last user in this step. Their entries last until the next step.
    [[nodiscard]] const std::vector<ShapeId>& retired() const { return indices_.retired(); }

private:
    std::vector<Entry> entries_;
    IndexPool indices_;
    std::unordered_map<Shape, ShapeId, ShapeCache::Hash> ids_;
};

}  // namespace tumble::server
