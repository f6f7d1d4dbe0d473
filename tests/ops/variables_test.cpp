#include <gmock/gmock.h>

#include "server/ops/access.hpp"
#include "server/ops/config.hpp"

namespace tumble::server {
namespace {

TEST(Variables, TheyOverrideTheFile) {
    const Config config = parse_config("port = 1\nthreads = 2\nscene = 'a.json'\nkey_file = 'key'", "/etc",
                                       {{"TUMBLE_PORT", "3"},
                                        {"TUMBLE_SCENE", "b.json"},
                                        {"TUMBLE_LIMITS_CLIENTS_PER_ADDRESS", "4"},
                                        {"TUMBLE_WEB_ORIGINS", "https://a, https://b"},
                                        {"TUMBLE_LOG_FORMAT", "json"},
                                        {"PORT", "5"}})
                              .value();
    EXPECT_EQ(std::tuple(config.server.port, config.server.threads), std::tuple(3, 2));
    EXPECT_EQ(std::tuple(config.scene, config.server.key_file), std::tuple("b.json", "/etc/key"));
    EXPECT_EQ(config.host.limits.clients_per_address, 4U);
    EXPECT_THAT(config.server.origins, testing::ElementsAre("https://a", "https://b"));
    EXPECT_EQ(config.log.format, LogFormat::Json);
    EXPECT_THAT(config.warnings, testing::IsEmpty());
}

TEST(Variables, AWorldsPolicyStandsOnTheGeneralOneWhereverEachComesFrom) {
    const Config config = parse_config("[worlds.Red-Pit]\nmax_force = 1", "",
                                       {{"TUMBLE_POLICY_MAX_IMPULSE", "2"},
                                        {"TUMBLE_WORLDS_RED_PIT_MAX_SPEED", "3"},
                                        {"TUMBLE_WORLDS_MY_LOBBY_SPAWN_FIXED", "admins"}})
                              .value();
    const Policy& pit = config.host.policy_of("Red-Pit");
    EXPECT_EQ(std::tuple(pit.max_force, pit.max_impulse, pit.max_speed), std::tuple(1, 2, 3));
    const Policy& lobby = config.host.policy_of("my_lobby");
    EXPECT_EQ(std::tuple(lobby.spawn_fixed, lobby.max_impulse), std::tuple(Rank::Admin, 2));
}

TEST(Variables, ThoseOfKubernetesAndOfOtherProgramsAreLeftAlone) {
    const Config config = parse_config("", "",
                                       {{"TUMBLE_PORT", "udp://10.0.0.1:7000"},
                                        {"TUMBLE_HTTP_PORT", "tcp://10.0.0.2:80"},
                                        {"TUMBLE_PORT_7000_UDP_ADDR", "10.0.0.1"},
                                        {"TUMBLE_SERVICE_HOST", "10.0.0.1"},
                                        {"TUMBLE_SOAK_SEEDS", "8"},
                                        {"TUMBLE_TOKEN", "a client's"}})
                              .value();
    EXPECT_EQ(config_text(config), config_text({}));
    EXPECT_THAT(config.warnings, testing::IsEmpty());
}

TEST(Variables, ABadValueIsAnErrorAndAnUnknownNameAWarning) {
    EXPECT_EQ(parse_config("", "", {{"TUMBLE_THREADS", "many"}}).error().message,
              "TUMBLE_THREADS: must be a whole number from 0 to 256");
    EXPECT_EQ(parse_config("", "", {{"AGONES_SDK_HTTP_PORT", "0"}}).error().message,
              "AGONES_SDK_HTTP_PORT: must be a whole number from 1 to 65535");
    EXPECT_THAT(
        parse_config("", "", {{"TUMBLE_API_TOKN", "secret"}, {"TUMBLE_WORLDS_SPAWN", "admins"}})->warnings,
        testing::ElementsAre(R"(ignoring the unknown variable "TUMBLE_API_TOKN"; the nearest is "TUMBLE_API_TOKEN")",
                             testing::HasSubstr("TUMBLE_WORLDS_SPAWN")));
}

TEST(Variables, UnderAgonesThereIsADrainUnlessItIsTurnedOff) {
    const Variables agones{{"AGONES_SDK_HTTP_PORT", "9358"}};
    EXPECT_EQ(parse_config("", "", agones)->lifecycle.drain_seconds, 20);
    EXPECT_EQ(parse_config("drain_seconds = 0", "", agones)->lifecycle.drain_seconds, 0);
}

TEST(ConfigText, ItReadsBackTheSameButForTheToken) {
    Config config = parse_config(R"(
        scene = 'a "b" \c.json'
        proxies = ["10.0.0.1", "::1"]
        limits.timeout_seconds = 2.5
        policy.max_force = 1e18
        log.level = "error"
        worlds."a.b".spawn = "everyone"
    )",
                                 "")
                        .value();
    const std::string text = config_text(config);
    const Config again = parse_config(text, "").value();
    EXPECT_EQ(config_text(again), text);
    EXPECT_EQ(again.scene, R"(a "b" \c.json)");
    EXPECT_EQ(again.host.policy_of("a.b").spawn, Rank::Spectator);

    config.access.token = {"a-token-to-keep-secret"};
    EXPECT_THAT(config_text(config), testing::HasSubstr("\n# api.token is set, and not shown\n"));
    EXPECT_THAT(config_text(config), testing::Not(testing::HasSubstr("secret")));
}

TEST(OperatorAccess, AWeakTokenIsRefusedAndNotRepeated) {
    EXPECT_THAT(
        OperatorAccess::load({.token = {"hunter2"}}).error().message,
        testing::AllOf(testing::StartsWith("api.token: must be 16 to"), testing::Not(testing::HasSubstr("hunter"))));
    EXPECT_THAT(OperatorAccess::load({.private_networks = {"here"}}).error().message,
                testing::StartsWith("private_networks: "));
}

}  // namespace
}  // namespace tumble::server
