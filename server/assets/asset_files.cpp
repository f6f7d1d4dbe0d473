#include "server/assets/asset_files.hpp"

#include <algorithm>
#include <optional>

#include "sdk/io/read_file.hpp"
#include "sdk/io/text_decoder.hpp"
#include "server/assets/gallery_files.hpp"

namespace tumble::server {
namespace {

/// The rest of a path that leads into the gallery's folder. Empty for a path on disk.
std::optional<std::string> within_gallery(const std::filesystem::path& path) {
    const std::string start = std::string(gallery_folder) + '/';
    const std::string normal = path.lexically_normal().generic_string();
    return normal.starts_with(start) ? std::optional(normal.substr(start.size())) : std::nullopt;
}

Result<std::string_view> gallery_bytes(std::string_view path) {
    const auto found = std::ranges::find(gallery_files(), path, &GalleryFile::path);
    if (found == gallery_files().end()) return fail("cannot be read: the gallery has no such file");
    return found->bytes;
}

}  // namespace

bool is_built_in(const std::filesystem::path& path) { return within_gallery(path).has_value(); }

Result<std::string> read_asset(const std::filesystem::path& file, std::size_t max_bytes) {
    const std::optional<std::string> path = within_gallery(file);
    if (!path) return read_file(file, max_bytes);
    return gallery_bytes(*path).and_then([&](std::string_view bytes) -> Result<std::string> {
        if (bytes.size() <= max_bytes) return std::string(bytes);
        return fail("is larger than the limit of " + std::to_string(max_bytes) + " bytes");
    });
}

Result<std::string> read_text_asset(const std::filesystem::path& file, std::size_t max_bytes) {
    return read_asset(file, max_bytes).and_then(to_utf8);
}

bool is_asset(const std::filesystem::path& file) { return asset_size(file).has_value(); }

Result<std::uintmax_t> asset_size(const std::filesystem::path& file) {
    if (const std::optional<std::string> path = within_gallery(file))
        return gallery_bytes(*path).map([](std::string_view bytes) { return bytes.size(); });
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(file, error);
    if (error) return fail("cannot be read: " + error.message());
    return size;
}

std::map<std::string, bool> list_assets(const std::filesystem::path& folder, std::size_t most) {
    std::map<std::string, bool> names;
    if (const std::optional<std::string> start = within_gallery(folder / "")) {
        for (const GalleryFile& file : gallery_files()) {
            if (!file.path.starts_with(*start) || names.size() == most) continue;
            const std::string_view rest = file.path.substr(start->size());
            const std::size_t slash = rest.find('/');
            names.emplace(rest.substr(0, slash), slash != rest.npos);
        }
        return names;
    }
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end && names.size() < most;
         entry.increment(error)) {
        std::error_code ignored;
        names.emplace(entry->path().filename().string(), is_directory(entry->symlink_status(ignored)));
    }
    return names;
}

}  // namespace tumble::server
