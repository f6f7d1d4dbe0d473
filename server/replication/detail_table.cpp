#include "server/replication/detail_table.hpp"

namespace tumble::server {

std::uint32_t DetailTable::most_bytes_of(const BodyInfo& body) {
    if (body.character) return packed::max_skip_bytes + packed::max_ground_bytes;
    if (!body.traits || !body.traits->vehicle) return 0;
    return static_cast<std::uint32_t>(packed::max_skip_bytes +
                                      packed::max_vehicle_bytes(body.traits->vehicle->wheels.size()));
}

void DetailTable::describe(const BodyInfo& body) {
    const std::uint32_t slot = slot_of(body.id);
    remove(slot);
    if (most_bytes_of(body) == 0) return;
    slots_.insert(slot);
    ++count_;
    if (slot >= entries_.size()) entries_.resize(slot + 1);
    entries_[slot].character = body.character;
}

void DetailTable::remove(std::uint32_t slot) {
    if (!slots_.erase(slot)) return;
    --count_;
    entries_[slot] = {};
}

void DetailTable::forget_ground(BodyId ground, Tick tick) {
    slots_.for_each([&](std::uint32_t slot) {
        Entry& entry = entries_[slot];
        if (entry.ground != ground) return;
        entry = {.announced = tick, .character = true};
        packed::write_ground(entry.bytes, {BodyId::None, {0, 1, 0}});
    });
}

void DetailTable::encode(const Simulation& sim, BodyId body, const BodyState& state) {
    Entry& entry = entries_[slot_of(body)];
    scratch_.clear();
    if (entry.character) {
        // A character in the air keeps its last ground, so landing on the same one costs nothing.
        if (!state.grounded) return;
        // Clients share these bytes, so they cannot name a body that is hidden from some.
        const BodyInfo* ground = sim.recall(state.ground);
        const bool secret = ground != nullptr && visibility_of(*ground) != nullptr;
        entry.ground = secret ? BodyId::None : state.ground;
        packed::write_ground(scratch_, {entry.ground, state.ground_normal});
    } else {
        packed::write_vehicle(scratch_, sim.vehicle(body).value_or(VehicleState{}), sim.settings().position_precision);
    }
    if (scratch_ == entry.bytes) return;
    entry.bytes = scratch_;
    entry.announced = sim.tick();
}

}  // namespace tumble::server
