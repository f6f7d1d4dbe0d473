#pragma once

#include "server/session/world_registry.hpp"

namespace tumble::server {

/// Takes up edits of the files that worlds were made from.
class Reloader {
public:
    Reloader(const HostSettings& settings, Environment& environment, WorldRegistry& worlds, WorldScheduler& scheduler)
        : settings_(settings), environment_(environment), worlds_(worlds), scheduler_(scheduler) {}

    enum class Change : std::uint8_t {
        None,   ///< The scene is as it was, though its script may not be.
        Scene,  ///< A new world has taken the old one's place.
    };

    using Done = std::function<void(const Result<Change>&)>;

    /// Reads the world's scene again on a worker thread, and calls `done` later. After an error the world is as it was.
    /// Needs a world whose scene came from a file.
    void reload(World& world, Done done);

    /// With `watch`: reloads each world that has a file which changed and has since been left alone.
    void watch(Time now);

private:
    /// The size and the time of each file. Both are those of an error for one that is missing.
    using Stamps = std::map<std::filesystem::path, std::pair<std::uintmax_t, std::filesystem::file_time_type>>;

    struct Watched {
        std::weak_ptr<const Scene> scene;  ///< Tells this world from a later one of the same name.
        Stamps stamps;
        bool edited = false;
        bool reloading = false;
    };

    void watch(World& world, Watched& watched);
    void after_watched_reload(const std::string& name, const Result<Change>& change);

    const HostSettings& settings_;
    Environment& environment_;
    WorldRegistry& worlds_;
    WorldScheduler& scheduler_;
    std::map<std::string, Watched> watched_;
    Time next_watch_;
};

}  // namespace tumble::server
