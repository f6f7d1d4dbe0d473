#pragma once

#include "server/world/archive.hpp"

namespace tumble::server {

/// Decides what is recorded of a world's ticks. It goes with the simulation from thread to thread.
class TickLog {
public:
    /// The simulation's present state must be the recording's first.
    explicit TickLog(Simulation& sim) : recorded_(sim.tick()), hashed_(sim.tick()) { sim.record_requests(); }

    /// Call it after each step.
    void note_step(Simulation& sim, bool moved) {
        std::vector<RecordedRequest> requests = sim.take_recorded();
        if (moved || !requests.empty()) unhashed_ = changed_ = true;
        const bool hash = unhashed_ && sim.tick() - hashed_ > sim.body_count() / bodies_hashed_per_tick;
        if (hash || !requests.empty() || sim.tick() - recorded_ > longest_unrecorded)
            write(sim, std::move(requests), hash);
    }

    /// Makes a last record, if one is needed for the recording to end at the present state.
    void finish(const Simulation& sim) {
        if (sim.tick() > recorded_) write(sim, {}, true);
    }

    /// The record that note_step() or finish() has made, if any.
    std::optional<TickRecord> take() { return std::exchange(record_, {}); }

    /// Whether anything has happened since the last call.
    bool take_changed() { return std::exchange(changed_, false); }

private:
    /// Bodies hashed in a tick, on average. A larger world is hashed less often, to keep the cost of a tick steady.
    static constexpr std::size_t bodies_hashed_per_tick = 2000;

    void write(const Simulation& sim, std::vector<RecordedRequest> requests, bool hash) {
        recorded_ = sim.tick();
        record_ = {std::move(requests), {}, recorded_};
        if (!hash) return;
        record_->hash = sim.hash();
        hashed_ = recorded_;
        unhashed_ = false;
    }

    Tick recorded_;
    Tick hashed_;
    bool unhashed_ = false;
    bool changed_ = true;
    std::optional<TickRecord> record_;
};

}  // namespace tumble::server
