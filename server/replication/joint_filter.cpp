#include "server/replication/joint_filter.hpp"

namespace tumble::server {

void JointFilter::add_all(Changes& changes) {
    for (const auto& [id, joint] : frame_.joints().all()) {
        hides(joint) ? void(withheld_.insert(id)) : changes.joints_added.push_back(audience_.describe(joint));
    }
}

void JointFilter::follow(Changes& changes, bool new_viewer) {
    const StepReport& step = frame_.step();
    for (const JointInfo& joint : step.joints_added) {
        if (hides(joint)) withheld_.insert(joint.id);
    }
    for (const JointInfo& joint : frame_.joints_added()) {
        if (hides(joint)) continue;
        withheld_.erase(joint.id);
        changes.joints_added.push_back(audience_.describe(joint));
    }
    for (const JointId joint : step.joints_removed) {
        if (withheld_.erase(joint) == 0) changes.joints_removed.push_back(joint);
    }
    if (!new_viewer && !frame_.restrictions().changed()) return;
    for (const auto& [id, joint] : frame_.joints().all()) {
        if (hides(joint)) {
            if (withheld_.insert(id).second) changes.joints_removed.push_back(id);
        } else if (withheld_.erase(id) > 0) {
            changes.joints_added.push_back(audience_.describe(joint));
        }
    }
}

}  // namespace tumble::server
