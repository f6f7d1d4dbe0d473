#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "tumble/protocol/session/messages.hpp"
#include "tumble/room/room.hpp"

namespace tumble::server {

/// What rules may send in one tick, counted for each recipient.
inline constexpr std::size_t max_mail_bytes = 4 << 20;

/// A client in a world.
struct Member {
    PlayerId id = PlayerId::Server;
    std::string name;  ///< From its token or its hello. It is printable, and need not be unique.
    Role role = Role::Player;
    bool operator==(const Member&) const = default;
};

using Members = std::map<PlayerId, Member>;

/// What rules have said, for their host to pass on.
struct Outbox {
    struct Letter {
        PlayerId to = PlayerId::Server;  ///< Server: everyone.
        Custom message;
    };

    struct Line {
        bool error = false;
        std::string text;  ///< Safe for a log.
    };

    std::vector<Letter> mail;
    std::vector<Line> log;
    std::size_t mail_bytes = 0;
    std::uint64_t errors = 0;  ///< Those left out of `log` too.
};

/// A world as its rules see it.
class Game {
public:
    explicit Game(Room& room) : room_(room) {}

    /// For bodies, their states, the values and the tick.
    [[nodiscard]] const Room& room() const { return room_; }
    [[nodiscard]] const Members& members() const { return members_; }

    /// Runs a command or a query at once. No policy applies. With a member as `issuer`, that member owns what is made
    /// and must own what is edited.
    CommandResult apply(const Command& command, PlayerId issuer = PlayerId::Server);

    /// Reliable and in order. It arrives behind the spawns, labels and values of this tick.
    Result<void> send(PlayerId member, Custom message);
    Result<void> broadcast(Custom message);

    /// Too many lines are dropped, and counted.
    void log(std::string_view line) { write(false, line); }

private:
    friend class Umpire;

    /// Lets through a burst of lines, and then so many a second of the world's time.
    struct Throttle {
        double per_second = 0;
        double lines = 10 * per_second;
        Tick filled = 0;
        std::uint64_t dropped = 0;
    };

    Result<void> post(Outbox::Letter letter, std::size_t recipients);
    void write(bool error, std::string_view line);

    Room& room_;
    Members members_;
    Outbox outbox_;
    Throttle notes_{10};
    Throttle errors_{1};  ///< Apart, so that chatter cannot hide them.
};

}  // namespace tumble::server
