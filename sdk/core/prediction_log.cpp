#include "sdk/core/prediction_log.hpp"

#include <algorithm>

namespace tumble {

void PredictionLog::take(PredictionUpdate& update, const std::map<JointId, JointInfo>& living) {
    if (!asked) return;
    if (update.input_settings) terms = std::make_shared<const InputSettings>(std::move(*update.input_settings));
    if (update.fields_changed) fields = std::make_shared<const std::vector<AddField>>(std::move(update.fields));
    if (update.fields_changed || !update.joints.empty()) ++revision;
    // A joint that was hidden for a moment is not sent again, so those that have gone are dropped only now and then.
    if (constexpr std::size_t spare = 256; joints.size() > living.size() + spare)
        std::erase_if(joints, [&](const auto& entry) { return !living.contains(entry.first); });
    for (StoredJoint& joint : update.joints) {
        const JointId id = joint.info.id;
        joints[id] = std::make_shared<const StoredJoint>(std::move(joint));
    }
    for (TimedCommand& command : update.planned) {
        const auto place = std::ranges::upper_bound(planned, command.tick, {}, &TimedCommand::tick);
        planned.insert(place, std::move(command));
    }
}

void PredictionLog::take(const Changes& changes) {
    if (!asked) return;
    if (!changes.joints_added.empty() || !changes.joints_removed.empty()) ++revision;
    events.insert(events.end(), changes.events.begin(), changes.events.end());
    events.insert(events.end(), changes.control_events.begin(), changes.control_events.end());
    event_count += changes.events.size() + changes.control_events.size();
}

void PredictionLog::forget_old(Tick now, double tick_rate) {
    const auto is_old = [&](Tick tick) {
        return now > tick && static_cast<double>(now - tick) > kept_seconds * tick_rate;
    };
    while (!events.empty() && is_old(tick_of(events.front()))) events.pop_front();
    while (!planned.empty() && is_old(planned.front().tick)) planned.pop_front();
}

}  // namespace tumble
