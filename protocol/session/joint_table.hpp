#pragma once

#include <map>
#include <span>
#include <unordered_set>

#include "protocol/message/joint.hpp"

namespace tumble {

/// A world's joints, kept current from Changes in the same way at both ends.
class JointTable {
public:
    [[nodiscard]] const std::map<JointId, JointInfo>& all() const { return joints_; }

    /// Null if there is no such joint.
    [[nodiscard]] const JointInfo* find(JointId id) const {
        const auto found = joints_.find(id);
        return found == joints_.end() ? nullptr : &found->second;
    }

    void add(const JointInfo& joint) { joints_[joint.id] = joint; }

    /// Erases the `removed` joints, and makes the server the owner of each joint whose body `a` is among `released`.
    void retire(std::span<const JointId> removed, std::span<const BodyId> released) {
        for (const JointId id : removed) joints_.erase(id);
        if (released.empty()) return;
        const std::unordered_set<BodyId> bodies(released.begin(), released.end());
        for (auto& [id, joint] : joints_) {
            if (bodies.contains(joint.a)) joint.owner = PlayerId::Server;
        }
    }

private:
    std::map<JointId, JointInfo> joints_;
};

}  // namespace tumble
