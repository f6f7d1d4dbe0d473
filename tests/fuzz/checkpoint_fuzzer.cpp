// A checkpoint is restored with its rules, stepped, and stored again.
#include "server/replication/frame.hpp"
#include "server/rules/rules_runner.hpp"
#include "server/storage/checkpoints.hpp"
#include "server/storage/stored_worlds.hpp"
#include "tests/fuzz/stored_files.hpp"

namespace tumble::fuzz {
namespace {

constexpr server::SimulationLimits limits{.resettable = true};

void play(server::RestoredWorld& world) {
    server::Simulation& sim = *world.sim;
    // The rules would otherwise read whatever file the input names.
    if (sim.script()) sim.set_script({sim.script()->name, sim.script()->source});
    const auto made = server::RulesRunner::create(sim, {.limits = {.instructions = 20'000, .bytes = 1 << 20}});
    if (!made) return;
    server::RulesRunner* rules = made->get();
    server::Frame frame(sim);
    if (rules != nullptr && !rules->restore(world.notes.rules)) return;

    physics::Workers workers;
    for (int tick = 0; tick < 3; ++tick) {
        if (rules != nullptr) rules->begin_tick();
        if (rules != nullptr) rules->end_tick();
        if (tick == 2) sim.reset();
        const server::StepReport report = sim.step(workers);
        frame.apply(sim, report);
        if (rules != nullptr) rules->note(report.events);
        for (const BodyId body : sim.bodies()) require_finite(sim.state(body));
    }

    server::WorldCopy copy{world.notes};
    sim.copy_to(copy.sim);
    require(rebuild_world(describe_world(copy), limits).has_value(), "what was restored can be stored and restored");
}

}  // namespace

void run(Bytes bytes) {
    try_as_file(bytes, server::FileKind::Checkpoint, scratch_folder() / "main/0000000001.checkpoint", [] {
        auto worlds =
            server::Checkpoints(scratch_folder()).restore(limits, [](auto /*level*/, const auto& /*line*/) {});
        if (!worlds) return require(!worlds.error().message.empty(), "a refusal says why");
        require(worlds->size() == 1, "no world is passed over in silence");
        play(worlds->front());
    });
}

}  // namespace tumble::fuzz
