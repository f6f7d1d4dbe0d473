#pragma once

#include <cstdint>
#include <vector>

#include "tumble/protocol/channel/connection.hpp"
#include "tumble/protocol/session/messages.hpp"

namespace tumble::server {

/// Changes, encoded once for all the clients that get them, as messages of moderate size.
class Bulletin {
public:
    /// Reuses its memory.
    void assign(const Changes& changes, bool with_events);

    void send(channel::Connection& connection) const;

    [[nodiscard]] std::size_t events() const { return events_; }

    /// How many of its messages spawn or despawn something.
    [[nodiscard]] std::uint32_t roster_changes() const { return roster_changes_; }

private:
    Message part_{.payload = Changes{}};
    std::vector<std::uint8_t> bytes_;
    std::vector<std::size_t> sizes_;
    std::size_t events_ = 0;
    std::uint32_t roster_changes_ = 0;
};

}  // namespace tumble::server
