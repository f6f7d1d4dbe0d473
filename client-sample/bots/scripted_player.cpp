#include "client-sample/bots/scripted_player.hpp"

#include "sdk/core/bare_client.hpp"

namespace tumble::bots {
namespace {

/// Whether it is a vehicle or a character, even a limp one. The server finds such a body for input by itself.
bool is_steered(const BodyInfo& info) {
    return info.character || (info.traits && (info.traits->character || info.traits->vehicle));
}

/// The greatest is the one to play. A character that is disabled comes before the parts of its ragdoll.
auto fitness_to_play(const ReplicaBody* body) {
    return std::tuple(is_steered(body->info), body->enabled(), body->info.character, body->info.mass);
}

}  // namespace

ScriptedPlayer::ScriptedPlayer(Client& client, const predict::Predictor& predictor, const server::Script& script,
                               std::uint64_t seed, Log log)
    : client_(client), predictor_(predictor), source_(script), seed_(seed), log_(std::move(log)) {}

const ReplicaBody* ScriptedPlayer::choose_body() const {
    const auto is_own = [&](const ReplicaBody* body) {
        return body->info.owner == client_.player() && (body->info.character || body->info.motion == Motion::Dynamic);
    };
    // A large world need not be searched while the server drives a character or a vehicle for the bot.
    const std::optional<InputReport>& report = client_.input_report();
    const ReplicaBody* driven = report ? client_.replica().find(report->body) : nullptr;
    if (driven != nullptr && is_own(driven) && driven->enabled() && is_steered(driven->info)) return driven;
    std::vector<const ReplicaBody*> own = client_.replica().bodies();
    std::erase_if(own, std::not_fn(is_own));
    return own.empty() ? nullptr : std::ranges::max(own, {}, fitness_to_play);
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
