// A user's own tests may run rules against a mock of Game.

#include <type_traits>

#include <gtest/gtest.h>

#include "server/rules/rules.hpp"

namespace tumble::test {
namespace {

/// Overrides only what release 0.1.0 declared. Do not add to it: if it no longer compiles, nor do users' mocks.
class MockGame final : public server::Game {
public:
    [[nodiscard]] Tick tick() const override { return 7; }
    [[nodiscard]] const WorldSettings& settings() const override { return settings_; }
    [[nodiscard]] const server::Players& players() const override { return players_; }
    [[nodiscard]] const Values& values() const override { return values_; }
    [[nodiscard]] std::vector<BodyId> bodies() const override { return {}; }
    [[nodiscard]] std::size_t body_count() const override { return 0; }
    [[nodiscard]] const BodyInfo* find(const BodyRef& /*body*/) const override { return nullptr; }
    [[nodiscard]] const JointInfo* find_joint(const JointRef& /*joint*/) const override { return nullptr; }
    [[nodiscard]] std::optional<BodyState> state(const BodyRef& /*body*/) const override { return {}; }
    [[nodiscard]] const BodyInfo* recall(BodyId /*body*/) const override { return nullptr; }
    CommandResult apply(const Command& /*command*/, PlayerId /*issuer*/) override { return {}; }
    Result<void> send(PlayerId /*player*/, Custom message) override { return broadcast(std::move(message)); }
    void log(std::string_view /*line*/) override {}

    Result<void> broadcast(Custom message) override {
        sent.push_back(std::move(message));
        return {};
    }

    std::vector<Custom> sent;

private:
    WorldSettings settings_;
    server::Players players_;
    Values values_;
};

static_assert(std::is_same_v<decltype(&server::Game::tick), Tick (server::Game::*)() const>);

TEST(RulesMock, RulesRunAgainstIt) {
    class Greeter final : public server::Rules {
    public:
        void join(server::Game& game, const server::PlayerInfo& player) override {
            (void)game.send(player.id, {"hello", player.name + " at " + std::to_string(game.tick())});
        }
    };
    MockGame mock;
    Greeter().join(mock, {PlayerId{1}, "ann"});
    ASSERT_EQ(mock.sent.size(), 1U);
    EXPECT_EQ(mock.sent[0].data, "ann at 7");
}

TEST(RulesMock, WhatItLeavesOutFindsNothingOrFails) {
    MockGame mock;
    server::Game& game = mock;
    const BodyRef body = BodyId{1};
    EXPECT_FALSE(game.vehicle(body).has_value());
    EXPECT_FALSE(game.definition(body).has_value());
    EXPECT_TRUE(game.memory(body).empty());
    EXPECT_TRUE(game.markers().empty());
    EXPECT_EQ(game.name() + game.params(), "");
    EXPECT_EQ(game.seed(), 0U);

    const PlayerId player{1};
    EXPECT_EQ(game.create_world({}).error().message, "this Game does not implement create_world");
    EXPECT_FALSE(game.move_player(player, "lobby", "").has_value());
    EXPECT_FALSE(game.kick(player, "").has_value());
    EXPECT_FALSE(game.add_bot({}).has_value());
    EXPECT_FALSE(game.set_input(player, {}).has_value());
    EXPECT_FALSE(game.finish("null").has_value());
    EXPECT_FALSE(game.finish("null", {.again = true}).has_value());
    EXPECT_FALSE(game.set_team(player, "red").has_value());
    EXPECT_FALSE(game.set_view(player, {}).has_value());
    game.draw({});
}

}  // namespace
}  // namespace tumble::test
