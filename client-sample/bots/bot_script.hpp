#pragma once

#include <memory>

#include "protocol/message/input.hpp"
#include "server/sim/scene.hpp"

namespace tumble::bots {

class BotWorld;

/// Reads a bot's script, with the modules that it requires from its folder, and checks that it loads.
Result<server::Script> read_bot_script(const std::filesystem::path& file);
/// The bots' scripts in the gallery, by the names of their games.
std::map<std::string, std::filesystem::path> gallery_bot_scripts();

/// One bot's copy of a script that returns `function(body, memory)`, in a sandbox with the limits of rules.
class BotScript {
public:
    /// `script` must outlive it. `seed` is for `math.random`.
    BotScript(const server::Script& script, std::uint64_t seed);
    ~BotScript();
    BotScript(const BotScript&) = delete;
    BotScript& operator=(const BotScript&) = delete;

    /// Runs the top level. An error here and in call() has its file and line.
    Result<void> load();
    /// Needs a script that has loaded.
    Result<PlayerInput> call(BotWorld& world, BodyId body);

private:
    struct State;

    [[nodiscard]] Result<void> located(const Result<void>& done) const;

    const server::Script& script_;
    std::unique_ptr<State> state_;
};

}  // namespace tumble::bots
