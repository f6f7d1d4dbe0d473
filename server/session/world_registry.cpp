#include "server/session/world_registry.hpp"

#include "protocol/message/text.hpp"
#include "server/assets/scene_file.hpp"
#include "server/sim/texts.hpp"

namespace tumble::server {
namespace {

constexpr std::size_t max_finished_worlds = 1024;

Result<void> restore_rules(World& world, const std::string& saved) {
    if (saved.empty()) return {};
    if (RulesRunner* rules = world.rules()) return rules->restore(saved);
    // The world's next checkpoint would lose the rules' state.
    return fail("it had rules in C++, which this program lacks");
}

Result<Scene> read_scene(const WorldRegistry::Recipe& recipe, const HostSettings& settings) {
    if (!recipe.scene_file.empty()) return load_scene(recipe.scene_file, simulation_limits(settings.limits));
    if (recipe.scene) return *recipe.scene;
    return named_scene(settings.scenes, recipe.scene_name, simulation_limits(settings.limits));
}

Result<Scene> scene_for(const WorldRegistry::Recipe& recipe, const HostSettings& settings) {
    Result<Scene> scene = read_scene(recipe, settings);
    if (!scene) return scene;
    if (!recipe.params.empty()) scene->params = recipe.params;
    if (recipe.seed) scene->seed = recipe.seed;
    scene->origin.own_params = !recipe.params.empty() || recipe.seed;
    return scene;
}

}  // namespace

WorldRegistry::WorldRegistry(const HostSettings& settings, Environment& environment, WorldScheduler& scheduler,
                             Checkpointer& checkpointer, AccountRegistry& accounts)
    : settings_(settings),
      environment_(environment),
      scheduler_(scheduler),
      checkpointer_(checkpointer),
      accounts_(accounts) {
    scheduler_.before_tick = std::bind_front(&WorldRegistry::before_tick, this);
}

Result<void> WorldRegistry::check_new(const std::string& name) const {
    if (const Check fault = inside("name", check_world_name(name))) return fail(fault->message());
    if (is_taken(name)) return fail("name: there is already a world named " + quote(name));
    if (full()) return fail("the server has its limit of " + std::to_string(settings_.limits.worlds) + " worlds");
    return {};
}

Result<void> WorldRegistry::check_quotas(const CreatorKeys& creator) const {
    if (creator.account.empty()) return {};
    const Limits& limits = settings_.limits;
    const auto made_by = [&](std::string CreatorKeys::* key) {
        const auto same = [&](const CreatorKeys& other) { return other.*key == creator.*key; };
        return std::ranges::count_if(worlds_, same, [](const auto& entry) -> auto& { return entry.second->creator; }) +
               std::ranges::count_if(building_, same, [](const auto& entry) -> auto& { return entry.second.creator; });
    };
    if (made_by(&CreatorKeys::account) >= limits.worlds_per_player) {
        return fail("a player may have made at most " + std::to_string(limits.worlds_per_player) + " worlds");
    }
    if (!creator.address.empty() && made_by(&CreatorKeys::address) >= limits.worlds_per_address) {
        return fail("the players at one address may have made at most " + std::to_string(limits.worlds_per_address) +
                    " worlds");
    }
    const auto reserved = static_cast<std::size_t>(limits.reserved_world_share * limits.worlds);
    if (size() + building_.size() + reserved >= limits.worlds) {
        return fail("the server keeps the last " + std::to_string(reserved) + " of its " +
                    std::to_string(limits.worlds) + " worlds for admins and the API");
    }
    return {};
}

/// All the worlds that one player has made share one budget for the bodies that are left behind in them.
void WorldRegistry::set_creator(World& world, const CreatorKeys& creator) {
    world.creator = creator;
    if (creator.account.empty()) return;
    world.bill_left_behind_to(accounts_.open("worlds of " + creator.account, environment_.now()));
}

World& WorldRegistry::insert(std::unique_ptr<World> world) {
    World& running = scheduler_.add(std::move(world));
    worlds_[running.name()] = &running;
    forget_finished(running.name());
    return running;
}

World& WorldRegistry::insert_new(std::unique_ptr<World> world, bool lasting,
                                 const std::shared_ptr<WorldCopy>& first_copy) {
    World& running = insert(std::move(world));
    running.lasting = lasting;
    checkpointer_.add(running, first_copy, environment_.now());
    environment_.log(LogLevel::Info, "world " + quote(running.name()) + " started with " +
                                         std::to_string(running.summary().bodies) + " bodies");
    return running;
}

Result<void> WorldRegistry::create(Recipe recipe, std::function<void(const Result<WorldInfo>&)> done) {
    if (Result<void> allowed = check_new(recipe.name); !allowed) return allowed;
    if (Result<void> allowed = check_quotas(recipe.creator_keys); !allowed) return allowed;
    if (const Check fault = check_params(recipe.params, recipe.seed)) return fail(fault->message());
    building_[recipe.name].creator = recipe.creator_keys;

    struct Build {
        Recipe recipe;
        Result<Prepared> prepared;
    };
    const auto build = std::make_shared<Build>(Build{std::move(recipe)});
    const auto work = [this, build](physics::Workers& /*workers*/) {
        const Recipe& wanted = build->recipe;
        build->prepared = scene_for(wanted, settings_).and_then([&](Scene&& scene) {
            return prepare(wanted.name, std::move(scene), wanted.creator);
        });
    };
    scheduler_.run(work, [this, build, done = std::move(done)] {
        const auto built = building_.extract(build->recipe.name);
        done(build->prepared.map([&](Prepared& prepared) {
            set_creator(*prepared.world, build->recipe.creator_keys);
            return insert_new(std::move(prepared.world), build->recipe.lasting, prepared.first_copy).info();
        }));
        for (const WorldScheduler::Callback& waiter : built.mapped().waiters) waiter();
    });
    return {};
}

Result<WorldRegistry::Prepared> WorldRegistry::prepare(const std::string& name, Scene scene, PlayerId creator) const {
    auto sim = Simulation::create(std::move(scene), simulation_limits(settings_.limits, creator));
    Built world = sim ? World::create(name, std::move(*sim), settings_, environment_) : tl::unexpected(sim.error());
    if (!world) return tl::unexpected(world.error());
    std::shared_ptr<WorldCopy> first_copy = checkpointer_.first_copy(**world, false);
    return Prepared{std::move(*world), std::move(first_copy)};
}

void WorldRegistry::replace(World& old, Prepared prepared) {
    old.evict(World::Successor::Reload);
    checkpointer_.erase(old);
    set_creator(*prepared.world, old.creator);
    insert_new(std::move(prepared.world), old.lasting, prepared.first_copy);
}

void WorldRegistry::after_build(const std::string& name, WorldScheduler::Callback callback) {
    building_.at(name).waiters.push_back(std::move(callback));
}

Result<void> WorldRegistry::add(std::string name, std::unique_ptr<Simulation> sim, bool lasting) {
    if (Result<void> allowed = check_new(name); !allowed) return allowed;
    Built world = World::create(std::move(name), std::move(sim), settings_, environment_);
    if (!world) return tl::unexpected(world.error());
    const std::shared_ptr<WorldCopy> first_copy = checkpointer_.first_copy(**world, false);
    insert_new(std::move(*world), lasting, first_copy);
    return {};
}

Result<void> WorldRegistry::restore(RestoredWorld stored) {
    const WorldNotes& notes = stored.notes;
    if (Result<void> allowed = check_new(notes.name); !allowed) return allowed;
    Built built = World::create(notes.name, std::move(stored.sim), settings_, environment_);
    if (!built) return tl::unexpected(built.error());
    if (Result<void> ruled = restore_rules(**built, notes.rules); !ruled) return ruled;

    World& world = insert(std::move(*built));
    if (world.rules() != nullptr) world.result = world.rules()->result();
    world.lasting = notes.lasting;
    set_creator(world, notes.creator);
    if (notes.paused) world.pause(0);
    for (const ReturningPlayer& returning : notes.players) {
        // A player who was leaving may also have come back before the copy was made.
        returning.identity.empty() ? world.queue_leave(returning.player) : world.awaited.push_back(returning);
    }
    checkpointer_.add(world, checkpointer_.first_copy(world, true), environment_.now());
    return {};
}

Result<void> WorldRegistry::play(std::string name, std::unique_ptr<Simulation> sim,
                                 std::shared_ptr<Playback> playback) {
    if (Result<void> allowed = check_new(name); !allowed) return allowed;
    Built world = World::create(std::move(name), std::move(sim), settings_, environment_, std::move(playback));
    if (!world) return tl::unexpected(world.error());
    insert(std::move(*world)).pause(0);
    return {};
}

void WorldRegistry::remove(const std::string& name) {
    const auto node = worlds_.extract(name);
    if (!node) return;
    World& world = *node.mapped();
    world.evict();
    checkpointer_.erase(world);
    if (world.result.empty()) return;
    finished_.push_back({world.info(), world.seed(), world.values(), world.result});
    if (finished_.size() > max_finished_worlds) finished_.pop_front();
}

const WorldRegistry::Finished* WorldRegistry::find_finished(const std::string& name) const {
    const auto found = std::ranges::find_if(finished_, [&](const Finished& one) { return one.info.name == name; });
    return found == finished_.end() ? nullptr : &*found;
}

void WorldRegistry::forget_finished(const std::string& name) {
    finished_.remove_if([&](const Finished& one) { return one.info.name == name; });
}

World* WorldRegistry::find(const std::string& name) const {
    const auto found = worlds_.find(name);
    return found == worlds_.end() ? nullptr : found->second;
}

std::vector<WorldInfo> WorldRegistry::list() const {
    std::vector<WorldInfo> infos;
    infos.reserve(worlds_.size());
    for (const auto& [name, world] : worlds_) infos.push_back(world->info());
    return infos;
}

void WorldRegistry::before_tick(World& world, Time now) {
    if (!world.lasting && world.time_empty(now) > from_seconds(settings_.limits.empty_world_seconds)) {
        environment_.log(LogLevel::Info, "world " + quote(world.name()) + " was empty, and is deleted");
        remove(world.name());
    } else if (world.recording()) {
        if (world.summary().tick >= world.recording()->last && !world.clock().halted()) {
            world.resume();
            world.pause(0);
        }
        if (world.seek_to) start_seek(world);
    }
}

/// A seek builds a new world, which takes the old one's name.
void WorldRegistry::start_seek(World& world) {
    const auto built = std::make_shared<Built>();
    const auto work = [this, &world, built, to = *std::exchange(world.seek_to, {})](physics::Workers& workers) {
        auto sim = world.playback()->seek(to, workers);
        *built = sim ? World::create(world.name(), std::move(*sim), settings_, environment_, world.playback())
                     : fail("the recording " + sim.error().message);
    };
    scheduler_.run(world, work, [this, &world, built] { finish_seek(world, std::move(*built)); });
}

void WorldRegistry::finish_seek(World& old, Built built) {
    if (old.evicted()) return;
    // The playback has moved on, so the old world is of no more use either way.
    old.evict(built ? World::Successor::Seek : World::Successor::None);
    worlds_.erase(old.name());
    if (!built) return environment_.log(LogLevel::Error, "world " + quote(old.name()) + ": " + built.error().message);
    World& world = insert(std::move(*built));
    world.seek_to = old.seek_to;
    if (old.clock().paused()) world.pause(0);
}

}  // namespace tumble::server
