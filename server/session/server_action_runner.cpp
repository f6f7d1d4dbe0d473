#include "server/session/server_action_runner.hpp"

namespace tumble::server {
namespace {

Result<void> cannot_start(const std::string& world, const std::string& why) {
    return fail("start the world " + quote(world) + ": " + why);
}

WorldRegistry::Recipe recipe_for(const NewWorld& wanted, const World& from, const Environment& environment) {
    WorldRegistry::Recipe recipe{
        .name = wanted.name, .scene_name = wanted.scene, .params = wanted.params, .seed = wanted.seed};
    if (!wanted.scene.empty()) return recipe;
    recipe.scene = from.scene();
    recipe.scene_file = from.scene()->origin.file;
    if (recipe.params.empty()) recipe.params = from.scene()->params;
    // The asking world's scene may hold that world's own seed, and every match would then be the same.
    if (!recipe.seed) recipe.seed = environment.draw_seed();
    return recipe;
}

}  // namespace

ServerActionRunner::ServerActionRunner(Environment& environment, PlayerRegistry& players, WorldRegistry& worlds,
                                       WorldScheduler& scheduler)
    : environment_(environment), players_(players), worlds_(worlds) {
    scheduler.after_tick = std::bind_front(&ServerActionRunner::run_actions, this);
}

void ServerActionRunner::run_actions(World& from) {
    for (ServerAction& action : from.take_actions()) {
        if (!from.evicted()) report(from.name(), std::visit([&](auto& one) { return run(from, one); }, action));
    }
}

void ServerActionRunner::report(const std::string& from, const Result<void>& done) const {
    if (!done) environment_.log(LogLevel::Error, "world " + quote(from) + ": its rules cannot " + done.error().message);
}

Player* ServerActionRunner::find_in(const std::string& world, PlayerId id) const {
    Player* player = players_.find(id);
    const bool there = player != nullptr && player->world != nullptr && player->world->name() == world;
    return there && !player->joining ? player : nullptr;
}

Result<void> ServerActionRunner::run(World& from, NewWorld& wanted) {
    if (wanted.if_missing && worlds_.is_taken(wanted.name)) return {};
    if (!players_.admitting) return cannot_start(wanted.name, "the server is draining");
    const auto done = [this, maker = from.name(), name = wanted.name](const Result<WorldInfo>& world) {
        if (!world) report(maker, cannot_start(name, world.error().message));
    };
    const Result<void> started = worlds_.create(recipe_for(wanted, from, environment_), done);
    return started ? started : cannot_start(wanted.name, started.error().message);
}

Result<void> ServerActionRunner::run(World& from, MovePlayer& move) {
    if (!worlds_.is_building(move.world)) return send(from.name(), move);
    worlds_.after_build(move.world, [this, name = from.name(), move] { report(name, send(name, move)); });
    return {};
}

Result<void> ServerActionRunner::send(const std::string& from, const MovePlayer& move) {
    Player* player = find_in(from, move.player);
    if (player == nullptr) return {};
    if (worlds_.find(move.world) == nullptr) {
        return fail("move " + player->label() + ": no world named " + quote(move.world));
    }
    player->invitation = {move.world, move.team};
    player->world->send_away(*player, move.world);
    player->connection.flush(environment_.now());
    return {};
}

Result<void> ServerActionRunner::run(World& from, KickPlayer& kick) {
    const Player* player = players_.find(kick.player);
    if (player == nullptr) return {};
    environment_.log(LogLevel::Info, "world " + quote(from.name()) + " kicks " + player->label());
    player->kick(std::move(kick.reason));
    return {};
}

Result<void> ServerActionRunner::run(World& from, Finish& finish) {
    from.result = std::move(finish.result);
    if (!finish.again) from.lasting = false;
    environment_.log(LogLevel::Info, "world " + quote(from.name()) + " has finished");
    return {};
}

}  // namespace tumble::server
