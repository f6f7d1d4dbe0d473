// The scenes that are built into the server.

#include <algorithm>
#include <map>
#include <mutex>

#include "protocol/json/document.hpp"
#include "protocol/message/text.hpp"
#include "server/assets/asset_files.hpp"
#include "server/assets/gallery_files.hpp"
#include "server/assets/scene_file.hpp"

namespace tumble::server {
namespace {

constexpr std::string_view scene_extension = ".json";

bool is_in_gallery(std::string_view name) { return std::ranges::count(gallery_names(), name) > 0; }

std::filesystem::path file_in_gallery(std::string_view name) {
    return std::filesystem::path(gallery_folder) / std::string(name).append(scene_extension);
}

}  // namespace

std::vector<std::string> gallery_names() {
    std::vector<std::string> names;
    for (const auto& [path, bytes] : gallery_files()) {
        if (path.ends_with(scene_extension) && path.find('/') == path.npos)
            names.emplace_back(path.substr(0, path.size() - scene_extension.size()));
    }
    return names;
}

Result<Scene> gallery_scene(std::string_view name) {
    if (!is_in_gallery(name)) {
        const std::vector<std::string> names = gallery_names();
        const std::vector<std::string_view> known(names.begin(), names.end());
        return fail("scene: " + describe_unknown("scene", name, known));
    }
    // Any player may ask for one, so each level is imported only once.
    static std::mutex mutex;
    static std::map<std::string, Result<Scene>, std::less<>> loaded;
    const std::scoped_lock lock(mutex);
    const auto known = loaded.find(name);
    return (known != loaded.end() ? known : loaded.emplace(name, load_scene(file_in_gallery(name))).first)->second;
}

std::filesystem::path locate_scene(const std::filesystem::path& file, const std::filesystem::path& folder) {
    const bool built_in = is_in_gallery(file.string()) && !is_asset(folder / file);
    return built_in ? file_in_gallery(file.string()) : folder / file;
}

Scene demo_scene() { return gallery_scene("demo").value(); }

const std::vector<std::string>& gallery_games() {
    static const std::vector<std::string> games = [] {
        std::vector<std::string> names = gallery_names();
        // Parsing is enough to tell, and imports no level.
        std::erase_if(names, [](const std::string& name) {
            return !read_asset(file_in_gallery(name), json::max_bytes).and_then(parse_scene).value_or(Scene{}).script;
        });
        return names;
    }();
    return games;
}

}  // namespace tumble::server
