#pragma once

#include <cstddef>
#include <unordered_map>

#include "protocol/message/body.hpp"
#include "server/physics/shape_def.hpp"

namespace tumble {

/// Prepares each distinct shape once, and keeps it while a body uses it.
class ShapeCache {
public:
    struct Hash {
        std::size_t operator()(const Shape& shape) const;
    };

    struct Shared {
        Shape shape;  ///< With its scale applied. Its copies share their lists.
        physics::ShapeRef prepared;
    };

    /// Prepares a shape for a query, without caching it.
    [[nodiscard]] physics::Result<physics::ShapeRef> prepare(const Shape& shape) const;

    /// Each success needs one `release` of the shape that it returns. `ready` is the shape already prepared, if the
    /// caller has it.
    physics::Result<Shared> acquire(const Shape& given, physics::ShapeRef ready = nullptr);
    void release(const Shape& shape);

    [[nodiscard]] std::size_t size() const { return entries_.size(); }

private:
    struct Entry {
        physics::ShapeRef prepared;
        std::size_t users = 0;
    };

    std::unordered_map<Shape, Entry, Hash> entries_;
};

}  // namespace tumble
