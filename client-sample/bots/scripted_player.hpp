#pragma once

#include "client-sample/bots/bot_script.hpp"
#include "client-sample/bots/bot_world.hpp"

namespace tumble::bots {

/// Plays through a client's input, as a bot's script decides.
class ScriptedPlayer {
public:
    using Log = std::function<void(std::string_view line)>;

    /// The first three must outlive it. `seed` is for the script's `math.random`, and `log` takes what it prints.
    ScriptedPlayer(Client& client, const predict::Predictor& predictor, const server::Script& script,
                   std::uint64_t seed, Log log);

    /// Call it once a frame, before the predictor's update. It calls the script at most once a tick, while the client
    /// has a body. In each world that the client joins, the script starts afresh.
    Result<void> play();

private:
    /// Null if the client has none.
    [[nodiscard]] const ReplicaBody* choose_body() const;

    Client& client_;
    const predict::Predictor& predictor_;
    const server::Script& source_;
    std::uint64_t seed_;
    Log log_;
    RequestId join_ = 0;  ///< The join that `world_` and `script_` were made for.
    std::optional<BotWorld> world_;
    std::optional<BotScript> script_;
    Tick played_ = 0;
};

}  // namespace tumble::bots
