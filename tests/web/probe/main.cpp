// The native side of the WebAssembly tests and benchmark.
//   wasm_probe record SCENE TICKS TAPE   runs a scene, writes its tape, and prints each tick's hash
//   wasm_probe rollback TAPE TICKS       prints the ms that a rollback of that length takes at each tick

#include <chrono>
#include <fstream>
#include <iostream>
#include <iterator>
#include <random>

#include "protocol/codec/table.hpp"
#include "protocol/session/input_frames.hpp"
#include "server/assets/scene_file.hpp"
#include "server/rules/control_runner.hpp"
#include "server/rules/rules_runner.hpp"
#include "tests/web/probe/tape.hpp"

namespace tumble::test {
namespace {

constexpr std::array players{PlayerId{1}, PlayerId{2}};

template <class Value>
Value value_of(Result<Value> result) {
    if (!result) throw std::runtime_error(result.error().message);
    if constexpr (!std::is_void_v<Value>) return std::move(*result);
}

Tape tape_of(const server::Scene& scene) {
    Tape tape{scene.world, scene.bodies, scene.joints, {}, scene.prefabs, scene.instances};
    for (const Field& field : scene.fields) tape.fields.push_back({field});
    if (!scene.control) return tape;
    tape.control.push_back({scene.control->name, scene.control->source});
    for (const auto& [name, source] : scene.control->modules) tape.control.push_back({name, source});
    return tape;
}

/// Each player turns, jumps and presses a button at random, three times a second. Both head for the middle at first.
void change_inputs(std::vector<TapeInput>& inputs, Tick tick, std::mt19937& random) {
    std::uniform_real_distribution<float> axis(-1, 1);
    for (auto& [player, frame] : inputs) {
        frame.pressed = 0, frame.jump = 0;
        if (tick % 20 != 0) continue;
        const float inward = player == players[0] ? 3 : -3;
        frame.move = frame.aim = {tick < 120 ? inward : 4 * axis(random), 0, tick < 120 ? 0 : 4 * axis(random) - 2};
        frame.axes = {axis(random), axis(random), 0, 0};
        frame.pressed = axis(random) > 0 ? 1 : 0;
        frame.jump = axis(random) > 0.5F ? 4 : 0;
    }
}

void record(const std::string& file, Tick ticks, const std::string& out) {
    server::Scene scene = value_of(server::load_scene(file));
    Tape tape = tape_of(scene);
    const auto sim = value_of(server::Simulation::create(std::move(scene)));
    sim->record_requests();
    const auto control = value_of(server::ControlRunner::create(*sim));
    const auto rules = value_of(server::RulesRunner::create(*sim, {.world = "main"}));
    physics::Workers workers;
    std::mt19937 random(static_cast<std::uint32_t>(ticks));
    std::vector<TapeInput> inputs;
    for (Tick tick = 0; tick < ticks; ++tick) {
        if (rules) {
            rules->begin_tick();
            for (std::size_t i = inputs.size(); i < players.size(); ++i) {
                rules->join({players[i], "player"});
                inputs.push_back({players[i]});
            }
            change_inputs(inputs, tick, random);
            for (const auto& [player, frame] : inputs) rules->input({.player = player, .input = input_of(frame)});
            rules->end_tick();
            const server::Outbox outbox = rules->take_outbox();
            if (outbox.errors > 0) throw std::runtime_error(outbox.log.back().text);
        }
        for (const server::ScheduledCommand& due : sim->take_due_commands()) sim->apply(due.command, PlayerId::Server);
        TapeTick& taped = tape.ticks.emplace_back(TapeTick{.inputs = inputs});
        for (const server::RecordedRequest& request : sim->take_recorded())
            taped.commands.push_back({request.player, request.command});
        value_of(apply_inputs(*sim, inputs, control.function()));
        const server::StepReport report = sim->step(workers);
        sim->take_recorded();
        if (rules) rules->note(report.events);
        std::cout << sim->hash() << '\n';
    }
    flatbuffers::FlatBufferBuilder builder;
    builder.Finish(codec::write_table(builder, tape));
    std::ofstream(out, std::ios::binary)
        .write(reinterpret_cast<const char*>(builder.GetBufferPointer()), builder.GetSize());
}

void time_rollbacks(const std::string& file, std::size_t ticks) {
    std::ifstream stream(file, std::ios::binary);
    const std::vector<std::uint8_t> bytes(std::istreambuf_iterator<char>(stream), {});
    if (bytes.empty()) throw std::runtime_error("cannot read " + file);
    for (TapePlayer player = value_of(TapePlayer::open(bytes)); player.ticks_left() >= ticks; value_of(player.step())) {
        const auto start = std::chrono::steady_clock::now();
        value_of(player.run_ahead(ticks));
        std::cout << std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count()
                  << '\n';
    }
}

}  // namespace
}  // namespace tumble::test

int main(int count, char** words) try {
    const std::vector<std::string> arguments(words + 1, words + count);
    if (arguments.size() == 4 && arguments[0] == "record") {
        tumble::test::record(arguments[1], std::stoull(arguments[2]), arguments[3]);
    } else if (arguments.size() == 3 && arguments[0] == "rollback") {
        tumble::test::time_rollbacks(arguments[1], std::stoull(arguments[2]));
    } else {
        throw std::runtime_error("usage: wasm_probe record SCENE TICKS TAPE | rollback TAPE TICKS");
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
