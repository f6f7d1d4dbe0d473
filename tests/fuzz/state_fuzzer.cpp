// What a script's rules saved is resumed, played on, saved and resumed again.
#include "protocol/channel/bytes.hpp"
#include "server/rules/rules_runner.hpp"
#include "tests/fuzz/fuzzing.hpp"
#include "tests/fuzz/saved_script.hpp"

namespace tumble::fuzz {
namespace {

struct ScriptedGame {
    std::unique_ptr<server::Simulation> sim = server::Simulation::create(saving_scene()).value();
    std::unique_ptr<server::RulesRunner> rules = server::RulesRunner::create(*sim, {}).value();
};

}  // namespace

void run(Bytes bytes) {
    const ScriptedGame first;
    const Result<void> restored = first.rules->restore(text_of(bytes));
    require(first.sim->values().empty(), "resuming leaves the world as it was stored");
    if (!restored) return require(!restored.error().message.empty(), "a refusal says why");
    first.rules->begin_tick();
    first.rules->end_tick();
    const Result<std::string> saved = first.rules->save();
    require(saved.has_value(), "what was resumed can be saved");

    const ScriptedGame second;
    require(second.rules->restore(*saved).has_value(), "what was saved can be resumed");
    require(second.rules->players() == first.rules->players(), "the players come back");
}

}  // namespace tumble::fuzz
