// A glTF file is imported as a level and read as a mesh, and the level's bodies are built and stepped.
#include <fstream>
#include <set>

#include "server/assets/level.hpp"
#include "server/assets/mesh_file.hpp"
#include "server/sim/simulation.hpp"
#include "tests/fuzz/scratch_folder.hpp"

namespace tumble::fuzz {

void run(Bytes bytes) {
    // The folder holds only this file, so that a level's URIs find nothing else.
    const std::string file = scratch_folder() / "a.glb";
    std::ofstream(file, std::ios::binary).write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));

    const Result<server::Level> level = server::read_level({"a.glb"}, scratch_folder(), "a.glb", 100);
    if (!level) return require(!level.error().message.empty(), "a refusal says why");
    std::set<std::string> names;
    for (const BodyDef& body : level->bodies)
        require(!body.name.empty() && names.insert(body.name).second, "every body has a name of its own");

    // A mesh shape may follow a URI out of its folder, so it gets only the files that passed as levels.
    std::vector<std::filesystem::path> buffers;
    if (const Result<Mesh> mesh = server::read_gltf(file, buffers)) {
        for (const Triangle& triangle : mesh->triangles)
            require(std::ranges::max(triangle) < mesh->vertices.size(), "every index is in range");
    }

    const auto sim = server::Simulation::create({.bodies = level->bodies});
    if (!sim) return;
    physics::Workers workers;
    (*sim)->step(workers);
    for (const BodyId body : (*sim)->bodies()) require_finite((*sim)->state(body));
}

}  // namespace tumble::fuzz
