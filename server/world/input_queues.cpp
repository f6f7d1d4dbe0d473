#include "server/world/input_queues.hpp"

namespace tumble::server {

Result<void> InputQueues::add(const Sender& sender, const Inputs& inputs, Tick next) {
    Place& place = places_.try_emplace(sender.player, Place{InputBuffer(rate_)}).first->second;
    return place.buffer.add(inputs.frames, next, sender.reach).map([&] {
        place.sender = sender;
        place.chosen = inputs.body;
    });
}

void InputQueues::deal(Tick tick, std::vector<Driver>& drivers) {
    drivers.clear();
    for (auto& [player, place] : places_) {
        // What is known of a body holds only from one tick to the next.
        const std::optional<BodyId> character = std::exchange(place.character, {});
        place.report.states.clear();
        if (const std::optional<InputBuffer::Due> due = place.buffer.take(tick)) {
            drivers.push_back({{player, place.chosen, due->input, due->moment}, place.sender.rank, character});
        }
    }
}

void InputQueues::collect(std::span<const Driver> drivers) {
    for (const Driver& driver : drivers) {
        const auto found = places_.find(driver.given.player);
        if (found == places_.end()) continue;
        Place& place = found->second;
        place.character = driver.character;
        place.report.body = driver.state ? driver.state->id : BodyId::None;
        place.report.refusal = driver.refusal;
        if (place.sender.predicts && driver.state) place.report.states = {*driver.state};
    }
}

const InputReport* InputQueues::report(PlayerId player) {
    const auto found = places_.find(player);
    if (found == places_.end() || !found->second.buffer.live()) return nullptr;
    found->second.buffer.describe(found->second.report);
    return &found->second.report;
}

}  // namespace tumble::server
