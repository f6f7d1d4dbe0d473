#include "tumble/replication/bulletin.hpp"

#include <algorithm>

#include "tumble/protocol/session/codec.hpp"

namespace tumble::server {
namespace {

constexpr std::size_t items_per_message = 256;

/// Moves the first `most` of `rest` into `out`, and returns how many there were.
template <class T>
std::size_t take_items(std::span<const T>& rest, std::size_t most, std::vector<T>& out) {
    const std::span<const T> taken = rest.first(std::min(most, rest.size()));
    out.assign(taken.begin(), taken.end());
    rest = rest.subspan(taken.size());
    return taken.size();
}

}  // namespace

void Bulletin::assign(const Changes& changes, bool with_events) {
    std::span spawned(changes.spawned);
    std::span states(changes.states);
    std::span events = with_events ? std::span(changes.events) : std::span<const Event>();
    std::span despawned(changes.despawned);
    std::span released(changes.released);
    std::span joints_added(changes.joints_added);
    std::span joints_removed(changes.joints_removed);
    bytes_.clear();
    sizes_.clear();
    events_ = events.size();
    roster_changes_ = 0;

    auto& part = std::get<Changes>(part_.payload);
    part.tick = changes.tick;
    while (true) {
        // A list gets room only once those before it are done, which keeps the order across messages.
        std::size_t room = items_per_message;
        take_items(states, room, part.states);
        room -= take_items(spawned, room, part.spawned);
        room -= take_items(joints_added, room, part.joints_added);
        room -= take_items(events, room, part.events);
        room -= take_items(joints_removed, room, part.joints_removed);
        room -= take_items(despawned, room, part.despawned);
        room -= take_items(released, room, part.released);
        if (room == items_per_message) return;

        const Bytes encoded = encode(part_);
        bytes_.insert(bytes_.end(), encoded.begin(), encoded.end());
        sizes_.push_back(encoded.size());
        if (part.alters_roster()) ++roster_changes_;
    }
}

void Bulletin::send(channel::Connection& connection) const {
    std::size_t start = 0;
    for (const std::size_t size : sizes_) {
        connection.send(Bytes(bytes_).subspan(start, size));
        start += size;
    }
}

}  // namespace tumble::server
