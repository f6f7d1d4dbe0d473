#include <array>

#include "tumble/protocol/message/text.hpp"
#include "tumble/room/scene.hpp"

namespace tumble::server {
namespace {

struct GalleryScene {
    std::string_view name;
    std::string_view text;
};

constexpr std::array gallery{
#include "gallery.inc"
};

}  // namespace

std::vector<std::string> gallery_names() {
    std::vector<std::string> names;
    names.reserve(gallery.size());
    for (const GalleryScene& scene : gallery) names.emplace_back(scene.name);
    return names;
}

Result<Scene> gallery_scene(std::string_view name) {
    std::vector<std::string_view> names;
    for (const GalleryScene& scene : gallery) {
        if (scene.name == name) return parse_scene(scene.text);
        names.push_back(scene.name);
    }
    return fail("scene: " + describe_unknown("scene", name, names));
}

Scene demo_scene() { return gallery_scene("demo").value(); }

}  // namespace tumble::server
