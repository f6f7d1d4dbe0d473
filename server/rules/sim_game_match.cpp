// What rules ask of the server about matches, and about who sees what.

#include <cmath>

#include "protocol/json/document.hpp"
#include "protocol/message/text.hpp"
#include "server/rules/sim_game.hpp"
#include "server/sim/texts.hpp"

namespace tumble::server {
namespace {

bool is_finite(Vec3 v) { return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z); }

/// Adds a dash and up to nine digits, and cuts the name short if they would not fit.
std::string numbered_name(const std::string& name, std::uint64_t serial) {
    const std::string ending = "-" + std::to_string(serial % 1'000'000'000);
    return name.substr(0, max_world_name_bytes - ending.size()) + ending;
}

}  // namespace

Result<void> SimGame::ask_server(ServerAction action, const Check& fault) {
    if (fault) return fail(fault->message());
    if (outbox_.actions.size() >= max_actions_per_tick) {
        return fail("over the limit of " + std::to_string(max_actions_per_tick) + " worlds, moves and kicks in a tick");
    }
    outbox_.actions.push_back(std::move(action));
    return {};
}

Result<std::string> SimGame::create_world(NewWorld world) {
    if (world.name.empty()) world.name = numbered_name(name_, world_serial_++);
    Check fault = inside("name", check_world_name(world.name));
    if (!fault) fault = inside("scene", check_word(world.scene, max_name_bytes));
    if (!fault) fault = check_params(world.params, world.seed);
    return ask_server(world, fault).map([&] { return world.name; });
}

Result<void> SimGame::move_player(PlayerId player, std::string world, std::string team) {
    Check fault = inside("world", check_world_name(world));
    if (!fault) fault = inside("team", check_word(team));
    if (bots_.inputs.contains(player)) fault = Fault{"a bot cannot leave its world: kick it, and add one in the other"};
    return check_present(player).and_then(
        [&] { return ask_server(MovePlayer{player, std::move(world), std::move(team)}, fault); });
}

Result<void> SimGame::kick(PlayerId player, std::string reason) {
    const Check fault = check_kick_reason(reason);
    if (!fault && bots_.inputs.contains(player)) {
        bots_.changes.push_back({player, false});
        return {};
    }
    return check_present(player).and_then([&] { return ask_server(KickPlayer{player, std::move(reason)}, fault); });
}

Result<void> SimGame::finish(std::string result, const FinishOptions& options) {
    if (result.size() > max_result_bytes) {
        return fail("result: must be at most " + std::to_string(max_result_bytes) + " bytes of JSON");
    }
    const Result<json::Document> document = json::Document::parse(std::move(result));
    if (!document) return fail("result: " + document.error().message);
    const std::string text = json::text_of(document->root());
    return ask_server(Finish{text, options.again}, {}).map([&] { result_ = text; });
}

Result<void> SimGame::set_team(PlayerId player, std::string team) {
    if (const Check fault = inside("team", check_word(team))) return fail(fault->message());
    return check_present(player).map([&] {
        if (players_.at(player).team == team) return;
        players_.at(player).team = std::move(team);
        outbox_.viewers.push_back(player);
    });
}

Result<void> SimGame::set_view(PlayerId player, const View& view) {
    // Otherwise a client would see all that it asks for between joining and the rules' first call.
    if (!settings().fixed_views) return fail("the scene's world needs \"fixed_views\": true");
    if (view.radius < 0 || !std::isfinite(view.radius)) return fail("radius: must be 0 or a positive number");
    if (!is_finite(view.center)) return fail("center: must be finite");
    if (view.body != BodyId::None && find(view.body) == nullptr)
        return fail("body: no body with id " + id_text(view.body));
    return check_present(player).map([&] {
        const auto [entry, is_new] = views_.try_emplace(player);
        if (std::exchange(entry->second, view) != view || is_new) outbox_.viewers.push_back(player);
    });
}

void SimGame::draw(const DebugLine& line) {
    // The wire cannot carry a number that is not finite.
    const bool finite = is_finite(line.from) && is_finite(line.to) && std::isfinite(line.seconds);
    if (finite && outbox_.lines.size() < max_lines_per_tick) outbox_.lines.push_back(line);
}

}  // namespace tumble::server
