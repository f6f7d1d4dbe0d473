#pragma once

#include <set>

#include "server/replication/audience.hpp"
#include "server/replication/interest_set.hpp"

namespace tumble::server {

/// Tells one client of every joint but those of bodies that are hidden from it.
class JointFilter {
public:
    JointFilter(const Frame& frame, const InterestSet& interest, const Audience& audience)
        : frame_(frame), interest_(interest), audience_(audience) {}

    void add_all(Changes& changes);
    /// Adds what the last step did. `new_viewer` says that the client's team has changed.
    void follow(Changes& changes, bool new_viewer);

private:
    [[nodiscard]] bool hides(const JointInfo& joint) const {
        return interest_.hides(joint.a) || interest_.hides(joint.b);
    }

    const Frame& frame_;
    const InterestSet& interest_;
    const Audience& audience_;
    std::set<JointId> withheld_;
};

}  // namespace tumble::server
