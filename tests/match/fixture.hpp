#pragma once

#include "server/assets/scene_file.hpp"
#include "server/ops/routes.hpp"
#include "tests/storage/server_instance.hpp"

namespace tumble::test {

/// A server with a key, the API, a folder of scenes and a data folder.
class Match : public testing::Test {
protected:
    /// Starts it, or starts it again, with the scene "main.json".
    void serve() {
        if (instance) instance->stop();
        routes_.reset();
        lifecycle_.reset();
        instance.reset();
        instance.emplace(settings, server::load_scene(scenes.path() / "main.json").value());
        const server::LogSink log = [](server::LogLevel /*level*/, std::string_view /*line*/) {};
        lifecycle_.emplace(server::LifecycleSettings{}, rig().host, log, [] {});
        routes_.emplace(server::Routes::Context{rig().host, *lifecycle_, log,
                                                server::OperatorAccess::load({.token = {api_secret}}).value()});
    }

    Rig& rig() { return instance->rig; }
    void run(Duration duration) { instance->run(duration); }

    Seat& connect(std::uint64_t account, Grant grant, Transport transport = Transport::Tcp) {
        const TokenRequest request{{rig_server}, std::move(grant), account};
        const std::string token = to_base64(mint_token(request, key_, rig().wall_clock).value());
        return rig().connect({.transport = transport, .events_when_drawn = false, .token = token});
    }

    Seat& join(Seat& seat, const JoinWorld& terms = {}) {
        seat.client.join(terms);
        EXPECT_TRUE(rig().run_until([&] { return seat.client.joined(); }));
        run(200ms);
        return seat;
    }

    static std::string say(Seat& seat, Custom message) {
        return seat.await(seat.client.send(std::move(message))).error;
    }
    static std::string world_of(const Seat& seat) { return seat.client.replica().world().name; }

    static std::string value(const Seat& seat, std::string_view key) {
        const auto found = seat.client.replica().values().find(key);
        return found == seat.client.replica().values().end() ? "" : found->second;
    }

    server::WebResponse ask(std::string_view method, const std::string& path, std::string_view body = {}) {
        std::optional<server::WebResponse> response;
        routes_->answer(
            {method, path, std::string("Bearer ") + api_secret, body, netcode::Address::parse("127.0.0.1").value()},
            [&](server::WebResponse given) { response = std::move(given); });
        rig().run_until([&] { return response.has_value(); });
        return response.value();
    }

private:
    static constexpr const char* api_secret = "a-token-for-these-tests";
    const netcode::Key key_ = netcode::random<netcode::Key>();
    TemporaryFolder data_;

protected:
    TemporaryFolder scenes;
    server::HostSettings settings{.limits = {.empty_world_seconds = 2},
                                  .admission = {{key_}, {rig_server}},
                                  .storage = {.folder = data_.path()},
                                  .scenes = scenes.path()};
    std::optional<ServerInstance> instance;

private:
    std::optional<server::Lifecycle> lifecycle_;
    std::optional<server::Routes> routes_;
};

}  // namespace tumble::test
