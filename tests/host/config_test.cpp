#include "server/ops/config.hpp"

#include <gmock/gmock.h>

namespace tumble::server {
namespace {

TEST(Config, ReadsEachKindOfKey) {
    const Config config = parse_config(R"(
        bind = "::1"
        port = 9000.0
        open = true
        scene = "scenes/pit.json"
        snapshot_rate = 20
        [log]
        level = "warning"
        [limits]
        clients = 1_000
        timeout_seconds = 2.5
    )",
                                       "/etc/tumble")
                              .value();
    EXPECT_EQ(config.server.bind, "::1");
    EXPECT_EQ(config.server.port, 9000);
    EXPECT_EQ(config.server.http_port, 7780);
    EXPECT_TRUE(config.server.open);
    EXPECT_EQ(config.scene, "/etc/tumble/scenes/pit.json");
    EXPECT_EQ(config.host.snapshot_rate, 20);
    EXPECT_EQ(config.log.level, LogLevel::Warning);
    EXPECT_EQ(config.host.limits.clients, 1000U);
    EXPECT_EQ(config.host.limits.timeout_seconds, 2.5);
}

TEST(Config, ARefusalNamesThePlaceTheKeyAndTheCause) {
    const auto refusal = [](std::string_view text) { return parse_config(text, "").error().message; };
    EXPECT_EQ(refusal("[limits]\nclient = 3"),
              R"(line 2, column 1: unknown key "limits.client"; the nearest is "limits.clients")");
    EXPECT_EQ(refusal("port = 1.5"), "line 1, column 8: port: must be a whole number from 0 to 65535");
    EXPECT_EQ(refusal("port = \"80\""), "line 1, column 8: port: must be a whole number from 0 to 65535");
    EXPECT_EQ(refusal("snapshot_rate = nan"), "line 1, column 17: snapshot_rate: must be a number from 1 to 1000");
    EXPECT_EQ(refusal("open = 1"), "line 1, column 8: open: must be true or false");
    EXPECT_EQ(refusal("bind = [1]"), "line 1, column 8: bind: must be text in quotes");
    EXPECT_THAT(refusal("log.level = \"loud\""), testing::HasSubstr(R"(log.level: must be "debug")"));
    EXPECT_THAT(refusal("\n\nport = = 1"), testing::StartsWith("line 3, column 8: "));
}

TEST(Config, AnOverrideOfTheGeneralPolicyReachesAWorldThatHasKeysOfItsOwn) {
    const Overrides overrides{{"policy.spawn", "admins"}, {"policy.max_force", "2"}, {"worlds.pit.max_speed", "3"}};
    const Config config =
        parse_config("[worlds.pit]\nmax_force = 1\nmax_speed = 1", "", {{"TUMBLE_POLICY_SPAWN", "everyone"}}, overrides)
            .value();
    const Policy& pit = config.host.policy_of("pit");
    EXPECT_EQ(pit.spawn, Rank::Admin);
    EXPECT_EQ(pit.max_force, 1);
    EXPECT_EQ(pit.max_speed, 3);
}

TEST(Config, AKeyIsSetFromTextByTheSameRules) {
    Config config;
    EXPECT_TRUE(set_config_key(config, "threads", "3"));
    EXPECT_TRUE(set_config_key(config, "scene", "12"));
    EXPECT_TRUE(set_config_key(config, "open", "true"));
    EXPECT_FALSE(set_config_key(config, "threads", "4x"));
    EXPECT_FALSE(set_config_key(config, "threads", "-1"));
    EXPECT_EQ(std::tuple(config.server.threads, config.scene, config.server.open), std::tuple(3, "12", true));
}

}  // namespace
}  // namespace tumble::server
