#pragma once

#include <functional>
#include <span>
#include <unordered_map>
#include <vector>

#include "protocol/message/event.hpp"
#include "server/replication/index_set.hpp"

namespace tumble::server {

/// One step's events, sorted once so that each client can choose among them quickly.
class EventLog {
public:
    /// A contact or a trigger overlap, from its begin or enter event to its end or exit.
    struct Contact {
        std::uint32_t number = 0;  ///< Small, and unique among the contacts that are open.
        std::uint32_t slot_a = 0;
        std::uint32_t slot_b = 0;
        bool trigger = false;
        double impulse = 0;
        Tick began = 0;
        PlayerId owner_a = PlayerId::Server;
        PlayerId owner_b = PlayerId::Server;
    };

    struct Item {
        std::uint32_t event = 0;  ///< Its index in events().
        Contact contact;
    };

    /// `events` must last until the next call.
    void assign(std::span<const Event> events, const std::function<PlayerId(BodyId)>& owner_of);

    [[nodiscard]] std::span<const Event> events() const { return events_; }

    /// The strongest first.
    [[nodiscard]] std::span<const Item> begins() const { return begins_; }
    [[nodiscard]] std::span<const Item> ends() const { return ends_; }

    /// The indices of events that are neither a begin nor an end.
    [[nodiscard]] std::span<const std::uint32_t> singles() const { return singles_; }

private:
    using Pair = std::pair<BodyId, BodyId>;

    struct PairHash {
        std::size_t operator()(const Pair& pair) const {
            return static_cast<std::uint64_t>(pair.first) * 0x9E3779B97F4A7C15U +
                   static_cast<std::uint64_t>(pair.second);
        }
    };

    std::span<const Event> events_;
    std::vector<Item> begins_;
    std::vector<Item> ends_;
    std::vector<std::uint32_t> singles_;
    std::unordered_map<Pair, Contact, PairHash> open_;
    IndexPool numbers_;
};

}  // namespace tumble::server
