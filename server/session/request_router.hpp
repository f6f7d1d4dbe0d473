#pragma once

#include "server/session/reloader.hpp"

namespace tumble::server {

/// Answers players' requests, or queues them in a world.
///
/// Each player's requests take effect in the order sent. So while one waits for a worker thread, as creating or joining
/// a world does, the player is suspended and its later requests are deferred. Pings and input never wait.
class RequestRouter {
public:
    struct Context {
        const HostSettings& settings;
        Environment& environment;
        PlayerRegistry& players;
        WorldRegistry& worlds;
        WorldScheduler& scheduler;
        Counters& counters;
        Reloader& reloader;
    };

    explicit RequestRouter(const Context& context) : context_(context), started_(context.environment.now()) {}

    /// It may destroy the player, if that is an admin who kicks itself.
    void handle(Player& player, Message request);

    /// Gives up the place that a world holds for the player, if there is one.
    void release_place(Player& player) const;

private:
    Result<void> charge(Player& player, double cost) const;
    void refuse(const Player& player, RequestId request, Refusal reason, const Error& error) const;
    [[nodiscard]] Error too_many_waiting() const;
    void dispatch(Player& player, Message& request);

    /// Suspends the player if the request needs a world that is being built, or that a job is using.
    bool must_wait(Player& player, const Payload& request);
    /// Marks the player as suspended, and returns the function that resumes it.
    WorldScheduler::Callback suspend(Player& player);
    void resume(PlayerId id);

    /// Finds the world, if the player's token allows it.
    [[nodiscard]] Result<World*> find_allowed(const Player& player, const std::string& name) const;
    /// Also finds the world that rules have moved the player to, or that awaits it after a restart.
    [[nodiscard]] Result<World*> find_joinable(const Player& player, const std::string& name) const;
    /// Queues a reset, or a reload of the script.
    Result<void> enqueue_change(Player& player, RequestId request, World& world, Request::Action change) const;
    void reload(Player& player, RequestId request, World& world);
    Result<void> enqueue(Player& player, World& world, Request request) const;
    /// Queues what a player does in its own world.
    Result<void> submit(Player& player, RequestId request, Request::Action action) const;

    // One for each request, in player_requests.cpp and admin_requests.cpp. An error becomes a refusal.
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

    Context context_;
    Time started_;
};

}  // namespace tumble::server
