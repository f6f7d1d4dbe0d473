#include "tumble/replication/frame.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

namespace tumble::server {

void StepCopy::assign(const Room& room, const StepReport& report) {
    changes.tick = room.tick();
    changes.spawned.assign(report.spawned.begin(), report.spawned.end());
    changes.events.assign(report.events.begin(), report.events.end());
    changes.despawned.assign(report.despawned.begin(), report.despawned.end());
    changes.released.assign(report.released.begin(), report.released.end());
    changes.joints_added.assign(report.joints_added.begin(), report.joints_added.end());
    changes.joints_removed.assign(report.joints_removed.begin(), report.joints_removed.end());

    changes.states.clear();
    if (!report.spawned.empty()) {
        const std::unordered_set<BodyId> gone(report.despawned.begin(), report.despawned.end());
        for (const BodyInfo& body : report.spawned) {
            changes.states.push_back(to_plain(body.id, gone.contains(body.id) ? BodyState{} : room.state(body.id)));
        }
    }
    moved.clear();
    for (const BodyId body : report.changed) moved.push_back(to_plain(body, room.state(body)));
}

Frame::Frame(const Room& room) : tick_(room.tick()) {
    for (const BodyId body : room.bodies()) add(room.info(body), to_plain(body, room.state(body)));
    for (const JointId joint : room.joints()) joints_.add(room.info(joint));
}

void Frame::apply(const StepCopy& step) {
    const Changes& changes = step.changes;
    tick_ = changes.tick;
    for (std::size_t i = 0; i < changes.spawned.size(); ++i) add(changes.spawned[i], changes.states[i]);
    for (const BodyId body : changes.despawned) remove(body);
    for (const BodyId body : changes.released) {
        if (BodyInfo& info = descriptions_[slot_of(body)].info; info.id == body) info.owner = PlayerId::Server;
    }
    for (const JointInfo& joint : changes.joints_added) joints_.add(joint);
    joints_.retire(changes.joints_removed, changes.released);
    for (const PlainState& state : step.moved) set(state);
}

Changes Frame::everything() const {
    std::vector<std::uint32_t> slots;
    for (const Entry& entry : entries_) {
        if (entry.state.id != BodyId::None) slots.push_back(slot_of(entry.state.id));
    }
    std::ranges::sort(slots, {}, [&](std::uint32_t slot) { return descriptions_[slot].order; });
    Changes changes{.tick = tick_};
    for (const std::uint32_t slot : slots) {
        changes.spawned.push_back(descriptions_[slot].info);
        changes.states.push_back(entries_[slot].state);
    }
    for (const auto& [id, joint] : joints_.all()) changes.joints_added.push_back(joint);
    return changes;
}

void Frame::add(const BodyInfo& info, const PlainState& state) {
    const std::uint32_t slot = slot_of(info.id);
    if (slot >= entries_.size()) {
        entries_.resize(slot + 1);
        descriptions_.resize(slot + 1);
    }
    // The slot's last body may have been despawned in this same step.
    if (entries_[slot].state.id == BodyId::None) ++body_count_;
    descriptions_[slot] = {info, added_++};
    set(state);
}

void Frame::remove(BodyId body) {
    Entry& entry = entries_[slot_of(body)];
    if (entry.state.id != body) return;
    checksum_ -= std::exchange(entry, {.changed = tick_}).checksum;
    descriptions_[slot_of(body)] = {};
    --body_count_;
}

void Frame::set(const PlainState& state) {
    Entry& entry = entries_[slot_of(state.id)];
    checksum_ -= std::exchange(entry, {state, tick_, checksum_of(state)}).checksum;
    checksum_ += entry.checksum;
}

}  // namespace tumble::server
