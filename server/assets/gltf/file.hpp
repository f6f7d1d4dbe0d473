#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "server/assets/gltf/container.hpp"
#include "server/assets/gltf/item.hpp"
#include "server/assets/gltf/limits.hpp"

namespace tumble::server::gltf {

enum class Use : std::uint8_t {
    Level,
    /// For a mesh's or a hull's `file`, which accepts all that Tumble 0.1.0 did: a buffer in another folder, a
    /// transform of the wrong length, and an accessor that passes the end of its view.
    Shape,
};

/// An open glTF file. A buffer is read, and a view decompressed, when it is first asked for.
class File {
    Container container_;

public:
    struct View {
        std::string_view bytes;
        std::size_t stride = 0;  ///< 0 if the elements are tightly packed.
    };

    /// Refuses a file that requires an extension which this reader lacks.
    File(const std::filesystem::path& path, Use purpose);

    View view(const Item& reference);

    /// The files that the items of `buffers` or `images` name and that exist, as paths from folder(), without repeats.
    [[nodiscard]] std::vector<std::filesystem::path> files_of(const List& list) const;
    [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

    const Use use;
    const Item root;
    List nodes, meshes, skins, accessors, buffers;
    Budget elements{max_elements_read, "vertices, indices and other elements read"};
    Budget memory{max_buffer_bytes, "bytes of buffers and decompressed data"};

private:
    [[nodiscard]] std::filesystem::path locate(const Item& uri) const;
    std::string read_buffer(const Item& uri);
    std::string_view buffer(const Item& reference);
    std::string_view range(const Item& item, bool to_the_end);

    std::filesystem::path folder_;
    List views_;
    std::map<std::size_t, std::string> loaded_buffers_;
    std::map<std::size_t, std::string> decompressed_views_;
};

}  // namespace tumble::server::gltf
