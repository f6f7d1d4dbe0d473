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
        Shape shape;  ///< The first of its equals, whose lists the others can share.
        physics::ShapeRef prepared;
    };

    /// For use in passing: nothing is kept.
    [[nodiscard]] physics::Result<physics::ShapeRef> prepare(const Shape& shape) const;

    /// Each success needs one `release`.
    physics::Result<Shared> acquire(const Shape& shape);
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
