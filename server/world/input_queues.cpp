#include "server/world/input_queues.hpp"

namespace tumble::server {

Result<void> InputQueues::add(PlayerId player, Rank rank, const Inputs& inputs, Tick next, double rewind_window) {
    Queue& queue = queues_.try_emplace(player, Queue{InputBuffer(rate_)}).first->second;
    return queue.buffer.add(inputs.frames, next, rewind_window).map([&] {
        queue.rank = rank;
        queue.chosen = inputs.body;
    });
}

void InputQueues::take(Tick tick, std::vector<TickInput>& due) {
    due.clear();
    for (auto& [player, queue] : queues_) {
        if (const std::optional<InputBuffer::Due> frame = queue.buffer.take(tick)) {
            due.push_back({{player, queue.chosen, frame->input, frame->moment}, queue.rank});
        }
    }
}

bool InputQueues::describe(PlayerId player, InputReport& report) const {
    const auto found = queues_.find(player);
    if (found == queues_.end() || !found->second.buffer.live()) return false;
    found->second.buffer.describe(report);
    return true;
}

}  // namespace tumble::server
