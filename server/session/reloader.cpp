#include "server/session/reloader.hpp"

#include "server/assets/scene_file.hpp"
#include "server/assets/scene_inputs.hpp"

namespace tumble::server {
namespace {

/// An exporter writes a large file in pieces, so a file must stay the same for this long.
constexpr Duration watch_interval = std::chrono::milliseconds(250);

auto stamp_of(const std::filesystem::path& file) {
    std::error_code missing;
    return std::pair(std::filesystem::file_size(file, missing), std::filesystem::last_write_time(file, missing));
}

}  // namespace

void Reloader::reload(World& world, Done done) {
    struct Job {
        std::vector<std::filesystem::path> files;
        Result<std::optional<WorldRegistry::Prepared>> successor;
    };
    const auto job = std::make_shared<Job>();
    const auto work = [this, job, name = world.name(), old = world.scene(), seed = world.seed(),
                       creator = world.limits().creator](physics::Workers& /*workers*/) {
        Result<Scene> scene = load_scene(old->origin.file, simulation_limits(settings_.limits));
        if (!scene) return void(job->successor = tl::unexpected(scene.error()));
        job->files = files_of(scene->origin, scene->script, scene->control);
        if (scene->origin.digest == old->origin.digest) return;
        scene->origin.own_params = old->origin.own_params;
        if (old->origin.own_params) scene->params = old->params;
        if (old->origin.own_params || !scene->seed) scene->seed = seed;
        auto prepared = worlds_.prepare(name, std::move(*scene), creator);
        if (!prepared)
            return void(job->successor = fail(escape(old->origin.file.string()) + ": " + prepared.error().message));
        job->successor = std::move(*prepared);
    };
    scheduler_.run(work, [this, job, name = world.name(), old = world.scene(), done = std::move(done)] {
        World* current = worlds_.find(name);
        if (current == nullptr || current->scene() != old) return done(fail("name: the world was deleted or replaced"));
        if (const auto watched = watched_.find(name); watched != watched_.end()) {
            for (const std::filesystem::path& file : job->files)
                watched->second.stamps.try_emplace(file, stamp_of(file));
        }
        if (!job->successor) return done(tl::unexpected(job->successor.error()));
        if (!*job->successor) return done(Change::None);
        if (scheduler_.halted()) return done(fail("the server is stopping"));
        worlds_.replace(*current, std::move(**job->successor));
        done(Change::Scene);
    });
}

void Reloader::watch(Time now) {
    if (!settings_.watch || now < next_watch_ || scheduler_.halted()) return;
    next_watch_ = now + watch_interval;
    std::erase_if(watched_, [&](const auto& entry) { return worlds_.find(entry.first) == nullptr; });
    for (const auto& [name, world] : worlds_.all()) {
        if (!world->scene()->origin.file.empty()) watch(*world, watched_[name]);
    }
}

void Reloader::watch(World& world, Watched& watched) {
    if (watched.reloading) return;
    if (watched.scene.lock() != world.scene()) {
        // Only reading a restored world's scene tells which files it has.
        watched.edited = world.scene()->origin.inputs.empty();
        watched.scene = world.scene();
        for (const std::filesystem::path& file : world.input_files()) watched.stamps.try_emplace(file, stamp_of(file));
    }
    bool changing = false;
    for (auto& [file, stamp] : watched.stamps) {
        const auto before = std::exchange(stamp, stamp_of(file));
        changing = changing || stamp != before;
    }
    if (!std::exchange(watched.edited, changing) || changing) return;
    watched.reloading = true;
    reload(world, std::bind_front(&Reloader::after_watched_reload, this, world.name()));
}

void Reloader::after_watched_reload(const std::string& name, const Result<Change>& change) {
    if (watched_.contains(name)) watched_.at(name).reloading = false;
    const std::string start = "world " + quote(name);
    if (!change) return environment_.log(LogLevel::Error, start + " stays as it was: " + change.error().message);
    if (*change == Change::Scene) return environment_.log(LogLevel::Info, start + " has taken up its edited scene");
    World& world = *worlds_.find(name);
    if (!world.has_script()) return;
    environment_.log(LogLevel::Info, start + " reloads its script");
    world.queue({.action = Request::Reload{}});
    if (world.clock().paused()) world.pause(1);
}

}  // namespace tumble::server
