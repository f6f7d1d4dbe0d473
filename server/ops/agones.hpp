#pragma once

#include <deque>
#include <set>

#include "server/ops/lifecycle.hpp"
#include "server/session/web.hpp"

namespace tumble::json {
class Value;
}

namespace tumble::server {

/// Keeps Agones's sidecar told of a server, through its REST API, and follows what it says. Nothing here blocks, and
/// whatever the sidecar does, the worlds go on.
class Agones {
public:
    struct Context {
        Host& host;
        Lifecycle& lifecycle;
        LogSink log;
        std::function<void(LocalCall)> call;
        /// Gives the server's public addresses, each as HOST:PORT.
        std::function<void(const std::vector<std::string>&)> moved;
    };

    /// It must outlive its calls.
    Agones(const AgonesSettings& settings, Context context) : settings_(settings), context_(std::move(context)) {}

    void update(Time now);

    /// Whether the sidecar knows that the server is shutting down, or has had its chance to hear it.
    [[nodiscard]] bool over() const { return shut_down_ || now_ >= give_up_; }

private:
    /// Calls that go one at a time.
    struct Lane {
        bool busy = false;
        Time rests_until;

        [[nodiscard]] bool free(Time now) const { return !busy && now >= rests_until; }
    };

    /// What is done about an answer other than 200.
    enum class Refused : std::uint8_t { TryAgain, GoOn };

    struct Allocation {
        std::string stamp;  ///< Changes each time that the server is allocated again.
        Time time;
        std::uint64_t admissions = 0;  ///< The server's count at that time.
        bool attended = false;
    };

    void run_errand();
    void describe();
    void report_player(std::uint64_t id);
    void survey();
    void end_if_unused();
    void watch();
    void take_watched(std::string_view piece);
    void take_description(std::string_view text, bool watched);
    void take_allocation(const json::Value& game_server);

    /// `done` gets the answer's body, unless the call is to be made again.
    void ask(Lane& lane, LocalCall call, Refused refused, std::function<void(const std::string&)> done);
    void note_reach(const Result<unsigned>& status);

    AgonesSettings settings_;
    Context context_;
    Time now_;
    Lane errands_;
    Lane health_;
    Lane watch_;
    std::string watched_;  ///< The start of a line.
    std::uint64_t watched_lines_ = 0;
    Time describe_at_;  ///< While this is past, the watch waits.
    bool unreachable_ = false;
    bool ready_ = false;
    bool ending_ = false;
    bool shut_down_ = false;
    Time give_up_ = Time::max();
    std::string state_;
    std::vector<std::string> places_;
    std::optional<Allocation> allocation_;
    Time next_survey_;
    Time occupied_;
    std::optional<std::size_t> reported_rooms_;
    std::set<std::uint64_t> reported_players_;
    std::deque<std::uint64_t> unreported_;  ///< Players who have come or gone, the latter first.
};

}  // namespace tumble::server
