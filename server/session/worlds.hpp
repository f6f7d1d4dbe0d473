#pragma once

#include <map>
#include <queue>
#include <unordered_map>

#include "server/session/checkpointer.hpp"
#include "server/world/counters.hpp"
#include "server/world/environment.hpp"
#include "server/world/hosted_world.hpp"
#include "server/world/settings.hpp"

namespace tumble::server {

/// Every world and player of a server: it runs the ticks and answers the players' requests.
class Worlds {
public:
    Worlds(const HostSettings& settings, Environment& environment);

    Counters counters;
    bool admitting = true;  ///< New players.

    /// A world that is not `lasting` is deleted once it has been empty for a while.
    Result<void> add(std::string name, std::unique_ptr<Simulation> sim, bool lasting);
    /// Makes the simulation too, within the server's limits.
    Result<void> create(std::string name, const Scene& scene, bool lasting, PlayerId creator = PlayerId::Server);
    /// Puts its players out.
    void remove(const std::string& name);
    [[nodiscard]] std::vector<WorldInfo> list() const;
    [[nodiscard]] std::size_t size() const { return worlds_.size(); }
    [[nodiscard]] bool full() const { return size() >= settings_.limits.worlds; }

    /// Takes up what was stored, and from now on stores every world. Call it before any world is added.
    Result<void> restore(Archive& archive, RestoredState restored);
    /// Gives the archive a checkpoint of every world. It fails if one is in the middle of a tick.
    Result<void> save();
    /// Logs and counts what the archive has done, as update() also does.
    void hear_archive();

    /// Adds a paused world that plays a recording, from the simulation that its last seek made.
    Result<void> play(std::string name, std::unique_ptr<Simulation> sim, std::shared_ptr<Playback> playback);

    /// The player lives until it is dismissed, and `connection` must too.
    Player& admit(channel::Connection& connection, std::string identity);
    void dismiss(Player& player);
    [[nodiscard]] std::size_t player_count() const { return players_.size(); }

    /// Answers now, or for a command after its tick.
    void handle(Player& player, Message request);

    /// Starts the ticks that are due.
    void update(Time now);
    [[nodiscard]] Time next_deadline() const { return waiting_.empty() ? Time::max() : waiting_.top().first; }

    /// Whether some world is in the middle of a tick.
    [[nodiscard]] bool busy() const { return waiting_.size() < worlds_.size() + deleted_.size(); }

    /// Whether some world's next tick is more than that overdue. One that is paused keeps time without ticks.
    [[nodiscard]] bool stalled(Duration patience) const;
    /// Fills in all but the clients.
    void count(ServerStatistics& statistics) const;

private:
    using Deadline = std::pair<Time, HostedWorld*>;

    /// Ties go by name, so that a run in virtual time does not depend on addresses in memory.
    struct Later {
        bool operator()(const Deadline& a, const Deadline& b) const {
            return std::tie(a.first, a.second->name()) > std::tie(b.first, b.second->name());
        }
    };

    Result<HostedWorld*> place(std::string name, std::unique_ptr<Simulation> sim);
    void wake(HostedWorld& world, Time now);
    void bury(HostedWorld& world);
    void start_tick(HostedWorld& world, Time now);
    void finish_tick(HostedWorld& world);
    void deliver(const HostedWorld& world, const Outbox& outbox);
    void deliver(const HostedWorld& world, Outcome& outcome);

    // In keeping.cpp.
    void look_after_archive(Time now);
    PlayerId id_for(const std::string& identity);
    /// Has a world wait for its next tick, once it has been copied if that is due.
    void put_back(HostedWorld& world);

    // In playing.cpp.
    static Result<void> control_recording(Player& player, RequestId request, HostedWorld& world,
                                          const ControlWorld& control);
    /// Returns whether it has started a seek, which takes the place of a tick.
    bool follow_tape(HostedWorld& world);
    void finish_seek(HostedWorld& old, Result<std::unique_ptr<Simulation>> sim);

    Result<void> charge(Player& player, double cost);
    /// Finds the world, if the player's token allows it.
    Result<HostedWorld*> reach(const Player& player, const std::string& name);
    Result<void> enqueue(Player& player, HostedWorld& world, Request order) const;
    /// Queues what a player does in its own world.
    Result<void> submit(Player& player, RequestId request, decltype(Request::action) action) const;

    // One for each request, in requests.cpp and admin.cpp. An error becomes a refusal.
    Result<void> serve(Player& player, RequestId request, Ping& ping);
    Result<void> serve(Player& player, RequestId request, Pong& pong);
    Result<void> serve(Player& player, RequestId request, Inputs& inputs);
    Result<void> serve(Player& player, RequestId request, CreateWorld& create);
    Result<void> serve(Player& player, RequestId request, ListWorlds& list);
    Result<void> serve(Player& player, RequestId request, JoinWorld& join);
    Result<void> serve(Player& player, RequestId request, View& view);
    Result<void> serve(Player& player, RequestId request, LeaveWorld& leave);
    Result<void> serve(Player& player, RequestId request, RunCommand& run);
    Result<void> serve(Player& player, RequestId request, Custom& message);
    Result<void> serve(Player& player, RequestId request, GetStatistics& get);
    Result<void> serve(Player& player, RequestId request, ListClients& list);
    Result<void> serve(Player& player, RequestId request, Kick& kick);
    Result<void> serve(Player& player, RequestId request, ControlWorld& control);

    template <class Other>
    Result<void> serve(Player& /*player*/, RequestId /*request*/, Other& /*other*/) {
        return fail("payload: not a request");
    }

    HostSettings settings_;
    Environment& environment_;
    Time started_;
    std::map<std::string, HostedWorld> worlds_;
    std::vector<decltype(worlds_)::node_type> deleted_;  ///< Until each next wakes, as a tick may be running.
    std::priority_queue<Deadline, std::vector<Deadline>, Later> waiting_;  ///< The worlds that are between ticks.
    std::unordered_map<PlayerId, Player> players_;
    std::uint64_t admitted_ = 0;
    std::optional<Checkpointer> checkpointer_;  ///< Empty if nothing is stored.
    Time next_news_;
    Duration step_time_{};
};

}  // namespace tumble::server
