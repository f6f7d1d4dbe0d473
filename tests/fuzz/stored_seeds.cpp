// Writes first inputs for the fuzzers of stored files and saved state, each into FOLDER/NAME/corpus.
#include <fstream>
#include <iostream>

#include "protocol/admission/tokens.hpp"
#include "protocol/channel/bytes.hpp"
#include "server/assets/scene_file.hpp"
#include "server/rules/rules_runner.hpp"
#include "server/storage/encoding.hpp"
#include "server/storage/ledger_file.hpp"
#include "server/storage/stored_worlds.hpp"
#include "server/world/tick_log.hpp"
#include "tests/fuzz/saved_script.hpp"

namespace tumble::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr int recorded_ticks = 20;

void must(const Result<void>& done) {
    if (!done) throw std::runtime_error(done.error().message);
}

void write_file(const fs::path& file, std::string_view bytes) { std::ofstream(file, std::ios::binary) << bytes; }

server::StoredWorld stored_form(const server::Simulation& sim, std::string rules = {}) {
    server::WorldCopy copy{{.name = "main", .players = {{PlayerId{1}, "open ann"}}, .rules = std::move(rules)}};
    sim.copy_to(copy.sim);
    return describe_world(copy);
}

void write_checkpoint(const fs::path& file, const server::StoredWorld& world) {
    server::Buffer bytes = server::file_header(server::FileKind::Checkpoint);
    must(append_block(bytes, world));
    write_file(file, text_of(bytes));
}

/// Plays the scene, and writes its recording and its last checkpoint.
void write_played(const fs::path& folder, const fs::path& scene) {
    const auto sim = server::load_simulation(scene, {.resettable = true}).value();
    server::TickLog log(*sim);
    server::Buffer recording = server::file_header(server::FileKind::Recording);
    physics::Workers workers;
    for (int tick = 0; tick < recorded_ticks; ++tick) {
        if (tick == 0 || tick == recorded_ticks - 2) {
            server::StoredWorld keyframe = stored_form(*sim);
            strip_to_keyframe(keyframe);
            must(append_block(recording, keyframe));
        }
        log.note_step(*sim, !sim->step(workers).changed.empty());
        if (const auto record = log.take()) must(append_block(recording, *record));
    }
    write_file(folder / "recording/corpus" / scene.stem(), text_of(recording));
    write_checkpoint(folder / "checkpoint/corpus" / scene.stem(), stored_form(*sim));
}

void write_saved_game(const fs::path& folder) {
    const auto sim = server::Simulation::create(saving_scene()).value();
    const auto rules = server::RulesRunner::create(*sim, {}).value();
    write_file(folder / "state/corpus/new", rules->save().value());
    physics::Workers workers;
    rules->begin_tick();
    rules->join({PlayerId{1}, "ann"});
    rules->note(sim->step(workers).events);
    write_file(folder / "state/corpus/running", rules->save().value());
    write_checkpoint(folder / "checkpoint/corpus/scripted", stored_form(*sim, rules->save().value()));
}

void write_ledger(const fs::path& file) {
    server::LedgerFile ledger(file);
    for (std::uint8_t i = 0; i < 3; ++i) {
        ledger.add({PlayerId{100'000}, {{server::Buffer(16, i), 1'800'000'000}}});
        must(ledger.write(0));
    }
}

int write_seeds(int argc, char** argv) {
    if (argc < 2) return 2;
    const fs::path folder = argv[1];
    for (const char* scene : std::span(argv + 2, argv + argc)) write_played(folder, scene);
    write_saved_game(folder);
    write_ledger(folder / "ledger/corpus/tokens");
    write_file(folder / "keys/corpus/two",
               "version 1\n# The new key.\n" + to_base64(server::Buffer(32, 250)) + "\r\n" + std::string(64, 'a'));
    return 0;
}

}  // namespace
}  // namespace tumble::fuzz

int main(int argc, char** argv) try {
    return tumble::fuzz::write_seeds(argc, argv);
} catch (const std::exception& error) {
    std::cerr << "a seed could not be made: " << error.what() << '\n';
    return 1;
}
