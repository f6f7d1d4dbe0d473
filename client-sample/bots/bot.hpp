#pragma once

#include <map>
#include <set>

#include "client-sample/bots/distances.hpp"
#include "client-sample/bots/footballer.hpp"
#include "client-sample/bots/roamer.hpp"
#include "client-sample/bots/scripted_player.hpp"
#include "client-sample/bots/walker.hpp"
#include "protocol/session/histogram.hpp"
#include "sdk/core/predict/predictor.hpp"
#include "sdk/cpp/network.hpp"

namespace tumble::bots {

/// The counters that all the bots of a run share.
struct Counters {
    std::uint32_t connected = 0;  ///< Bots that joined at least once.
    std::uint32_t dropped = 0;    ///< Bots whose connection then ended unexpectedly.
    std::uint64_t reconnects = 0;
    std::uint64_t recognised = 0;  ///< Reconnects that got the same player id back.
    std::uint64_t commands = 0;
    std::uint64_t results = 0;
    std::uint64_t refused = 0;
    std::uint64_t events_lost = 0;
    std::uint32_t checked = 0;  ///< Bots that decode their snapshots.
    Histogram command_times;
    ClientCounters past;                            ///< Totals of the connections that have ended.
    std::map<std::string, std::uint32_t> problems;  ///< How many bots each problem stopped.
    std::optional<Statistics> statistics;           ///< The server's latest.
    Distances corrections;                          ///< Since the measurement began.
    std::uint64_t late_inputs = 0;                  ///< Likewise.
    std::set<std::string> notes;                    ///< The first problem of each bot's predictor.
};

void operator+=(ClientCounters& total, const ClientCounters& more);

/// One simulated player. It must not be moved once it has started, since its handlers point to it.
class Bot {
public:
    enum class Stage : std::uint8_t { Joining, Playing, Draining, Closing, Done };

    Bot(const Options& options, Network& network, Counters& counters, std::uint32_t number, bool decodes);

    /// An error here is the same for every bot: a bad address, or no more sockets.
    Result<void> start();

    /// Sends a command, leaves or reconnects, if it is time to.
    void act(Time now);

    /// Waits for its results, compares its count of events with the server's, and leaves for good.
    void finish();

    [[nodiscard]] Stage stage() const { return stage_; }
    [[nodiscard]] bool active() const { return stage_ != Stage::Done || will_reconnect_; }

    /// Whether it has seen the value that the run waits for.
    [[nodiscard]] bool saw_end() const { return saw_end_; }

    /// Null while the bot has no connection.
    [[nodiscard]] Client* client() const { return client_.get(); }

private:
    void on_joined();
    void on_result(RequestId request, const CommandResult& result);
    void on_statistics(const Statistics& statistics);
    void on_status(const WorldStatus& status);
    void on_closed(const Goodbye& goodbye);
    void give_up(const std::string& problem);
    void enter_world();
    void choose_player();
    void play(Time now);
    void run_frame(Time now);
    void look_for_end();
    void send(std::optional<Command> command, Time now);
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
    bool will_reconnect_ = false;                                ///< Whether to connect again after this connection.
    std::uint64_t identity_ = netcode::random<std::uint64_t>();  ///< Sent only with --reconnect.
    PlayerId player_ = PlayerId::Server;                         ///< The player id at the last join.
    bool cut_off_ = false;                                       ///< It lost its connection and has not rejoined.
    Time next_start_;
    RequestId join_ = 0;
    PushableBodies pushable_;
    std::optional<Roamer> roamer_;
    std::optional<Footballer> footballer_;
    std::optional<Walker> walker_;
    std::optional<predict::Predictor> predictor_;  ///< It reads `client_`, and must go first.
    std::optional<ScriptedPlayer> scripted_;       ///< It reads both, and must go before them.
    bool saw_end_ = false;
    Time next_frame_;
    Tick input_received_ = 0;  ///< From the last input report that was looked at.
    bool noted_problem_ = false;
    std::set<RequestId> other_requests_;  ///< Unanswered requests that are not commands.
    bool decodes_;
    Time next_step_;
    Time next_command_;
    Time leaves_ = Time::max();
    std::map<RequestId, Time> pending_commands_;  ///< When each unanswered command was sent.
};

}  // namespace tumble::bots
