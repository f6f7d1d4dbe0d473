// A whole game server with its rules in C++. Each player gets a character, and whoever reaches the coin scores.
// Usage: coin-rush [CONFIG.toml]. The scene needs a floor at y = 0.

#include <cmath>

#include <tumble/server.hpp>

namespace {

using namespace tumble;
using server::Game;
using server::PlayerInfo;

class CoinRush final : public server::Rules {
    void start(Game& game) override { place_coin(game); }

    // The scores are values, which are stored with the world. The round is all that only the rules know.
    std::string save() override { return std::to_string(round_); }
    void resume(Game& /*game*/, std::string_view saved) override { round_ = std::stoi(std::string(saved)); }

    void join(Game& game, const PlayerInfo& player) override {
        if (player.role == Role::Spectator) return;
        const Capsule figure{{0, 0.4, 0}, {0, 1.4, 0}, 0.4};
        const Vec3 place{static_cast<double>(game.players().size() % 8), 0, 0};
        game.apply(Spawn{{.shape = figure, .position = place, .character = Character{}, .tag = "runner"}}, player.id);
    }

    void leave(Game& game, const PlayerInfo& player) override { game.apply(SetValue{score_key(player.id)}); }

    Result<void> allow(Game& /*game*/, const PlayerInfo& /*player*/, const Command& command) override {
        const auto* move = std::get_if<Move>(&command);
        if (move == nullptr) return fail("you may only run");
        if (std::hypot(move->velocity.x, move->velocity.z) > 6 || move->jump > 6) return fail("nobody is that fast");
        return {};
    }

    void event(Game& game, const Event& event) override {
        const BodyInfo* coin = game.find(event.a);
        const BodyInfo* runner = game.find(event.b);
        if (event.kind != EventKind::TriggerEnter || coin == nullptr || runner == nullptr) return;
        if (coin->tag != "coin" || runner->tag != "runner") return;

        const Values& scores = game.values();
        const std::string key = score_key(runner->owner);
        game.apply(SetValue{key, std::to_string(scores.contains(key) ? std::stoi(scores.at(key)) + 1 : 1)});
        (void)game.send(runner->owner, {"coin", "The coin is yours"});
        game.apply(Despawn{event.a});
        place_coin(game);
    }

    void place_coin(Game& game) {
        const double angle = 2.4 * ++round_;
        game.apply(Spawn{{.name = "coin",
                          .shape = Sphere{0.5},
                          .motion = Motion::Static,
                          .position = {3 * std::cos(angle), 1, 3 * std::sin(angle)},
                          .trigger = true,
                          .tag = "coin"}});
    }

    static std::string score_key(PlayerId player) {
        return "player " + std::to_string(static_cast<std::uint64_t>(player));
    }

    int round_ = 0;
};

}  // namespace

int main(int argc, char** argv) {
    return server::serve({.config = argc > 1 ? argv[1] : "",
                          .rules = [](const std::string& /*world*/) { return std::make_unique<CoinRush>(); }});
}
