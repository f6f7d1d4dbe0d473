#pragma once

#include <map>
#include <set>

#include "client-sample/bots/footballer.hpp"
#include "client-sample/bots/roamer.hpp"
#include "protocol/session/histogram.hpp"
#include "sdk/cpp/network.hpp"

namespace tumble::bots {

/// What all the bots of a run write to.
struct Counters {
    std::uint32_t connected = 0;  ///< Bots that joined at least once.
    std::uint32_t dropped = 0;    ///< Bots whose connection then ended against their will.
    std::uint64_t reconnects = 0;
    std::uint64_t recognised = 0;  ///< Reconnects that made the same player again.
    std::uint64_t commands = 0;
    std::uint64_t results = 0;
    std::uint64_t refused = 0;
    std::uint64_t events_lost = 0;
    std::uint32_t checked = 0;  ///< Bots that decode their snapshots.
    Histogram command_times;
    ClientCounters past;                            ///< Of the connections that have ended.
    std::map<std::string, std::uint32_t> problems;  ///< How many bots each one stopped.
    std::optional<Statistics> statistics;           ///< The latest.
};

void operator+=(ClientCounters& total, const ClientCounters& more);

/// One simulated player. It must stay where it is once it has started.
class Bot {
public:
    enum class Stage : std::uint8_t { Joining, Playing, Draining, Closing, Done };

    Bot(const Options& options, Network& network, Counters& counters, std::uint32_t number, bool checks);

    /// An error here is the same for every bot: a bad address, or no more sockets.
    Result<void> start();

    /// Gives a command, leaves or comes back, if it is time to.
    void act(Time now);

    /// Waits for its results, compares its count of events with the server's, and leaves for good.
    void finish();

    [[nodiscard]] Stage stage() const { return stage_; }
    [[nodiscard]] bool active() const { return stage_ != Stage::Done || returns_; }

    /// Null unless it is between starting and being done.
    [[nodiscard]] Client* client() const { return client_.get(); }

private:
    void take_joined();
    void take_result(RequestId request, const CommandResult& result);
    void take_statistics(const Statistics& statistics);
    void take_status(const WorldStatus& status);
    void take_closed(const Goodbye& goodbye);
    void give_up(const std::string& problem);
    void enter_world();
    void drain();
    Duration pause();

    const Options& options_;
    Network& network_;
    Counters& counters_;
    std::uint32_t number_;
    Random random_;
    std::shared_ptr<Client> client_;
    Stage stage_ = Stage::Done;
    bool has_joined_ = false;
    bool returns_ = false;                                       ///< After this connection ends.
    std::uint64_t identity_ = netcode::random<std::uint64_t>();  ///< Shown only if it is to reconnect.
    PlayerId player_ = PlayerId::Server;                         ///< As it last joined.
    bool cut_off_ = false;                                       ///< And it has not joined since.
    Time next_start_;
    RequestId join_ = 0;
    Toys toys_;
    std::optional<Roamer> roamer_;
    std::optional<Footballer> footballer_;
    std::set<RequestId> chores_;  ///< Unanswered requests that are not commands.
    bool checks_;
    Time next_step_;
    Time next_command_;
    Time leaves_ = Time::max();
    std::map<RequestId, Time> awaited_;  ///< When each unanswered command was sent.
};

}  // namespace tumble::bots
