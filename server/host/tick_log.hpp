#pragma once

#include "tumble/host/archive.hpp"

namespace tumble::server {

/// Decides what is recorded of a world's ticks. It goes with the room from thread to thread.
class TickLog {
public:
    /// The room's present state must be the recording's first.
    explicit TickLog(Room& room) : recorded_(room.tick()), hashed_(room.tick()) { room.note_deeds(); }

    /// Call it after each step.
    void note_step(Room& room, bool moved) {
        std::vector<Deed> deeds = room.take_deeds();
        if (moved || !deeds.empty()) unhashed_ = stirred_ = true;
        const bool hash = unhashed_ && room.tick() - hashed_ > room.body_count() / bodies_hashed_per_tick;
        if (hash || !deeds.empty() || room.tick() - recorded_ > longest_unrecorded) write(room, std::move(deeds), hash);
    }

    /// Sees to it that the recording reaches the present state.
    void finish(const Room& room) {
        if (room.tick() > recorded_) write(room, {}, true);
    }

    /// What either of those has made, if anything.
    std::optional<TickRecord> take() { return std::exchange(record_, {}); }

    /// Whether anything has happened since the last call.
    bool take_stirred() { return std::exchange(stirred_, false); }

private:
    /// On average. A larger world is hashed less often, so that recording costs every tick about the same.
    static constexpr std::size_t bodies_hashed_per_tick = 2000;

    void write(const Room& room, std::vector<Deed> deeds, bool hash) {
        recorded_ = room.tick();
        record_ = {std::move(deeds), {}, recorded_};
        if (!hash) return;
        record_->hash = room.hash();
        hashed_ = recorded_;
        unhashed_ = false;
    }

    Tick recorded_;
    Tick hashed_;
    bool unhashed_ = false;
    bool stirred_ = true;
    std::optional<TickRecord> record_;
};

}  // namespace tumble::server
