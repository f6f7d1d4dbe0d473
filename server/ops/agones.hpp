#pragma once

#include <deque>
#include <set>

#include "server/ops/lifecycle.hpp"
#include "server/ops/room_counter.hpp"
#include "server/session/web.hpp"

namespace tumble::json {
class Value;
}

namespace tumble::server {

/// Reports the server's health, rooms and players to the Agones sidecar through its REST API, and follows the state of
/// the GameServer. Nothing here blocks, and the worlds keep running whatever the sidecar does.
class Agones {
public:
    struct Context {
        Host& host;
        Lifecycle& lifecycle;
        LogSink log;
        std::function<void(LocalCall)> call;
        /// Called when the server's public addresses change, with each as HOST:PORT.
        std::function<void(const std::vector<std::string>&)> addresses_changed;
    };

    /// This object must outlive the HTTP calls that it starts.
    Agones(const AgonesSettings& settings, Context context) : settings_(settings), context_(std::move(context)) {}

    void update(Time now);

    /// Whether the sidecar knows that the server is shutting down, or the attempt to tell it has timed out.
    [[nodiscard]] bool over() const { return shut_down_ || now_ >= shutdown_deadline_; }

private:
    /// Allows one HTTP call at a time, with an optional delay before the next.
    struct CallSlot {
        bool busy = false;
        Time next_call_at;

        [[nodiscard]] bool idle(Time now) const { return !busy && now >= next_call_at; }
    };

    /// What is done about an answer other than 200.
    enum class Refused : std::uint8_t {
        TryAgain,
        GoOn,
        Recount,  ///< The counter is read again later, and meanwhile other calls go on.
    };

    struct Allocation {
        std::string stamp;  ///< Changes each time that the server is allocated again.
        Time time;
        std::uint64_t admissions = 0;  ///< The server's count of admissions when it was allocated.
        bool had_players = false;      ///< Players were already present when the allocation was seen.
    };

    void send_next_update();
    void fetch_game_server();
    [[nodiscard]] bool may_become_ready() const;
    void read_rooms();
    void correct_rooms(const std::string& counter);
    void recount_later();
    void close_rooms();
    void report_player(std::uint64_t id);
    void poll_players();
    void end_if_unused();
    void watch();
    void handle_watch_data(std::string_view piece);
    void handle_game_server(std::string_view text, bool watched);
    void handle_allocation(const json::Value& game_server);

    /// `done` gets the answer's body, unless the call is to be made again.
    void start_call(CallSlot& slot, LocalCall call, Refused refused, std::function<void(const std::string&)> done);
    void log_connectivity(const Result<unsigned>& status);

    AgonesSettings settings_;
    Context context_;
    Time now_;
    CallSlot updates_;
    CallSlot health_;
    CallSlot watch_;
    std::string partial_line_;  ///< The watch's incomplete last line.
    std::uint64_t watched_lines_ = 0;
    Time fetch_at_;  ///< When to fetch the GameServer. The watch is not opened while a fetch is due.
    bool unreachable_ = false;
    bool ready_ = false;
    bool ending_ = false;
    bool shut_down_ = false;
    Time shutdown_deadline_ = Time::max();
    std::string state_;
    std::vector<std::string> addresses_;
    std::optional<Allocation> allocation_;
    Time next_player_poll_;
    Time last_occupied_;
    RoomCounter rooms_{from_seconds(settings_.wait_seconds)};
    bool has_rooms_ = false;     ///< The GameServer declares the counter.
    bool rooms_stale_ = true;    ///< The counter must be read again.
    bool rooms_closed_ = false;  ///< Its capacity has been set to 0.
    Time rooms_retry_at_;
    std::set<std::uint64_t> reported_players_;
    std::deque<std::uint64_t> unreported_;  ///< Players who have left, and then players who have joined.
};

}  // namespace tumble::server
