#pragma once

#include "protocol/session/messages.hpp"

namespace tumble::server {

/// What a client can understand and has asked for. It cuts descriptions down to that.
struct Audience {
    std::uint32_t version = protocol_version;
    bool predicts = false;

    [[nodiscard]] bool knows_edits() const { return version >= edits_version; }

    [[nodiscard]] BodyInfo describe(BodyInfo body) const;
    [[nodiscard]] JointInfo describe(JointInfo joint) const;
};

/// The shape without the materials of its children and triangles, which version 1 of the protocol does not have.
Shape without_materials(Shape shape);

}  // namespace tumble::server
