#include "client-sample/bots/scripted_player.hpp"

#include "client-sample/bots/driven_body.hpp"
#include "sdk/core/bare_client.hpp"

namespace tumble::bots {

ScriptedPlayer::ScriptedPlayer(Client& client, const predict::Predictor& predictor, const server::Script& script,
                               std::uint64_t seed, Log log)
    : client_(client), predictor_(predictor), source_(script), seed_(seed), log_(std::move(log)) {}

const ReplicaBody* ScriptedPlayer::choose_body() const {
    // A large world need not be searched while the server drives a character or a vehicle for the bot.
    const std::optional<InputReport>& report = client_.input_report();
    const ReplicaBody* driven = report ? client_.replica().find(report->body) : nullptr;
    if (driven != nullptr && can_drive(client_, driven->info) && driven->enabled() && is_steered(driven->info))
        return driven;
    std::vector<const ReplicaBody*> own = client_.replica().bodies();
    std::erase_if(own, [&](const ReplicaBody* body) { return !can_drive(client_, body->info); });
    return own.empty() ? nullptr : std::ranges::max(own, {}, fitness_to_drive);
}

Result<void> ScriptedPlayer::play() {
    if (!client_.joined()) return {};
    if (const RequestId join = BareClient::of(client_).updater().join(); std::exchange(join_, join) != join) {
        world_.emplace(client_, predictor_).log = log_;
        if (Result<void> loaded = script_.emplace(source_, seed_).load(); !loaded) return loaded;
    }
    if (const Tick now = world_->tick(); std::exchange(played_, now) == now) return {};
    const ReplicaBody* body = choose_body();
    const Result<PlayerInput> given = body != nullptr ? script_->call(*world_, body->info.id) : PlayerInput{};
    if (!given) return tl::unexpected(given.error());
    const bool must_name_body = given->body == BodyId::None && body != nullptr && !is_steered(body->info);
    client_.drive(must_name_body ? body->info.id : given->body);
    client_.set_input(given->input);
    return {};
}

}  // namespace tumble::bots
