// How a Simulation finds bodies and joints, which leaves out those that are hidden from its viewer.

#include "server/sim/simulation.hpp"

namespace tumble::server {

CommandResult Simulation::apply(const Command& command, const Viewer& viewer) {
    const SeenBy seen(*this, viewer);
    return apply(command, viewer.player);
}

bool Simulation::hides(BodyId body) const {
    const BodyInfo* known = viewer_ != nullptr ? roster_.find(body) : nullptr;
    return known != nullptr && !viewer_->sees(*known);
}

const BodyInfo* Simulation::find(const BodyRef& body) const {
    const BodyInfo* found = std::visit([&](const auto& key) { return roster_.find(key); }, body);
    return found == nullptr || hides(found->id) ? nullptr : found;
}

const JointInfo* Simulation::find_joint(const JointRef& joint) const {
    const JointInfo* found = std::visit([&](const auto& key) { return joints_.find(key); }, joint);
    return found == nullptr || hides(found->a) || hides(found->b) ? nullptr : found;
}

tl::expected<const BodyInfo*, Fault> Simulation::look_up(const BodyRef& body) const {
    if (const BodyInfo* found = find(body)) return found;
    return tl::unexpected(Roster<BodyInfo>::not_found(body));
}

tl::expected<const JointInfo*, Fault> Simulation::look_up_joint(const JointRef& joint) const {
    if (const JointInfo* found = find_joint(joint)) return found;
    return tl::unexpected(Roster<JointInfo>::not_found(joint));
}

}  // namespace tumble::server
