// How a Host starts from what was stored, and stores it all at the end.

#include "server/session/host.hpp"

namespace tumble::server {
namespace {

/// Above the ids of the recorded players, whose bodies a viewer would otherwise own.
constexpr PlayerId last_recorded_player{std::uint64_t{1} << 52};

}  // namespace

Result<void> Host::restore(Archive& archive, RestoredState restored) {
    authenticator_.keep_tokens_in(archive, restored.ledger.tokens);
    checkpointer_.store_in(archive);
    poll_archive();
    returns_end_ = environment_.now() + from_seconds(settings_.storage.return_seconds);
    players_.skip_ids_through(restored.ledger.last_player);
    for (RestoredWorld& world : restored.worlds) {
        players_.skip_ids_through(world.sim->limits().creator);
        for (const ReturningPlayer& returning : world.notes.players) {
            players_.skip_ids_through(returning.player);
            if (!returning.identity.empty()) players_.expect(returning);
            authenticator_.expect(returning);
        }
        const std::string name = world.notes.name;
        if (const Result<void> opened = worlds_.restore(std::move(world)); !opened) {
            return fail("cannot restore world " + quote(name) + ": " + opened.error().message);
        }
    }
    players_.keep_ids_in(archive);
    return {};
}

/// Those who have not returned leave their worlds.
void Host::end_returns() {
    returns_end_ = Time::max();
    players_.forget_returning();
    authenticator_.forget_returning();
    for (const auto& [name, world] : worlds_.all()) {
        for (const ReturningPlayer& absent : std::exchange(world->awaited, {})) world->queue_leave(absent.player);
    }
}

Result<void> Host::play(std::string name, std::unique_ptr<Simulation> sim, std::shared_ptr<Playback> playback) {
    players_.skip_ids_through(last_recorded_player);
    return worlds_.play(std::move(name), std::move(sim), std::move(playback));
}

Result<void> Host::save() {
    Result<void> saved;
    for (const auto& [name, world] : worlds_.all()) {
        if (!checkpointer_.stores(*world)) continue;
        if (scheduler_.busy(*world)) {
            saved = fail("a world's tick did not end, so it keeps its last checkpoint");
        } else {
            checkpointer_.save(*world);
        }
    }
    return saved;
}

}  // namespace tumble::server
