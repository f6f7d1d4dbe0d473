#include "server/replication/restrictions.hpp"

namespace tumble::server {

void Restrictions::begin(Tick tick) {
    tick_ = tick;
    changed_ = false;
    // The last of a body's contacts end in the step after the one that removed it.
    for (; !gone_.empty() && gone_.front().first + 1 < tick; gone_.pop_front()) bodies_.erase(gone_.front().second);
}

void Restrictions::describe(const BodyInfo& body) {
    const Visibility* visibility = visibility_of(body);
    if (visibility == nullptr) {
        changed_ |= !empty() && bodies_.erase(body.id) > 0;
    } else {
        bodies_[body.id] = {body.owner, *visibility};
        changed_ = true;
    }
}

void Restrictions::remove(BodyId body) {
    const auto found = bodies_.find(body);
    if (found == bodies_.end()) return;
    found->second.gone = true;
    gone_.emplace_back(tick_, body);
}

}  // namespace tumble::server
