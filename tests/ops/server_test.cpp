#include "server/app/server.hpp"

#include <future>

#include <gmock/gmock.h>

#include "sdk/cpp/network.hpp"

namespace tumble::test {
namespace {

TEST(ServerLibrary, AProgramStartsItAndStopsItFromAnotherThread) {
    const auto server =
        server::Server::create({.keys = {{"port", "0"}, {"http_port", "0"}, {"log.level", "error"}}}).value();
    const std::uint16_t port = server->start().value().port;
    std::future<Result<void>> ran = std::async(std::launch::async, [&] { return server->run(); });

    Network network;
    const auto client = network.connect("127.0.0.1:" + std::to_string(port)).value();
    const auto closed = [&] { return client->state() == Client::State::Closed; };
    client->join();
    while (!client->joined() && !closed()) network.run_for(std::chrono::milliseconds(5));
    server->stop("the match is over");
    while (!closed()) network.run_for(std::chrono::milliseconds(5));
    EXPECT_EQ(describe(client->goodbye()), "server stopping: the match is over");
    EXPECT_TRUE(ran.get());
}

}  // namespace
}  // namespace tumble::test
