#pragma once

#include <list>
#include <map>

#include "server/session/account_registry.hpp"
#include "server/session/world_scheduler.hpp"

namespace tumble::server {

/// A server's worlds by name. It makes and deletes them, and the scheduler runs them.
class WorldRegistry {
public:
    WorldRegistry(const HostSettings& settings, Environment& environment, WorldScheduler& scheduler,
                  Checkpointer& checkpointer, AccountRegistry& accounts);

    /// What a world is to be built from.
    struct Recipe {
        std::string name;
        std::shared_ptr<const Scene> scene;
        bool lasting = false;  ///< If not, it is deleted once it has been empty for a while.
        PlayerId creator = PlayerId::Server;
        CreatorKeys creator_keys;  ///< The accounts whose quotas it counts against.
        std::string scene_name;    ///< Without a `scene`: one from the server's folder or the gallery.
        std::string params;        ///< Unless it is empty, it replaces the scene's.
        std::optional<std::uint64_t> seed;
        std::filesystem::path scene_file;  ///< Unless it is empty, it is read in place of `scene` and `scene_name`.
    };

    /// Starts to build a world on a worker thread, and calls `done` later. If it returns an error it does neither.
    Result<void> create(Recipe recipe, std::function<void(const Result<WorldInfo>&)> done);
    [[nodiscard]] bool is_building(const std::string& name) const { return building_.contains(name); }
    /// Whether a world of that name is running or being built.
    [[nodiscard]] bool is_taken(const std::string& name) const { return worlds_.contains(name) || is_building(name); }
    /// Calls back once the world of that name, which is being built, is ready or has failed.
    void after_build(const std::string& name, WorldScheduler::Callback callback);

    /// A world that has been built and is not yet running.
    struct Prepared {
        std::unique_ptr<World> world;
        std::shared_ptr<WorldCopy> first_copy;
    };

    /// The work of building a world, for any thread.
    [[nodiscard]] Result<Prepared> prepare(const std::string& name, Scene scene, PlayerId creator) const;
    /// Puts a world in the place of the one of its name, whose players are told to join again.
    void replace(World& old, Prepared prepared);

    // These three work on the calling thread, so they are for a server that is starting.

    Result<void> add(std::string name, std::unique_ptr<Simulation> sim, bool lasting = true);
    Result<void> restore(RestoredWorld stored);
    /// Adds a paused world that plays a recording, from the simulation that the recording's last seek made.
    Result<void> play(std::string name, std::unique_ptr<Simulation> sim, std::shared_ptr<Playback> playback);

    /// Deletes the world, if there is one, and puts its players out.
    void remove(const std::string& name);

    /// What is kept of a world that finished and was then deleted.
    struct Finished {
        WorldInfo info;
        std::uint64_t seed = 0;
        Values values;
        std::string result;
    };

    /// Null if there is none, or a newer world has taken its name.
    [[nodiscard]] const Finished* find_finished(const std::string& name) const;
    void forget_finished(const std::string& name);

    /// Null if there is none, or it is still being built.
    [[nodiscard]] World* find(const std::string& name) const;
    [[nodiscard]] const std::map<std::string, World*>& all() const { return worlds_; }
    [[nodiscard]] std::vector<WorldInfo> list() const;
    [[nodiscard]] std::size_t size() const { return worlds_.size(); }
    [[nodiscard]] bool full() const { return size() + building_.size() >= settings_.limits.worlds; }

private:
    using Built = Result<std::unique_ptr<World>>;

    struct Building {
        CreatorKeys creator;
        std::vector<WorldScheduler::Callback> waiters;
    };

    [[nodiscard]] Result<void> check_new(const std::string& name) const;
    [[nodiscard]] Result<void> check_quotas(const CreatorKeys& creator) const;
    void set_creator(World& world, const CreatorKeys& creator);
    World& insert(std::unique_ptr<World> world);
    World& insert_new(std::unique_ptr<World> world, bool lasting, const std::shared_ptr<WorldCopy>& first_copy);
    void before_tick(World& world, Time now);
    void start_seek(World& world);
    void finish_seek(World& old, Built built);

    const HostSettings& settings_;
    Environment& environment_;
    WorldScheduler& scheduler_;
    Checkpointer& checkpointer_;
    AccountRegistry& accounts_;
    std::map<std::string, World*> worlds_;
    std::map<std::string, Building> building_;
    std::list<Finished> finished_;  ///< Oldest first.
};

}  // namespace tumble::server
