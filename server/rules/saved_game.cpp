#include "server/rules/saved_game.hpp"

#include "protocol/json/read.hpp"
#include "protocol/json/write.hpp"
#include "protocol/message/descriptions.hpp"

namespace tumble::reflect {

template <>
inline constexpr auto description<server::PlayerInfo> =
    record("player", required("id", &server::PlayerInfo::id), required("name", &server::PlayerInfo::name),
           required("role", &server::PlayerInfo::role));

}  // namespace tumble::reflect

namespace tumble::server {

std::string write_game(const SavedGame& game) {
    std::vector<PlayerInfo> players;
    players.reserve(game.players.size());
    for (const auto& [id, player] : game.players) players.push_back(player);
    std::string out = "{";
    json::write_key(out, "version", saved_game_version);
    json::write_key(out, "started", game.started);
    json::write_key(out, "players", players);
    json::write_key(out, "events", game.events);
    return out.append("}\n").append(game.state);
}

Result<SavedGame> read_game(std::string_view bytes) {
    const std::size_t end = bytes.find('\n');
    const auto line = json::Document::parse(std::string(bytes.substr(0, end)));
    if (end == bytes.npos || !line || line->root().kind() != json::Kind::Object) return fail("is damaged");

    std::uint32_t version = 0;
    SavedGame game{.state = std::string(bytes.substr(end + 1))};
    std::vector<PlayerInfo> players;
    Check check = json::read_key(line->root(), "version", version);
    if (!check && version != saved_game_version) {
        check = {"is " + std::to_string(version) + ", not " + std::to_string(saved_game_version), "version"};
    }
    if (!check) check = json::read_key(line->root(), "started", game.started);
    if (!check) check = json::read_key(line->root(), "players", players);
    if (!check) check = json::read_key(line->root(), "events", game.events);
    if (check) return fail(check->message());
    for (const PlayerInfo& player : players) game.players.emplace(player.id, player);
    return game;
}

}  // namespace tumble::server
