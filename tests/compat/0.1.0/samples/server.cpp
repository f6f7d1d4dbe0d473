// Uses all of tumble::server, and plays on it. Usage: server CONFIG.toml

#include <set>
#include <thread>

#include <tumble/client.hpp>
#include <tumble/server.hpp>

#include "check.h"

using namespace tumble;
using server::Game;
using server::PlayerInfo;

namespace {

/// Sets a value for each function that is called.
class Witness final : public server::Rules {
    static void note(Game& game, const std::string& call) { CHECK(game.apply(SetValue{call, "called"}).ok()); }

    void start(Game& game) override {
        CHECK(game.settings().tick_rate == 60 && game.bodies().size() == game.body_count());
        CHECK(game.find("floor")->motion == Motion::Static && game.find_joint("axle")->kind == JointKind::Hinge);
        CHECK(game.state("box").value().position.x == 24 && !game.state("nobody"));
        game.log("the rules have started");
        note(game, "start");
    }

    void resume(Game& /*game*/, std::string_view /*saved*/) override { CHECK(false); }
    std::string save() override { return "nothing"; }

    void join(Game& game, const PlayerInfo& player) override {
        CHECK(player.name == "Ada" && player.role == Role::Player && game.players().at(player.id) == player);
        CHECK(game.apply(Spawn{{.name = "own", .shape = Sphere{0.5}, .position = {0, 0.6, 0}}}, player.id).ok());
        note(game, "join");
    }

    void leave(Game& game, const PlayerInfo& player) override { CHECK(game.find("own")->owner == player.id); }

    void event(Game& game, const Event& event) override {
        CHECK(game.recall(event.a) != nullptr && event.tick == game.tick());
        note(game, "event");
    }

    Result<void> allow(Game& game, const PlayerInfo& /*player*/, const Command& command) override {
        note(game, "allow");
        if (std::holds_alternative<Despawn>(command)) return fail("it stays");
        return {};
    }

    Result<void> message(Game& game, const PlayerInfo& player, const Custom& message) override {
        CHECK(game.broadcast({"to all", message.data}));
        return game.send(player.id, message);
    }

    void input(Game& game, const PlayerInfo& player, const PlayerInput& input) override {
        CHECK(input.player == player.id && input.body == BodyId::None && input.moment >= 0);
        if (input.input.held == 1) note(game, "input");
    }

    void tick(Game& game) override {
        if (!game.values().contains("tick")) note(game, "tick");
    }
};

void play(server::Server& server, std::uint16_t port) {
    Network network;
    const auto client = network.connect("127.0.0.1:" + std::to_string(port), {.name = "Ada"}).value();
    std::set<std::string> told;
    client->on.result = [&](RequestId /*request*/, const CommandResult& result) { told.insert(result.error); };
    client->on.message = [&](const Custom& message) { told.insert(message.topic); };
    client->join();
    client->send(Despawn{"own"});
    client->send(Custom{"to one", "hello"});
    const auto wait_for = [&](const auto& list, const char* entry) {
        while (!list.contains(entry)) {
            CHECK(client->state() != Client::State::Closed);
            client->set_input({.held = 1});
            network.run_for(std::chrono::milliseconds(5));
        }
    };
    for (const char* news : {"it stays", "to all", "to one"}) wait_for(told, news);
    for (const char* call : {"start", "join", "event", "allow", "input", "tick"})
        wait_for(client->replica().values(), call);
    server.stop("the match is over");
    while (client->state() != Client::State::Closed) network.run_for(std::chrono::milliseconds(5));
    CHECK(client->goodbye().reason == CloseReason::ServerStopping && client->goodbye().detail == "the match is over");
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): it fails the test
    CHECK(argc == 2);
    CHECK(server::serve({.keys = {{"limits.clients", "many"}}}) == 2);

    const server::RulesFactory rules = [](const std::string& /*world*/) { return std::make_unique<Witness>(); };
    const std::unique_ptr<server::Server> server =
        server::Server::create({.config = argv[1], .keys = {{"port", "0"}, {"http_port", "0"}}, .rules = rules})
            .value();
    const server::Server::Listening listening = server->start().value();
    CHECK(listening.http_port != 0 && !listening.admin_secret.empty());
    const std::jthread player([&] { play(*server, listening.port); });
    CHECK(server->run());
}
