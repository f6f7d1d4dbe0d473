#include "tests/web/probe/tape.hpp"

#include "protocol/codec/table.hpp"
#include "protocol/session/input_frames.hpp"
#include "server/control/script_control.hpp"

namespace tumble::test {

Result<void> apply_inputs(server::Simulation& sim, std::span<const TapeInput> inputs, const Control& control) {
    std::vector<server::TickInput> due;
    for (const auto& [player, frame] : inputs) due.push_back({{.player = player, .input = input_of(frame)}});
    sim.apply_input(due, {}, {}, control);
    for (const server::TickInput& input : due) {
        if (!input.refusal.empty()) return fail(input.refusal);
    }
    return {};
}

Result<TapePlayer> TapePlayer::open(Bytes bytes) {
    Result<Tape> tape = codec::read_record<Tape>(*flatbuffers::GetRoot<flatbuffers::Table>(bytes.data()));
    if (!tape) return tl::unexpected(tape.error());
    server::Scene scene{.world = tape->world,
                        .bodies = tape->bodies,
                        .joints = tape->joints,
                        .prefabs = tape->prefabs,
                        .instances = tape->instances};
    for (const AddField& add : tape->fields) scene.fields.push_back(add.field);
    auto sim = server::Simulation::create(std::move(scene));
    if (!sim) return tl::unexpected(sim.error());

    TapePlayer player;
    if (!tape->control.empty()) {
        std::map<std::string, std::string> modules;
        for (const ScriptFile& file : std::span(tape->control).subspan(1)) modules[file.name] = file.source;
        const ScriptFile& script = tape->control.front();
        Result<Control> control =
            server::lua::load_control(script.name, script.source, modules, server::lua::ControlSide::Client);
        if (!control) return tl::unexpected(control.error());
        player.control_ = std::move(*control);
    }
    player.tape_ = std::move(*tape);
    player.ahead_ = std::make_unique<server::Simulation>(**sim);
    player.sim_ = std::move(*sim);
    return player;
}

Result<std::uint64_t> TapePlayer::step() {
    return play_tick(*sim_).map([&] { return sim_->hash(); });
}

Result<void> TapePlayer::run_ahead(std::size_t ticks) {
    *ahead_ = *sim_;
    Result<void> played;
    for (std::size_t i = 0; i < ticks && played; ++i) played = play_tick(*ahead_);
    return played;
}

Result<void> TapePlayer::play_tick(server::Simulation& sim) {
    if (sim.tick() >= tape_.ticks.size()) return fail("the tape has ended");
    const TapeTick& tick = tape_.ticks[sim.tick()];
    for (const auto& [player, command] : tick.commands) {
        if (Result<void> done = sim.redo({.player = player, .command = command}); !done) return done;
    }
    return apply_inputs(sim, tick.inputs, control_).map([&] { sim.step(*workers_); });
}

}  // namespace tumble::test
