#include "server/assets/gltf/file.hpp"

#include <set>

#include "protocol/message/reflect.hpp"
#include "protocol/message/text.hpp"
#include "server/assets/asset_files.hpp"
#include "server/assets/gltf/meshopt.hpp"
#include "server/assets/gltf/uri.hpp"
#include "server/assets/paths.hpp"

namespace tumble::server::gltf {
namespace {

constexpr auto honoured_extensions = reflect::choices(
    "EXT_mesh_gpu_instancing", "EXT_meshopt_compression", "KHR_draco_mesh_compression", "KHR_implicit_shapes",
    "KHR_mesh_quantization", "KHR_meshopt_compression", "KHR_physics_rigid_bodies", "OMI_collider", "OMI_physics_body",
    "OMI_physics_joint", "OMI_physics_shape");

/// An extension with one of these in its name leaves geometry as it is.
constexpr auto harmless_topics =
    reflect::choices("_animation", "_audio", "_blend", "_environment", "_features", "_hoverability", "_image",
                     "_interactivity", "_light", "_lod", "_material", "_metadata", "_packing", "_selectability",
                     "_technique", "_texture", "_visibility", "_xmp");

void check_required_extensions(const Item& root) {
    for (const Item& required : root["extensionsRequired"].items()) {
        const std::string_view name = required.text();
        const auto is_in_name = [&](std::string_view topic) { return name.find(topic) != name.npos; };
        if (std::ranges::count(honoured_extensions, name) > 0 || std::ranges::any_of(harmless_topics, is_in_name))
            continue;
        refuse("requires the extension " + quote(name) + ", which Tumble does not read; export the file without it");
    }
}

}  // namespace

File::File(const std::filesystem::path& path, Use purpose)
    : container_(path), use(purpose), root(&container_.root(), ""), folder_(path.parent_path()) {
    const Item node_array = root["nodes"];
    if (node_array.is(json::Kind::Object)) refuse("is glTF 1; export it as glTF 2");
    if (node_array.is(json::Kind::Array)) Budget(max_nodes, "nodes").spend(node_array.value()->size());
    check_required_extensions(root);
    nodes = List(node_array);
    meshes = List(root["meshes"]);
    skins = List(root["skins"]);
    accessors = List(root["accessors"]);
    buffers = List(root["buffers"]);
    views_ = List(root["bufferViews"]);
}

std::filesystem::path File::locate(const Item& uri) const {
    std::filesystem::path path = within(uri.path(), [&] { return path_of_uri(uri.text(), folder_); });
    if (use == Use::Level && (path.empty() || !stays_in_folder(path, folder_)))
        uri.refuse(quote(uri.text()) + " must lie in or below the level's own folder");
    return path;
}

std::vector<std::filesystem::path> File::files_of(const List& list) const {
    std::set<std::filesystem::path> found;
    for (std::size_t i = 0; i < list.size(); ++i) {
        const Item uri = list[i]["uri"];
        if (uri.text().empty() || is_data_uri(uri.text()) || is_web_uri(uri.text())) continue;
        std::filesystem::path path = locate(uri);
        if (is_asset(folder_ / path)) found.insert(std::move(path));
    }
    return {found.begin(), found.end()};
}

std::string File::read_buffer(const Item& uri) {
    if (is_data_uri(uri.text()))
        return within(uri.path(), [&] { return decode_data_uri(container_.data_uri(uri.text())); });
    if (is_web_uri(uri.text())) uri.refuse(quote(uri.text()) + " must be a file, since nothing is downloaded");
    const std::filesystem::path path = folder_ / locate(uri);
    const Result<std::uintmax_t> size = asset_size(path);
    if (!size) uri.refuse(quote(uri.text()) + ' ' + size.error().message);
    memory.spend(*size);
    Result<std::string> bytes = read_asset(path, max_file_bytes);
    if (!bytes) uri.refuse(quote(uri.text()) + ' ' + bytes.error().message);
    return std::move(*bytes);
}

std::string_view File::buffer(const Item& reference) {
    const std::size_t index = buffers.index_of(reference);
    if (const auto loaded = loaded_buffers_.find(index); loaded != loaded_buffers_.end()) return loaded->second;
    const Item uri = buffers[index]["uri"];
    if (!uri.text().empty()) return loaded_buffers_[index] = read_buffer(uri);
    if (!container_.binary_chunk()) uri.refuse("is required, since the file has no binary chunk");
    return *container_.binary_chunk();
}

/// The bytes that an object's `buffer`, `byteOffset` and `byteLength` select.
std::string_view File::range(const Item& item, bool to_the_end) {
    const std::string_view bytes = buffer(item["buffer"]);
    const std::size_t offset = item["byteOffset"].whole_or(0), size = to_the_end ? 0 : item["byteLength"].whole();
    if (offset + size > bytes.size()) item.refuse("reaches past the end of its buffer");
    return bytes.substr(offset, to_the_end ? bytes.npos : size);
}

File::View File::view(const Item& reference) {
    const std::size_t index = views_.index_of(reference);
    const Item item = views_[index];
    const std::size_t stride = item["byteStride"].whole_or(0);
    constexpr std::size_t max_stride = 256;
    if (stride > max_stride) item["byteStride"].refuse("must be at most " + std::to_string(max_stride));

    Item compression = item.extension("EXT_meshopt_compression");
    if (!compression) compression = item.extension("KHR_meshopt_compression");
    if (!compression) return {range(item, use == Use::Shape), stride};
    if (!decompressed_views_.contains(index))
        decompressed_views_[index] = decompress_meshopt(compression, range(compression, false), memory);
    return {decompressed_views_[index], stride};
}

}  // namespace tumble::server::gltf
