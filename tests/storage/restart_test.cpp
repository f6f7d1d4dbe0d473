#include "tests/storage/server_instance.hpp"

namespace tumble::test {
namespace {

class Restart : public Stored, public testing::WithParamInterface<Transport> {
protected:
    static ClientOptions as(std::string identity) { return {.transport = GetParam(), .identity = std::move(identity)}; }

    ClientOptions with_token(std::uint64_t client_id) {
        const TokenRequest request{.servers = {rig_server}, .client_id = client_id};
        return {.transport = GetParam(), .token = to_base64(mint_token(request, key, 1'800'000'000).value())};
    }

    netcode::Key key = netcode::random<netcode::Key>();
};

INSTANTIATE_TEST_SUITE_P(, Restart, testing::Values(Transport::Udp, Transport::Tcp), transport_name);

TEST_P(Restart, WhoeverReturnsInTimeHasItsBodiesAndTheOthersLeave) {
    auto instance = start();
    Seat &ann = instance->enter(as("ann")), &bob = instance->enter(as("bob"));
    const PlayerId ann_id = ann.client.player(), bob_id = bob.client.player();
    ASSERT_TRUE(ann.run(Spawn{ball("hers", {0, 1, 0})}).ok() && bob.run(Spawn{ball("his", {5, 1, 0})}).ok());
    instance->stop();
    instance.reset();
    // The grace period for returning players survives a second restart.
    start()->stop();

    instance = start();
    Seat &back = instance->enter(as("ann")), &twin = instance->enter(as("ann"));
    EXPECT_EQ(back.client.player(), ann_id);
    EXPECT_GT(twin.client.player(), bob_id);
    EXPECT_EQ(back.body("his").info.owner, bob_id);
    EXPECT_EQ(twin.run(Despawn{"hers"}).error, "body: \"hers\" is owned by another player");

    instance->run(5s);
    EXPECT_TRUE(back.sees("hers"));
    EXPECT_FALSE(back.sees("his"));
    EXPECT_GT(instance->enter(as("bob")).client.player(), twin.client.player());
    back.client.close();
    instance->run(1s);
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
    auto instance = start();
    Seat& ann = instance->enter(first);
    const PlayerId id = ann.client.player();
    ASSERT_TRUE(ann.run(Spawn{ball("hers", {0, 1, 0})}).ok());
    instance->run(1100ms);
    instance.reset();

    instance = start();
    const Seat& again = instance->rig.connect(first);
    ClientOptions other = with_token(43);
    other.identity = "42";
    EXPECT_NE(instance->enter(other).client.player(), id);
    instance->run(1s);
    EXPECT_NE(again.client.state(), Client::State::Connected);

    Seat& back = instance->enter(with_token(42));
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
    auto instance = start(scene);
    instance->enter(as("ann"));
    instance->enter(as("bob"));
    instance->run(100ms);
    instance->stop();
    instance.reset();

    instance = start();
    const Seat& back = instance->enter(as("ann"));
    instance->run(6s);
    EXPECT_EQ(back.client.replica().values().at("story"), "start join join resume leave ");
}

TEST_P(Restart, AWorldThatAPlayerMadeWaitsForIt) {
    settings.limits.empty_world_seconds = 1;
    auto instance = start();
    Seat& ann = instance->enter(as("ann"));
    ASSERT_TRUE(ann.await(ann.client.create_world("hers")).ok());
    instance->stop();
    instance.reset();

    instance = start();
    instance->run(3s);
    EXPECT_TRUE(instance->enter(as("ann"), "hers").run(AddField{Drag{1}}).ok()) << "only its creator may";
}

TEST_P(Restart, ALongIdentityIsRefused) {
    const auto instance = start();
    const Seat& seat = instance->rig.connect(as(std::string(65, 'x')));
    instance->run(1s);
    EXPECT_EQ(seat.client.goodbye().detail, "identity: must be at most 64 bytes");
}

}  // namespace
}  // namespace tumble::test
