#pragma once

#include "server/assets/scene_file.hpp"
#include "server/rules/rules_runner.hpp"
#include "tests/e2e/process.hpp"
#include "tests/host/rig.hpp"

namespace tumble::test {

using testing::HasSubstr;
using testing::StartsWith;

inline const server::PlayerInfo ann{PlayerId{1}, "ann"};
inline const server::PlayerInfo bob{PlayerId{2}, "bob", Role::Admin};

/// A floor, a ball above it, and a script called game.lua.
inline server::Scene scripted(std::string source) {
    server::Scene scene = scene_with_floor({ball("ball", {0, 1, 0})});
    scene.script = server::Script{"game.lua", std::move(source)};
    return scene;
}

/// A folder of the test's own, with a scene that names a script.
struct ScriptFolder : TemporaryFolder {
    explicit ScriptFolder(const std::string& source) { write("game.lua", source); }

    [[nodiscard]] server::Scene scene() const { return server::load_scene(scene_file).value(); }

    std::string scene_file = write("scene.json", R"({"rules": "game.lua"})");
};

/// A simulation and its rules, with no network.
class OfflineGame {
public:
    explicit OfflineGame(server::Scene scene, server::RulesRunner::Setup setup = {})
        : sim(server::Simulation::create(std::move(scene), {.resettable = true}).value()) {
        auto made = server::RulesRunner::create(*sim, std::move(setup));
        if (!made) throw std::runtime_error(made.error().message);
        runner = std::move(*made);
    }

    /// `requests` is called in the first tick, between begin_tick() and end_tick().
    void run(int ticks = 1, const std::function<void()>& requests = {}) {
        for (int tick = 0; tick < ticks; ++tick) {
            runner->begin_tick();
            if (tick == 0 && requests) requests();
            runner->end_tick();
            const server::Outbox outbox = runner->take_outbox();
            for (const auto& [error, text] : outbox.log) (error ? errors : printed).push_back(text);
            messages.insert(messages.end(), outbox.messages.begin(), outbox.messages.end());
            runner->note(sim->step(workers_).events);
        }
    }

    [[nodiscard]] std::string value(std::string_view key) const {
        const auto found = sim->values().find(key);
        return found == sim->values().end() ? "" : found->second;
    }

    std::unique_ptr<server::Simulation> sim;
    std::unique_ptr<server::RulesRunner> runner;
    std::vector<std::string> printed;
    std::vector<std::string> errors;
    std::vector<server::Outbox::Message> messages;

private:
    physics::Workers workers_;
};

/// Runs `body` once as rules.tick, starting on line 2. Returns the first error, or else the first line printed.
inline std::string outcome_of(const std::string& body, server::RulesRunner::Setup setup = {}) {
    OfflineGame game(scripted("function rules.tick()\n" + body + "\nend"), std::move(setup));
    game.run();
    if (!game.errors.empty()) return game.errors.front();
    return game.printed.empty() ? "" : game.printed.front();
}

inline std::string load_error_of(const std::string& source) {
    const Result<void> loaded = check_script(*server::Simulation::create(scripted(source)).value());
    return loaded ? "" : loaded.error().message;
}

}  // namespace tumble::test
