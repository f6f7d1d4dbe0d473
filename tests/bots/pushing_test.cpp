#include "tests/bots/fixture.hpp"

namespace tumble::test {
namespace {

class PushingBots : public WithBots {};

TEST_F(PushingBots, ForgetABodyThatChangesHandsAndIsThenDespawned) {
    (void)scene_with(R"(
        function rules.start()
          state.ball = world.spawn{shape = {type = "sphere", radius = 0.5}, position = {0, 0.5, 0}}
        end
        function rules.join(player) state.player, state.ticks = player.id, 0 end
        function rules.tick()
          if not state.player then return end
          state.ticks = state.ticks + 1
          if state.ticks == 30 then world.set{body = state.ball, owner = state.player} end
          if state.ticks == 40 then world.despawn(state.ball) end
          if state.ticks == 100 then world.set_value("phase", "over") end
        end)");
    const ServerProcess server({"--scene", scenes.path() / "game.json"});
    const Process::Ended ended = run({"tumble-bots", server.address(), "--bots", "1", "--behaviour", "push", "--rate",
                                      "20", "--until", "phase=over", "--seconds", "500"});
    EXPECT_EQ(ended.status, 0) << ended.err;
}

}  // namespace
}  // namespace tumble::test
