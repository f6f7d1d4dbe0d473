#pragma once

#include "protocol/session/messages.hpp"

namespace tumble::server {

/// What a client can understand and has asked for. describe() leaves out of a body or a joint whatever else it has.
struct Audience {
    std::uint32_t version = protocol_version;
    bool predicts = false;

    /// Whether it knows what version 2 of the protocol added, such as edits, details, water and PredictionUpdate.
    [[nodiscard]] bool speaks_v2() const { return version >= 2; }

    [[nodiscard]] BodyInfo describe(BodyInfo body) const;
    [[nodiscard]] JointInfo describe(JointInfo joint) const;
};

/// The shape without the materials of its children and triangles, which version 1 of the protocol does not have.
Shape without_materials(Shape shape);

}  // namespace tumble::server
