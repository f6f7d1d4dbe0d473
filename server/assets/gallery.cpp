#include <algorithm>
#include <array>

#include "protocol/message/text.hpp"
#include "server/assets/scene_file.hpp"

namespace tumble::server {
namespace {

struct GalleryFile {
    std::string_view name;
    std::string_view text;
};

constexpr std::array gallery{
#include "gallery.inc"
};

constexpr std::string_view scene_extension = ".json";

const GalleryFile* find_in_gallery(std::string_view name) {
    const auto* found = std::ranges::find(gallery, name, &GalleryFile::name);
    return found == gallery.end() ? nullptr : found;
}

}  // namespace

std::vector<std::string> gallery_names() {
    std::vector<std::string> names;
    for (const auto& [name, text] : gallery) {
        if (name.ends_with(scene_extension)) names.emplace_back(name.substr(0, name.size() - scene_extension.size()));
    }
    return names;
}

Result<Scene> gallery_scene(std::string_view name) {
    const GalleryFile* file = find_in_gallery(std::string(name).append(scene_extension));
    if (file == nullptr) {
        const std::vector<std::string> names = gallery_names();
        const std::vector<std::string_view> known(names.begin(), names.end());
        return fail("scene: " + describe_unknown("scene", name, known));
    }
    Result<Scene> scene = parse_scene(file->text);
    if (!scene) return scene;
    for (std::optional<Script>* script : {&scene->script, &scene->control}) {
        if (!*script) continue;
        const GalleryFile* source = find_in_gallery((*script)->name);
        if (source == nullptr) return fail("scene: the gallery has no " + quote((*script)->name));
        (*script)->source = source->text;
    }
    return scene;
}

Scene demo_scene() { return gallery_scene("demo").value(); }

}  // namespace tumble::server
