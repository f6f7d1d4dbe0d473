// Uses what is new in tumble::server, and plays on it with a token and a predictor. Usage: server CONFIG.toml

#include <cmath>
#include <set>
#include <thread>

#include <tumble/client.hpp>
#include <tumble/predict.hpp>
#include <tumble/server.hpp>

#include "check.h"

using namespace tumble;
using server::Game;
using server::PlayerInfo;

namespace {

// The parts of a scene file.
[[maybe_unused]] void describe_parts(const Import& level, const Prefab& prefab) {
    CHECK(level == (Import{.file = "a.glb", .position = {}, .rotation = {}, .scale = 1, .prefix = "", .serve = true}));
    CHECK(prefab == (Prefab{.name = "a", .bodies = {}, .joints = {}, .file = "a.glb", .server_only = true}));
}

void read(const WorldReader& world) {
    CHECK(world.settings().tick_rate == 60 && world.bodies().size() == world.body_count());
    CHECK(world.find("floor")->motion == Motion::Static && world.state("floor") && !world.values().contains("laps"));
}

/// Walks at three times the input's speed, where the scene's control script would double it.
Result<void> sprint(ControlContext& world, const PlayerInput& given, Memory& memory) {
    read(world);
    if (!memory.contains("since")) world.log("a first step");
    memory.try_emplace("since", MemoryValue{static_cast<double>(world.tick()), MemoryKind::Integer});
    CHECK(world.apply(Move{given.body, {3 * given.input.move.x, 0, 0}}).ok());
    return given.input.pressed != 0 ? world.emit("sprint", "now") : Result<void>{};
}

class Lobby final : public server::Rules {
    void start(Game& game) override {
        read(game);
        CHECK(game.name() == "main" && game.seed() == 7 && game.params().find("laps") != std::string::npos);
        const Marker start{
            .name = "start", .position = {0, 0, -10}, .rotation = {0, 1, 0, 0}, .tag = "spawn", .data = "north"};
        CHECK(game.markers().at(0) == start);
        CHECK(game.vehicle("car").value().wheels.size() == 4 && game.definition("stash").value().visible_to);
        bot_ = game.add_bot(server::NewBot{.name = "Robo", .team = "blue"}).value().id;
        CHECK(game.players().at(bot_).bot && game.players().at(bot_).team == "blue");
    }

    void join(Game& game, const PlayerInfo& player) override {
        const Vec3 place{0, 0, player.bot ? 5.0 : -5.0};
        const BodyId body = game.apply(SpawnPrefab{"runner", player.name, place}, player.id).body;
        if (player.bot) {
            CHECK(game.set_input(bot_, {}, body) && game.set_input(bot_, {.move = {-1, 0, 0}}));
            return;
        }
        CHECK(player.account == "12" && player.claims.at("rank") == "gold" && player.team == "blue");
        game.draw(DebugLine{.from = {}, .to = {0, 1, 0}, .color = 0xff0000, .seconds = 1});
    }

    Result<void> message(Game& game, const PlayerInfo& player, const Custom& message) override {
        if (message.topic == "defect") return game.set_team(player.id, "red");
        CHECK(game.memory("Robo").contains("since") && game.state("Robo").value().velocity.x < -2.1);
        CHECK(game.kick(bot_, "") && game.finish("1", server::FinishOptions{.again = true}));
        const server::NewWorld match{
            .name = "final", .scene = "match", .params = R"({"mode": "duel"})", .seed = 5, .if_missing = true};
        return game.move_player(player.id, game.create_world(match).value(), "green");
    }

    PlayerId bot_{};
};

class Match final : public server::Rules {
    void join(Game& game, const PlayerInfo& player) override {
        CHECK(game.seed() == 5 && player.team == "green" && game.set_view(player.id, {.radius = 5}));
        CHECK(game.finish(R"({"winner": "green"})") && game.kick(player.id, "you have won"));
    }
};

void play(server::Server& server, std::uint16_t port) {
    const std::string address = "127.0.0.1:" + std::to_string(port);
    const TokenOptions terms{.servers = {address},
                             .name = "Ada",
                             .worlds = {"main"},
                             .client_id = 12,
                             .claims = {{"rank", "gold"}, {"team", "blue"}}};
    Network network;
    const auto client = network.connect(address, {.token = make_token(std::string(64, '1'), terms).value()}).value();
    std::set<std::string> told;
    client->on.status = [&](const WorldStatus& status) { told.insert(status.moved_to); };
    client->on.control_event = [&](const ControlEvent& event) { told.insert(event.name + ' ' + event.data); };
    client->join({.predict = true});
    predict::Predictor predictor(*client, {.control = sprint});
    const auto until = [&](const auto& condition) {
        while (!condition()) {
            CHECK(client->state() != Client::State::Closed);
            network.run_for(std::chrono::milliseconds(5));
            client->set_input({.move = {1, 0, 0}, .pressed = 1});
            predictor.update();
        }
    };
    const Replica& replica = client->replica();
    until([&] {
        const ReplicaBody* own = replica.find(predictor.body());
        return own != nullptr && predictor.state(*own).velocity.x > 2.9 && own->state().velocity.x > 2.9 &&
               told.contains("sprint now");
    });
    CHECK(predictor.problem().empty() && replica.find("stash") == nullptr);
    client->send(Custom{"defect", ""});
    until([&] { return replica.find("stash") != nullptr; });
    client->send(Custom{"match", ""});
    until([&] { return client->state() == Client::State::Closed; });
    CHECK(told.contains("final") && client->goodbye().reason == CloseReason::Kicked);
    CHECK(client->goodbye().detail == "you have won");
    server.stop("the match is over");
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): it fails the test
    CHECK(argc == 2);
    const auto rules = [](const std::string& world) -> std::unique_ptr<server::Rules> {
        if (world == "main") return std::make_unique<Lobby>();
        return std::make_unique<Match>();
    };
    const server::ControlFactory control = [](const std::string& /*world*/) { return Control(sprint); };
    const server::Options options{
        .config = argv[1], .keys = {{"port", "0"}, {"http_port", "0"}}, .rules = rules, .control = control};
    const std::unique_ptr<server::Server> server = server::Server::create(options).value();
    const std::uint16_t port = server->start().value().port;
    const std::jthread player([&] { play(*server, port); });
    CHECK(server->run());
}
