#include "tests/storage/life.hpp"

namespace tumble::test {
namespace {

class Restart : public Stored, public testing::WithParamInterface<Transport> {
protected:
    static ClientOptions as(std::string identity) { return {.transport = GetParam(), .identity = std::move(identity)}; }

    ClientOptions with_token(std::uint64_t client_id) {
        const TokenRequest order{.servers = {rig_server}, .client_id = client_id};
        return {.transport = GetParam(), .token = to_base64(mint_token(order, key, 1'800'000'000).value())};
    }

    netcode::Key key = netcode::random<netcode::Key>();
};

INSTANTIATE_TEST_SUITE_P(, Restart, testing::Values(Transport::Udp, Transport::Tcp), transport_name);

TEST_P(Restart, WhoeverReturnsInTimeHasItsBodiesAndTheOthersLeave) {
    auto life = start();
    Seat &ann = life->enter(as("ann")), &bob = life->enter(as("bob"));
    const PlayerId ann_id = ann.client.player(), bob_id = bob.client.player();
    ASSERT_TRUE(ann.run(Spawn{ball("hers", {0, 1, 0})}).ok() && bob.run(Spawn{ball("his", {5, 1, 0})}).ok());
    life->stop();
    life.reset();
    // The wait survives a second restart.
    start()->stop();

    life = start();
    Seat &back = life->enter(as("ann")), &twin = life->enter(as("ann"));
    EXPECT_EQ(back.client.player(), ann_id);
    EXPECT_GT(twin.client.player(), bob_id);
    EXPECT_EQ(back.body("his").info.owner, bob_id);
    EXPECT_EQ(twin.run(Despawn{"hers"}).error, "body: \"hers\" is owned by another player");

    life->run(5s);
    EXPECT_TRUE(back.sees("hers"));
    EXPECT_FALSE(back.sees("his"));
    EXPECT_GT(life->enter(as("bob")).client.player(), twin.client.player());
    back.client.close();
    life->run(1s);
    EXPECT_FALSE(twin.sees("hers"));
}

TEST_P(Restart, AnIdIsNotGivenOutAgainEvenIfNoCheckpointSawIt) {
    settings.storage.checkpoint_seconds = 100;
    const PlayerId lost = start()->enter(as("ann")).client.player();
    EXPECT_GT(start()->enter(as("bob")).client.player(), lost);
}

TEST_P(Restart, WithAKeyOnlyTheTokensClientIdCountsAndAUsedTokenStaysUsed) {
    settings.admission = {{key}, {rig_server}};
    const ClientOptions first = with_token(42);
    auto life = start();
    Seat& ann = life->enter(first);
    const PlayerId id = ann.client.player();
    ASSERT_TRUE(ann.run(Spawn{ball("hers", {0, 1, 0})}).ok());
    life->run(1100ms);
    life.reset();

    life = start();
    const Seat& again = life->rig.connect(first);
    ClientOptions other = with_token(43);
    other.identity = "42";
    EXPECT_NE(life->enter(other).client.player(), id);
    life->run(1s);
    EXPECT_NE(again.client.state(), Client::State::Connected);

    Seat& back = life->enter(with_token(42));
    EXPECT_EQ(back.client.player(), id);
    EXPECT_TRUE(back.run(Despawn{"hers"}).ok());
}

TEST_P(Restart, RulesGoOnWithNoSecondStartOrJoin) {
    server::Scene scene = scene_with_floor();
    scene.script = {"count.lua", R"(
        local function note(word) state.story = (state.story or "") .. word .. " "; world.set_value("story", state.story) end
        function rules.start() note("start") end
        function rules.resume() note("resume") end
        function rules.join(p) note("join") end
        function rules.leave(p) note("leave") end)"};
    auto life = start(scene);
    life->enter(as("ann"));
    life->enter(as("bob"));
    life->run(100ms);
    life->stop();
    life.reset();

    life = start();
    const Seat& back = life->enter(as("ann"));
    life->run(6s);
    EXPECT_EQ(back.client.replica().values().at("story"), "start join join resume leave ");
}

TEST_P(Restart, AWorldThatAPlayerMadeWaitsForIt) {
    settings.limits.empty_world_seconds = 1;
    auto life = start();
    Seat& ann = life->enter(as("ann"));
    ASSERT_TRUE(ann.await(ann.client.create_world("hers")).ok());
    life->stop();
    life.reset();

    life = start();
    life->run(3s);
    EXPECT_TRUE(life->enter(as("ann"), "hers").run(AddField{Drag{1}}).ok()) << "only its creator may";
}

TEST_P(Restart, ALongIdentityIsRefused) {
    const auto life = start();
    const Seat& seat = life->rig.connect(as(std::string(65, 'x')));
    life->run(1s);
    EXPECT_EQ(seat.client.goodbye().detail, "identity: must be at most 64 bytes");
}

}  // namespace
}  // namespace tumble::test
