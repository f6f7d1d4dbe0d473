#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

#include "server/assets/script_file.hpp"
#include "server/sim/simulation.hpp"

namespace tumble::server {

/// The newest version of the scene format. A file that states none is version 1.
inline constexpr std::uint32_t scene_version = 1;

/// Checks only the scene's form. Ranges and names are checked when a simulation is made of the scene.
Result<Scene> parse_scene(std::string_view text);
/// Parses a scene file, and also reads the files that it names, which parse_scene() does not.
/// The error starts with the file's name.
Result<Scene> load_scene(const std::filesystem::path& file);
/// The same, but it refuses more bodies or joints than `limits` allow before it spends time and memory on them.
Result<Scene> load_scene(const std::filesystem::path& file, const SimulationLimits& limits);
/// Makes a simulation of a scene file. The error starts with the file's name.
Result<std::unique_ptr<Simulation>> load_simulation(const std::filesystem::path& file,
                                                    const SimulationLimits& limits = {});

/// The scenes that are built into the server. A name is looked up among them, and is never used as a path.
std::vector<std::string> gallery_names();
/// Those of them that have rules.
const std::vector<std::string>& gallery_games();
Result<Scene> gallery_scene(std::string_view name);
/// Where to load a scene that a user has named: `folder / file`, or if there is no such file and `file` is the name of
/// a gallery scene, that scene's path.
std::filesystem::path locate_scene(const std::filesystem::path& file, const std::filesystem::path& folder = {});

/// The scenes of a server's folder, which may be empty for none, and then those of the gallery.
std::vector<std::string> scene_names(const std::filesystem::path& folder);
/// Loads NAME.json from that folder, or else takes the gallery's scene of that name.
Result<Scene> named_scene(const std::filesystem::path& folder, std::string_view name, const SimulationLimits& limits);

/// The world that `tumble serve` runs when it is given none.
Scene demo_scene();

}  // namespace tumble::server
