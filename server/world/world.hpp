#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "server/rules/control_runner.hpp"
#include "server/world/command_queue.hpp"
#include "server/world/counters.hpp"
#include "server/world/input_queues.hpp"
#include "server/world/settings.hpp"
#include "server/world/step_budget.hpp"
#include "server/world/tick_clock.hpp"
#include "server/world/tick_log.hpp"
#include "server/world/world_client.hpp"

namespace tumble::server {

/// A running world: its simulation, rules, clock, waiting requests and replication.
///
/// All heavy work is done in jobs on a worker thread, one job at a time. Each job has a `begin_`, a `run_` and an
/// `end_` function, of which only `run_` is called on the worker. While a job runs, the network thread leaves the
/// simulation, the rules and the replicated frame alone, so nothing needs a lock. Players may come, go and send all the
/// while.
class World {
public:
    /// Loads the rules and prepares every body for replication, which can take long. Any thread may call it.
    /// `settings` and `environment` must outlive the world. `playback` drives a world that plays a recording.
    static Result<std::unique_ptr<World>> create(std::string name, std::unique_ptr<Simulation> sim,
                                                 const HostSettings& settings, Environment& environment,
                                                 std::shared_ptr<Playback> playback = nullptr);

    /// Its first tick is due one tick after `now`.
    void start_clock(Time now);

    // On the network thread, at any time.

    /// Whether it stays when nobody is in it.
    bool lasting = true;
    CreatorKeys creator;
    /// Its players from before a restart or a hold(), who have not joined it again and still may.
    std::vector<ReturningPlayer> awaited;
    /// Where a recording has been asked to seek to.
    std::optional<Tick> seek_to;
    /// JSON, once its rules have finished.
    std::string result;

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] WorldInfo info() const;
    [[nodiscard]] const SimulationLimits& limits() const { return limits_; }
    [[nodiscard]] const TickClock& clock() const { return clock_; }
    [[nodiscard]] std::vector<PlayerId> players() const;
    [[nodiscard]] const std::vector<Request>& waiting_requests() const { return commands_.waiting(); }
    /// Present if it plays a recording.
    [[nodiscard]] const std::optional<TickSpan>& recording() const { return recording_; }
    /// When a stage of a tick last ended, or when the next tick is due, whichever is later.
    [[nodiscard]] Time last_progress() const {
        return std::max(progress_.load(std::memory_order_relaxed), clock_.due());
    }
    /// What it was made from.
    [[nodiscard]] const std::shared_ptr<const Scene>& scene() const { return scene_; }
    /// The files that its clients may download.
    [[nodiscard]] const std::vector<ServedFile>& files() const { return files_; }
    /// The files of its scene and its script, as they were when it was made.
    [[nodiscard]] const std::vector<std::filesystem::path>& input_files() const { return input_files_; }
    [[nodiscard]] bool has_script() const { return has_script_; }
    [[nodiscard]] std::uint64_t seed() const { return seed_; }
    /// As of the last tick that ended.
    [[nodiscard]] const Values& values() const { return values_; }
    /// What decides which hidden bodies that player sees. It need not have joined.
    [[nodiscard]] Viewer viewer_of(PlayerId player, Role role) const;
    /// Whether the rules choose what a client of that role sees.
    [[nodiscard]] bool fixes_view(Role role) const { return settings_.fixed_views && !sees_all(role); }
    /// Zero while it has a player, awaits one or owes one an answer.
    [[nodiscard]] Duration time_empty(Time now) const;

    /// The simulation as of the last tick that ended.
    struct Summary {
        Tick tick = 0;
        std::uint32_t bodies = 0;
        std::size_t moving_bodies = 0;
        std::size_t contacts = 0;
        bool at_rest = false;  ///< Nothing moved, and there are no rules to move anything.
    };

    [[nodiscard]] const Summary& summary() const { return summary_; }

    /// `terms` have been checked. A join job answers the request. `client` must live until it leaves.
    void join(WorldClient& client, PlayerInfo member, RequestId request, const JoinWorld& terms);
    void leave(WorldClient& client);
    /// Like leave(), but the player is awaited: its bodies stay, and the rules are not told.
    void hold(WorldClient& client, const std::string& identity);
    /// Makes the player leave, if it is awaited.
    void stop_awaiting(PlayerId player);
    void set_view(const WorldClient& client, const View& view) { replicator_.set_view(client.id, view); }
    /// Has that account pay for the bodies that players leave behind. It starts with an account of its own.
    void bill_left_behind_to(std::shared_ptr<Account> account) { budget_.left_behind = std::move(account); }
    void queue(Request request) { commands_.push(std::move(request)); }
    /// At the next tick, tells the rules that the player has left, and removes or releases its bodies.
    void queue_leave(PlayerId player) { queue({.player = player, .action = Request::Leave{}}); }
    Result<void> add_input(const WorldClient& client, Rank rank, const Inputs& inputs);
    /// Lag compensation: keeps a cast from rewinding further than the player's latency explains.
    void limit_moment(const WorldClient& client, Command& command) const;

    /// It stops after that many more steps, and in any case not before the commands that it has accepted have run.
    void pause(std::uint32_t steps);
    void resume() { clock_.resume(); }

    /// Puts a player out, and tells it to join that world.
    void send_away(WorldClient& client, const std::string& world);

    /// What takes the place of a world that is evicted, under the same name.
    enum class Successor : std::uint8_t { None, Seek, Reload };
    /// Tells its players that it is deleted, and puts them out.
    void evict(Successor successor = Successor::None);
    [[nodiscard]] bool evicted() const { return evicted_; }
    /// For a deleted world: returns a refusal for each request that is still waiting.
    std::vector<Outcome> refuse_requests() { return commands_.refuse_all(summary_.tick, "the world was deleted"); }

    [[nodiscard]] Time wake_time() const { return clock_.wake_time(dormant()); }
    [[nodiscard]] bool has_joins() const { return replicator_.has_joins(); }

    // Between jobs, or inside one.

    [[nodiscard]] const Frame& frame() const { return replicator_.frame(); }
    [[nodiscard]] Simulation& simulation() { return *sim_; }
    /// Null without rules.
    [[nodiscard]] RulesRunner* rules() { return rules_.get(); }
    /// Null unless it plays a recording.
    [[nodiscard]] const std::shared_ptr<Playback>& playback() const { return playback_; }
    /// Present if it is recorded.
    std::optional<TickLog> tick_log;

    // The job that sends the world to clients who have joined. It leaves the rest for another job if it runs long.

    void begin_joins(Time now);
    void run_joins();
    void end_joins();

    // The job of one tick. A halted world takes no step, and only sends what its players lack.

    void begin_tick(Counters& counters, Time now);
    void run_tick(physics::Workers& workers);
    /// `answer` is given each request's outcome, after the changes that the request made and before the snapshots.
    void end_tick(Counters& counters, const std::function<void(Outcome&)>& answer);
    /// What the rules asked of the server in the tick that has just ended.
    std::vector<ServerAction> take_actions() { return std::exchange(tick_.outbox.actions, {}); }

private:
    struct Member {
        WorldClient* client = nullptr;
        PlayerInfo info;
        bool returned = false;  ///< The world had this player before a restart, so it must hear of the leave.
        std::string team;       ///< As the rules last had it.
    };

    /// What the network thread and a tick's job hand each other.
    struct TickJob {
        bool steps = false;
        std::optional<WorldStatus> new_status;
        std::vector<TickInput> inputs;  ///< Of the last step.

        Summary summary;
        std::vector<Outcome> outcomes;
        std::vector<CommandResult> refused;  ///< Of the scene's own commands.
        std::vector<StepBudget::Frozen> frozen;
        Outbox outbox;
        std::vector<ControlLogLine> control_log;
        Duration time{};      ///< On both threads.
        Duration cpu_time{};  ///< For the step, without replication. Not measured at rest.
        StageTimes stage_times;
    };

    using StageTimer = std::function<void(std::string_view stage)>;

    World(std::string name, std::unique_ptr<Simulation> sim, std::unique_ptr<RulesRunner> rules, ControlRunner control,
          std::shared_ptr<Playback> playback, const HostSettings& settings, Environment& environment);

    [[nodiscard]] bool dormant() const { return members_.empty() && commands_.waiting().empty() && summary_.at_rest; }
    [[nodiscard]] bool sees_all(Role role) const { return role == Role::Admin || recording_.has_value(); }
    void read_files();
    /// How many ticks back the player's latency lets a cast look.
    [[nodiscard]] double rewind_window(const WorldClient& client) const;

    // In world_tick.cpp.
    std::optional<WorldStatus> update_status();
    StepReport step(physics::Workers& workers, const StageTimer& end_stage);
    Result<void> reload_control();
    void log_control(Counters& counters, Time now);
    void note_standings(const Counters& counters, Time now);
    void replicate(const StepReport& report, Time now);
    void log_tick(Counters& counters);
    void log(LogLevel level, const std::string& rest) const;

    // These never change.
    std::string name_;
    const HostSettings& host_settings_;
    const Policy& policy_ = host_settings_.policy_of(name_);
    Environment& environment_;
    WorldSettings settings_;
    SimulationLimits limits_;
    double snapshot_rate_;
    std::optional<TickSpan> recording_;
    std::shared_ptr<const Scene> scene_;
    std::vector<ServedFile> files_;
    std::vector<std::filesystem::path> input_files_;
    std::uint64_t seed_ = 0;
    bool has_script_ = false;
    std::string unserved_;  ///< Why some of a restored scene's files cannot be served.

    // A running job owns these.
    std::unique_ptr<Simulation> sim_;
    std::unique_ptr<RulesRunner> rules_;
    ControlRunner control_;
    std::shared_ptr<Playback> playback_;
    TickJob tick_;
    WorldInfo join_info_;

    // Each of these has a side for jobs and a side for the network thread.
    WorldReplicator replicator_;
    CommandQueue commands_;
    StepBudget budget_{host_settings_.limits, settings_.tick_rate};
    std::atomic<Time> progress_;  ///< When the last stage of a tick ended.

    // The network thread's alone.
    TickClock clock_;
    InputQueues inputs_{settings_.tick_rate};
    std::map<PlayerId, Member> members_;
    std::set<PlayerId> exempt_;  ///< The members that have no budget of step time.
    Summary summary_;
    Values values_;
    WorldStatus status_;  ///< As its players were last told.
    Time last_occupied_;
    RateLimiter control_prints_, control_errors_;
    bool evicted_ = false;
};

}  // namespace tumble::server
