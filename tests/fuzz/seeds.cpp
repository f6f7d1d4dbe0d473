// Turns the commands of scene files into first inputs for the commands fuzzer, which cannot guess a FlatBuffer.
#include <fstream>
#include <iostream>

#include "protocol/session/codec.hpp"
#include "server/assets/scene_file.hpp"

namespace tumble::fuzz {
namespace {

/// Writes two inputs: one with the requests sent by the admin, and one with them sent by a player.
void write_seed(const std::filesystem::path& stem, const std::vector<Payload>& requests) {
    for (const RequestId sender : {4U, 1U}) {
        std::ofstream file(stem.string() + std::to_string(sender), std::ios::binary);
        for (const Payload& request : requests) {
            const Bytes bytes = encode({sender, request});
            file.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
        }
    }
}

int write_seeds(int argc, char** argv) {
    if (argc < 2) return 2;
    const std::filesystem::path folder = argv[1];
    for (const std::filesystem::path file : std::span(argv + 2, argv + argc)) {
        const Result<server::Scene> scene = server::load_scene(file);
        if (!scene) {
            std::cerr << scene.error().message << '\n';
            return 2;
        }
        std::vector<Payload> requests;
        for (const BodyDef& body : scene->bodies) requests.emplace_back(RunCommand{Spawn{body}});
        for (const JointDef& joint : scene->joints) requests.emplace_back(RunCommand{AddJoint{joint}});
        for (const Field& field : scene->fields) requests.emplace_back(RunCommand{AddField{field}});
        for (const server::ScheduledCommand& due : scene->commands) requests.emplace_back(RunCommand{due.command});
        write_seed(folder / file.stem(), requests);
    }
    write_seed(folder / "worlds", {CreateWorld{"w"}, JoinWorld{"w"}, View{.radius = 5}, ListWorlds{}, GetStatistics{},
                                   Ping{}, LeaveWorld{}, ControlWorld{"w", WorldAction::Delete}});
    const BodyDef walker{
        .shape = Capsule{{0, 0.5, 0}, {0, 1.5, 0}, 0.5}, .position = {2, 0, 0}, .character = Character{}};
    write_seed(folder / "input", {RunCommand{Spawn{walker}}, Custom{"topic", "data"},
                                  Inputs{.join = 1, .frames = {{.tick = 2, .move = {-3, 0, 0}, .jump = 2}}}});
    write_seed(folder / "admin",
               {ControlWorld{.action = WorldAction::Step}, ControlWorld{.action = WorldAction::Reset},
                ControlWorld{.action = WorldAction::Resume}, ListClients{}, Kick{PlayerId{2}, "out"}});
    return 0;
}

}  // namespace
}  // namespace tumble::fuzz

int main(int argc, char** argv) try { return tumble::fuzz::write_seeds(argc, argv); } catch (...) {
    return 1;
}
