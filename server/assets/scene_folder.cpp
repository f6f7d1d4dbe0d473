// A server's folder of scenes.

#include <map>

#include "protocol/message/text.hpp"
#include "server/assets/scene_file.hpp"

namespace tumble::server {
namespace {

/// A name is looked up in this listing, and is never used as a path.
std::map<std::string, std::filesystem::path> list_scene_files(const std::filesystem::path& folder) {
    std::map<std::string, std::filesystem::path> files;
    std::error_code error;
    for (std::filesystem::directory_iterator at(folder, error), end; !error && at != end; at.increment(error)) {
        const std::string name = at->path().stem().string();
        const bool is_scene = lower_case(at->path().extension().string()) == ".json" && !name.starts_with('.');
        if (is_scene && is_printable(name)) files.emplace(name, at->path());
    }
    return files;
}

}  // namespace

std::vector<std::string> scene_names(const std::filesystem::path& folder) {
    const auto files = list_scene_files(folder);
    std::vector<std::string> names;
    names.reserve(files.size());
    for (const auto& [name, file] : files) names.push_back(name);
    for (std::string& name : gallery_names()) {
        if (!files.contains(name)) names.push_back(std::move(name));
    }
    return names;
}

Result<Scene> named_scene(const std::filesystem::path& folder, std::string_view name, const SimulationLimits& limits) {
    const auto files = list_scene_files(folder);
    if (const auto found = files.find(std::string(name)); found != files.end())
        return load_scene(found->second, limits);
    const std::vector<std::string> names = scene_names(folder);
    if (std::ranges::count(names, name) > 0) return gallery_scene(name);
    const std::vector<std::string_view> known(names.begin(), names.end());
    return fail("scene: " + describe_unknown("scene", name, known));
}

}  // namespace tumble::server
