#include "client-sample/bots/walker.hpp"

#include <algorithm>
#include <numbers>
#include <utility>

#include "client-sample/bots/driven_body.hpp"

namespace tumble::bots {
namespace {

constexpr double walk_speed = 5;  // m/s
constexpr double jump_speed = 4;  // m/s
/// Further than this from its start, it heads back, so that it stays on a platform or in a room. In metres.
constexpr double home_range = 5;

/// How long it waits for a body before it spawns one, and before it tries that again.
constexpr Duration wait_for_body = std::chrono::milliseconds(1500);
constexpr std::string_view own_character_tag = "walking bot";

Command spawn_character(PlayerId player) {
    // Players stand on a spiral, about 2 m apart.
    const auto place = static_cast<double>(static_cast<std::uint64_t>(player) % 256);
    const std::complex<double> spot = std::polar(1.2 * std::sqrt(place), 2.4 * place);
    return Spawn{{.shape = Capsule{{0, 0.3, 0}, {0, 1.5, 0}, 0.3},
                  .position = {spot.real(), 2, spot.imag()},
                  .character = Character{},
                  .tag = std::string(own_character_tag)}};
}

/// A script can name another body while its character is disabled. A walker cannot, so it takes any enabled one first.
auto fitness_to_walk(const ReplicaBody* body) { return std::pair(body->enabled(), fitness_to_drive(body)); }

}  // namespace

std::optional<Command> Walker::play(Client& client, Time now) {
    const bool lost_body = chosen_ != BodyId::None && client.replica().find(chosen_) == nullptr;
    if (now < next_change_) return lost_body ? choose_body(client, now) : std::nullopt;
    const double seconds = between(random_, 0.15, 0.45);
    next_change_ = now + from_seconds(seconds);
    client.set_input(next_input(seconds));
    return choose_body(client, now);
}

Input Walker::next_input(double seconds) {
    const auto chance = [&](double share) { return between(random_, 0, 1) < share; };
    const double turn = between(random_, -0.5, 0.5) * std::numbers::pi;
    heading_ = std::abs(strayed_) > home_range ? std::arg(-strayed_) + turn / 2 : heading_ + turn;
    const std::complex<double> aim = std::polar(1.0, heading_), move = chance(0.1) ? 0 : walk_speed * aim;
    strayed_ += move * seconds;

    Input input{.move = {move.real(), 0, move.imag()}, .aim = {aim.real(), 0, aim.imag()}};
    if (chance(0.25)) input.held = input.pressed = chance(0.5) ? 1 : 2U << random_() % 3;
    if (chance(0.2)) input.jump = jump_speed;
    return input;
}

std::optional<Command> Walker::choose_body(Client& client, Time now) {
    // Nothing comes before a character, so a large world need not be searched while the bot has one.
    const ReplicaBody* driven = client.replica().find(chosen_);
    if (driven != nullptr && can_drive(client, driven->info) && driven->info.character && driven->enabled()) return {};

    std::vector<const ReplicaBody*> given;
    const ReplicaBody* spawned = nullptr;
    for (const ReplicaBody* body : client.replica().bodies()) {
        if (!can_drive(client, body->info)) continue;
        body->info.tag == own_character_tag ? void(spawned = body) : given.push_back(body);
    }
    chosen_ = given.empty() ? BodyId::None : std::ranges::max(given, {}, fitness_to_walk)->info.id;
    client.drive(chosen_);

    was_given_ = was_given_ || !given.empty();
    if (was_given_ && spawned != nullptr) return Despawn{spawned->info.id};
    // The server may be driving a character that is out of view.
    const bool has_body = spawned != nullptr || (client.input_report() && client.input_report()->body != BodyId::None);
    const bool due = spawns_at_ && now >= *spawns_at_ && !was_given_ && !has_body;
    if (!spawns_at_ || has_body || due) spawns_at_ = now + wait_for_body;
    return due ? std::optional(spawn_character(client.player())) : std::nullopt;
}

}  // namespace tumble::bots
