#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

#include "server/sim/simulation.hpp"

namespace tumble::server {

/// The newest version of the scene format. A file that states none is version 1.
inline constexpr std::uint32_t scene_version = 1;

inline constexpr std::size_t max_script_bytes = 256 << 10;

/// Fills in `script.source` from `script.file`. A script with no file is returned as it is.
Result<Script> read_script(Script script);

/// Checks only the scene's form. Ranges and names are checked when a simulation is made of the scene.
Result<Scene> parse_scene(std::string_view text);
/// Parses a scene file, and also reads the mesh files and the script that it names, which parse_scene() does not.
/// The error starts with the file's name.
Result<Scene> load_scene(const std::filesystem::path& file);
/// The same, but it refuses more bodies or joints than `limits` allow before it spends time and memory on them.
Result<Scene> load_scene(const std::filesystem::path& file, const SimulationLimits& limits);
/// Makes a simulation of a scene file. The error starts with the file's name.
Result<std::unique_ptr<Simulation>> load_simulation(const std::filesystem::path& file,
                                                    const SimulationLimits& limits = {});

/// The scenes that are built into the server. A name is looked up among them, and is never used as a path.
std::vector<std::string> gallery_names();
Result<Scene> gallery_scene(std::string_view name);

/// The world that `tumble serve` runs when it is given none.
Scene demo_scene();

}  // namespace tumble::server
