#pragma once

#include "server/ops/routes.hpp"
#include "tests/host/rig.hpp"

namespace tumble::test {

inline const std::string api_token = "a-token-for-these-tests";

/// A rig whose server has a Lifecycle and the HTTP routes.
class Operated : public testing::Test {
protected:
    explicit Operated(const server::HostSettings& settings = {}) : rig(bouncing_balls(4), settings) {}

    /// Advances virtual time, and calls update() every 10 ms as a real server's event loop would.
    void run(Duration duration) {
        for (const Time end = rig.now() + duration; rig.now() < end;) {
            rig.run(10ms);
            update();
        }
    }

    virtual void update() { lifecycle.update(rig.now()); }

    /// Makes an HTTP request from the loopback address, with the API token.
    server::WebResponse ask(std::string_view method, std::string_view path, std::string_view body = {}) {
        return ask({method, path, "Bearer " + api_token, body, netcode::Address::parse("127.0.0.1").value()});
    }

    /// Runs the rig until the response comes.
    server::WebResponse ask(const server::WebRequest& request) {
        std::optional<server::WebResponse> response;
        EXPECT_TRUE(routes.answer(request, [&](server::WebResponse given) { response = std::move(given); }));
        rig.run_until([&] { return response.has_value(); });
        return response.value();
    }

    /// The value of a series in /metrics. `series` leaves out the prefix "tumble_".
    double metric(const std::string& series) {
        const std::string text = ask("GET", "/metrics").body;
        const std::string start = "\ntumble_" + series + ' ';
        const std::size_t at = text.find(start);
        if (at == text.npos) throw std::runtime_error("no metric " + series);
        return std::stod(text.substr(at + start.size()));
    }

    Rig rig;
    server::LogSink log = [this](server::LogLevel /*level*/, std::string_view line) { (rig.logged += line) += '\n'; };
    std::function<void()> on_save = [] {};
    server::Lifecycle lifecycle{{.drain_seconds = 5, .stall_seconds = 3}, rig.host, log, [this] { on_save(); }};
    server::Routes routes{
        {rig.host, lifecycle, log, server::OperatorAccess::load({.token = {api_token}}).value(), scene_with_floor()}};
};

}  // namespace tumble::test
