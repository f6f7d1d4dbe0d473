// GET /files/HASH: the files that the worlds' scenes serve. They are in memory, so no request names a path.

#include <map>

#include "server/ops/routes.hpp"

namespace tumble::server {
namespace {

/// None of these can run a script in a browser.
std::string media_type_of(const std::filesystem::path& name) {
    const std::map<std::string, std::string> types{
        {".glb", "model/gltf-binary"}, {".gltf", "model/gltf+json"}, {".jpeg", "image/jpeg"}, {".jpg", "image/jpeg"},
        {".ktx2", "image/ktx2"},       {".png", "image/png"},        {".webp", "image/webp"}};
    const auto found = types.find(lower_case(name.extension().string()));
    return found != types.end() ? found->second : "application/octet-stream";
}

}  // namespace

WebResponse Routes::answer_file(const WebRequest& request) const {
    const std::string_view hash = request.path.substr(std::string_view("/files/").size());
    for (const auto& [name, world] : context_.host.worlds().all()) {
        for (const ServedFile& file : world->files()) {
            if (file.info.hash != hash) continue;
            // Only a client that has joined knows the hash, so any page that it runs may read the file.
            return {.type = media_type_of(file.info.name),
                    .headers = {{"Cache-Control", "private, max-age=31536000, immutable"},
                                {"Access-Control-Allow-Origin", "*"}},
                    .file = file.bytes};
        }
    }
    return {404, "no world serves a file with that hash\n"};
}

}  // namespace tumble::server
