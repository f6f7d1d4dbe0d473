#pragma once

#include <cstddef>
#include <memory>

#include "protocol/message/body.hpp"

namespace tumble::server {
class Simulation;
}

namespace tumble::server::gltf {

/// Refuses a body that a simulation would refuse, while the error can still name its node. It spawns the body in a
/// scratch simulation, with cheap shapes in place of its meshes and hulls.
class BodyCheck {
public:
    BodyCheck();
    ~BodyCheck();
    BodyCheck(const BodyCheck&) = delete;
    BodyCheck& operator=(const BodyCheck&) = delete;

    /// `imported` says that the importer made the shape, so that its lists are known to be valid.
    void require_valid(BodyDef def, bool imported);

private:
    std::unique_ptr<Simulation> scratch_;
    std::size_t checked_ = 0;
};

}  // namespace tumble::server::gltf
