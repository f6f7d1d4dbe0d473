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
class Table {
public:
    explicit Table(server::Scene scene, server::RulesRunner::Setup setup = {})
        : sim(server::Simulation::create(std::move(scene), {.resettable = true}).value()) {
        auto made = server::RulesRunner::create(*sim, std::move(setup));
        if (!made) throw std::runtime_error(made.error().message);
        rules_runner = std::move(*made);
    }

    /// `requests` come in the middle of the first tick.
    void run(int ticks = 1, const std::function<void()>& requests = {}) {
        for (int tick = 0; tick < ticks; ++tick) {
            rules_runner->begin_tick();
            if (tick == 0 && requests) requests();
            rules_runner->end_tick();
            const server::Outbox outbox = rules_runner->take_outbox();
            for (const auto& [error, text] : outbox.log) (error ? errors : printed).push_back(text);
            mail.insert(mail.end(), outbox.mail.begin(), outbox.mail.end());
            rules_runner->note(sim->step(workers_).events);
        }
    }

    [[nodiscard]] std::string value(std::string_view key) const {
        const auto found = sim->values().find(key);
        return found == sim->values().end() ? "" : found->second;
    }

    std::unique_ptr<server::Simulation> sim;
    std::unique_ptr<server::RulesRunner> rules_runner;
    std::vector<std::string> printed;
    std::vector<std::string> errors;
    std::vector<server::Outbox::Letter> mail;

private:
    physics::Workers workers_;
};

/// The first error of one tick whose function has this body, which starts on line 2. Otherwise what it printed first.
inline std::string outcome_of(const std::string& body, server::RulesRunner::Setup setup = {}) {
    Table table(scripted("function rules.tick()\n" + body + "\nend"), std::move(setup));
    table.run();
    if (!table.errors.empty()) return table.errors.front();
    return table.printed.empty() ? "" : table.printed.front();
}

inline std::string load_error_of(const std::string& source) {
    const Result<void> sound = check_script(*server::Simulation::create(scripted(source)).value());
    return sound ? "" : sound.error().message;
}

}  // namespace tumble::test
