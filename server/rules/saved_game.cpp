#include "server/rules/saved_game.hpp"

#include "protocol/json/read.hpp"
#include "protocol/json/write.hpp"
#include "protocol/session/descriptions.hpp"
#include "server/sim/bot_ids.hpp"

namespace tumble::server {

struct SavedPlayer {
    PlayerId id = PlayerId::Server;
    std::string name;
    Role role = Role::Player;
    std::string account;
    std::vector<KeyValue> claims;
    std::string team;
    std::optional<View> view;
    // A bot's held input.
    std::optional<Input> input;
    BodyId body = BodyId::None;
    double moment = 0;
};

}  // namespace tumble::server

namespace tumble::reflect {

template <>
inline constexpr auto description<Input> =
    record("input", field("move", &Input::move), field("aim", &Input::aim), field("held", &Input::held),
           field("pressed", &Input::pressed), field("jump", &Input::jump), field("axes", &Input::axes));

template <>
inline constexpr auto description<server::SavedPlayer> =
    record("player", required("id", &server::SavedPlayer::id), required("name", &server::SavedPlayer::name),
           required("role", &server::SavedPlayer::role), field("account", &server::SavedPlayer::account),
           field("claims", &server::SavedPlayer::claims), field("team", &server::SavedPlayer::team),
           field("view", &server::SavedPlayer::view), field("input", &server::SavedPlayer::input),
           field("body", &server::SavedPlayer::body), field("moment", &server::SavedPlayer::moment));

}  // namespace tumble::reflect

namespace tumble::server {

std::string write_game(const SavedGame& game) {
    std::vector<SavedPlayer> players;
    players.reserve(game.players.size());
    for (const auto& [id, player] : game.players) {
        SavedPlayer& saved =
            players.emplace_back(SavedPlayer{id, player.name, player.role, player.account, {}, player.team});
        for (const auto& [key, value] : player.claims) saved.claims.push_back({key, value});
        if (game.views.contains(id)) saved.view = game.views.at(id);
        const std::optional<PlayerInput> held = player.bot ? game.bots.inputs.at(id).next : std::nullopt;
        if (held) saved.input = held->input, saved.body = held->body, saved.moment = held->moment;
    }
    std::string out = "{";
    json::write_key(out, "version", saved_game_version);
    json::write_key(out, "started", game.started);
    json::write_key(out, "players", players);
    json::write_key(out, "events", game.events);
    if (!game.result.empty()) json::write_key(out, "result", game.result);
    if (game.bots.added > 0) json::write_key(out, "bots_added", game.bots.added);
    return out.append("}\n").append(game.state);
}

Result<SavedGame> read_game(std::string_view bytes) {
    const std::size_t end = bytes.find('\n');
    const auto line = json::Document::parse(std::string(bytes.substr(0, end)));
    if (end == bytes.npos || !line || line->root().kind() != json::Kind::Object) return fail("is damaged");

    std::uint32_t version = 0;
    SavedGame game{.state = std::string(bytes.substr(end + 1))};
    std::vector<SavedPlayer> players;
    Check check = json::read_key(line->root(), "version", version);
    if (!check && (version < 1 || version > saved_game_version)) {
        check = {"is " + std::to_string(version) + ", not 1 to " + std::to_string(saved_game_version), "version"};
    }
    if (!check) check = json::read_key(line->root(), "started", game.started);
    if (!check) check = json::read_key(line->root(), "players", players);
    if (!check) check = json::read_key(line->root(), "events", game.events);
    if (!check) check = json::read_key(line->root(), "result", game.result);
    if (!check) check = json::read_key(line->root(), "bots_added", game.bots.added);
    if (check) return fail(check->message());
    for (const SavedPlayer& saved : players) {
        PlayerInfo& player = game.players[saved.id] = {saved.id, saved.name, saved.role, saved.account, {}, saved.team};
        for (const auto& [key, value] : saved.claims) player.claims[key] = value;
        if (saved.view) game.views[saved.id] = *saved.view;
        player.bot = is_bot(saved.id);
        if (!player.bot) continue;
        HeldInput& held = game.bots.inputs[saved.id];
        if (saved.input) held.set({saved.id, saved.body, *saved.input, saved.moment});
        game.bots.added = std::max(game.bots.added, static_cast<std::uint64_t>(saved.id) - bot_id_base);
    }
    return game;
}

}  // namespace tumble::server
