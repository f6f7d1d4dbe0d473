#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "protocol/message/control.hpp"
#include "server/rules/game.hpp"

namespace tumble::server {

/// A game's rules for one world. Override what the game needs. They are called by one thread at a time, between steps.
/// An exception is logged and the world goes on; one from allow() or message() refuses the request.
class Rules {
public:
    virtual ~Rules() = default;

    /// The first call in a world that is new or was reset.
    virtual void start(Game& /*game*/) {}

    /// The first call in a world that was restored, with what save() gave. Its players do not join again.
    /// An exception keeps the server from starting.
    virtual void resume(Game& /*game*/, std::string_view /*saved*/) {}

    /// Returns the rules' own state, which a checkpoint stores alongside the world. An exception fails that
    /// checkpoint.
    [[nodiscard]] virtual std::string save() { return {}; }

    virtual void join(Game& /*game*/, const PlayerInfo& /*player*/) {}

    /// Called before the player's bodies are removed.
    virtual void leave(Game& /*game*/, const PlayerInfo& /*player*/) {}

    /// Something happened in the last step. Game::recall() finds a body that has gone since.
    virtual void event(Game& /*game*/, const Event& /*event*/) {}

    /// Called for each client command that the policy allows. An error refuses it, and goes to the client. Each
    /// body or joint that exists is given by its id, whatever the client called it.
    virtual Result<void> allow(Game& /*game*/, const PlayerInfo& /*player*/, const Command& /*command*/) { return {}; }

    /// Called for each custom message from a client. An error goes to the client.
    virtual Result<void> message(Game& /*game*/, const PlayerInfo& /*player*/, const Custom& /*message*/) {
        return fail("this world's rules take no messages");
    }

    /// A player's input for this tick, which has already driven its body.
    virtual void input(Game& /*game*/, const PlayerInfo& /*player*/, const PlayerInput& /*input*/) {}

    /// The last call before each step.
    virtual void tick(Game& /*game*/) {}
};

/// Makes the rules of the world with that name, or null to leave it to its scene's script. It is called when a world
/// is made and when it is reset, possibly on several threads at once.
using RulesFactory = std::function<std::unique_ptr<Rules>(const std::string& world)>;

/// Gives the control function of the world with that name, or an empty one to leave it to its scene's control script.
/// It is called when a world is made, possibly on several threads at once.
using ControlFactory = std::function<Control(const std::string& world)>;

}  // namespace tumble::server
