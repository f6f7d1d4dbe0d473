#include <csignal>
#include <fstream>

#include <gmock/gmock.h>

#include "protocol/admission/tokens.hpp"
#include "sdk/cpp/network.hpp"
#include "tests/e2e/process.hpp"
#include "tests/e2e/relay.hpp"

namespace tumble::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

/// A key, and a self-signed certificate for "localhost".
class Secure : public testing::Test {
protected:
    void SetUp() override {
        const Process::Ended made =
            run({"/usr/bin/env", "openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=test",
                 "-addext", "subjectAltName=DNS:localhost", "-keyout", tls_key, "-out", certificate});
        ASSERT_EQ(made.status, 0) << made.err;
    }

    ServerProcess& serve(std::vector<std::string> flags) {
        flags.insert(flags.end(), {"--key-file", key_file, "--log-level", "debug"});
        return server.emplace(flags);
    }

    ServerProcess& serve_tls() { return serve({"--tls-certificate", certificate, "--tls-key", tls_key}); }

    [[nodiscard]] std::string by_name() const { return "localhost:" + std::to_string(server->port); }

    std::string token_for(const std::string& address) {
        const Process::Ended minted = run(
            {"tumble", "token", "--key-file", key_file, "--server", address, "--name", "Ada", "--lifetime", "3600"});
        EXPECT_EQ(minted.status, 0) << minted.err;
        return minted.out;
    }

    Process::Ended visit(const std::string& token, std::vector<std::string> flags) {
        flags.insert(flags.begin(), {"tumble-client", "--token-file", folder.write("token", token)});
        return run(flags);
    }

    TemporaryFolder folder;
    std::string key = run({"tumble", "keygen"}).out;
    std::string key_file = folder.write("key", key);
    std::string certificate = folder.path() / "certificate.pem";
    std::string tls_key = folder.path() / "tls.pem";
    std::optional<ServerProcess> server;
};

TEST_F(Secure, ATokenLetsOneClientInAndReachesNoLog) {
    serve_tls();
    const std::vector<std::string> over_tls{by_name(), "--transport", "tcp", "--ca-file", certificate};
    const std::string token = token_for(server->address());
    EXPECT_EQ(visit(token, {}).status, 0);
    EXPECT_THAT(visit(token, over_tls).err, HasSubstr("has been used"));
    EXPECT_EQ(visit(token_for(by_name()), over_tls).status, 0);
    EXPECT_THAT(run({"tumble-client", by_name(), "--transport", "tcp"}).err, HasSubstr("needs a connect token"));

    server->signal(SIGTERM);
    const std::string log = server->wait().err;
    EXPECT_THAT(log, HasSubstr("Ada"));
    EXPECT_THAT(log, testing::Not(testing::AnyOf(HasSubstr(key.substr(0, 16)), HasSubstr(token.substr(100, 16)))));
}

TEST_F(Secure, TheClientKeepsItsTokenFromAServerThatItCannotVerify) {
    serve_tls();
    const std::string token = token_for(server->address());
    EXPECT_THAT(visit(token, {by_name(), "--transport", "tcp"}).err, HasSubstr("not trusted: self-signed"));
    EXPECT_THAT(visit(token, {server->address(), "--transport", "tcp", "--ca-file", certificate}).err,
                HasSubstr("not trusted: IP address mismatch"));
    EXPECT_EQ(visit(token, {by_name(), "--transport", "tcp", "--ca-file", certificate}).status, 0);
}

TEST_F(Secure, BotsMintTheirOwnTokens) {
    serve_tls();
    for (const char* transport : {"udp", "tcp"}) {
        const Process::Ended ended = run({"tumble-bots", by_name(), "--bots", "5", "--seconds", "0.5", "--transport",
                                          transport, "--key-file", key_file, "--ca-file", certificate});
        EXPECT_EQ(ended.status, 0) << ended.err;
    }
}

TEST_F(Secure, ATokenMustNameThePublicAddress) {
    serve({"--public-address", "127.0.0.2:9", "--tls-certificate", certificate, "--tls-key", tls_key});
    EXPECT_EQ(visit(token_for("127.0.0.2:9"), {server->address()}).status, 0);
    EXPECT_THAT(visit(token_for(server->address()), {by_name(), "--transport", "tcp", "--ca-file", certificate}).err,
                HasSubstr("public address"));
}

TEST_F(Secure, AClientResumesThroughADeclaredProxyThatCutsItOff) {
    serve({"--proxies", "127.0.0.0/8", "--tls-certificate", certificate, "--tls-key", tls_key});
    EXPECT_THAT(run({"tumble-client", server->address(), "--transport", "tcp"}).err, HasSubstr("PROXY protocol"));

    Relay relay(server->port, "PROXY TCP4 192.0.2.44 192.0.2.1 5555 443\r\n");
    Network network;
    const auto client =
        network
            .connect("localhost:" + std::to_string(relay.port()), {.transport = Transport::Tcp,
                                                                   .timeout = patience,
                                                                   .token = token_for(server->address()),
                                                                   .ca_file = certificate})
            .value();
    const auto await_answers = [&] {
        while (client->unanswered() > 0 && client->state() != Client::State::Closed) {
            network.run_for(2ms);
            relay.pump();
        }
    };
    client->join();
    client->send(Spawn{{.name = "mine", .shape = Sphere{0.5}, .position = {0, 5, 0}}});
    await_answers();
    relay.cut();
    std::string error = "no result";
    client->on.result = [&](RequestId /*request*/, const CommandResult& result) { error = result.error; };
    client->send(Despawn{"mine"});
    await_answers();
    EXPECT_EQ(error, "");
    EXPECT_GE(client->counters().resumes, 1U);

    server->signal(SIGTERM);
    EXPECT_THAT(server->wait().err, HasSubstr("192.0.2.44:5555 resumed"));
}

TEST_F(Secure, WorksOverIPv6) {
    if (!std::ifstream("/proc/net/if_inet6").ignore(1).good()) GTEST_SKIP() << "this machine has no IPv6 address";
    serve({"--bind", "::1", "--tls-certificate", certificate, "--tls-key", tls_key});
    const std::string address = "[::1]:" + std::to_string(server->port);
    EXPECT_EQ(visit(token_for(address), {}).status, 0);
    EXPECT_THAT(visit(token_for(address), {address, "--transport", "tcp", "--ca-file", certificate}).err,
                HasSubstr("IP address mismatch"));
}

TEST_F(Secure, BadSettingsAreNamedAndNoSecretIsPrinted) {
    const auto complaint = [](const std::vector<std::string>& command) {
        const Process::Ended ended = run(command);
        EXPECT_EQ(ended.status, 2) << ended.err;
        return ended.err;
    };
    const auto config = [&](const std::string& text) {
        return complaint({"tumble", "check", folder.write("a.toml", text)});
    };
    EXPECT_THAT(config("key_file = 'key'\nopen = true"), HasSubstr("not open"));
    EXPECT_THAT(config("key_file = 'tls.pem'"), HasSubstr("line 1: not a key"));
    EXPECT_THAT(config("tls.key = 'tls.pem'"), HasSubstr("needs both"));
    EXPECT_THAT(config("tls = {certificate = 'certificate.pem', key = 'key'}"), HasSubstr("PEM key"));
    EXPECT_THAT(config("proxies = ['10.0.0.0/8', 'x']"), HasSubstr("not an IP address"));
    EXPECT_THAT(complaint({"tumble", "token", "--key-file", key_file, "--lifetime", "0"}), HasSubstr("lifetime"));
    EXPECT_THAT(complaint({"tumble", "token", "--key-file", key}), testing::Not(HasSubstr(key.substr(0, 16))));
}

}  // namespace
}  // namespace tumble::test
