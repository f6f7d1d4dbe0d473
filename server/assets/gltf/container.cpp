// Follows section 4 (the GLB file format) of the glTF 2.0 specification.

#include "server/assets/gltf/container.hpp"

#include <cstdint>
#include <cstring>

#include "protocol/message/text.hpp"
#include "sdk/io/text_decoder.hpp"
#include "server/assets/asset_files.hpp"
#include "server/assets/gltf/limits.hpp"

namespace tumble::server::gltf {
namespace {

constexpr std::string_view long_data_mark = "data:#";

[[noreturn]] void refuse_as_invalid(const std::string& problem) { refuse("is not valid glTF: " + problem); }

std::uint32_t word_at(std::string_view bytes, std::size_t offset) {
    std::uint32_t word = 0;
    if (offset + sizeof word > bytes.size()) refuse_as_invalid("it is cut short");
    std::memcpy(&word, &bytes[offset], sizeof word);
    return word;
}

}  // namespace

Container::Container(const std::filesystem::path& file) {
    Result<std::string> bytes = read_asset(file, max_file_bytes);
    const bool is_binary = bytes && bytes->starts_with("glTF");
    if (!is_binary) bytes = std::move(bytes).and_then(to_utf8);
    if (!bytes) refuse(bytes.error().message);
    bytes_ = std::move(*bytes);
    if (bytes_.starts_with("version https://git-lfs")) refuse("is a Git LFS pointer; fetch it with `git lfs pull`");

    std::string_view text = is_binary ? split_chunks() : bytes_;
    // Some exporters pad the JSON with zeros instead of spaces.
    text = text.substr(0, text.find_last_not_of('\0') + 1);
    auto document = json::Document::parse(text.size() > json::max_bytes ? without_long_data(text) : std::string(text));
    if (!document) refuse_as_invalid(document.error().message);
    document_.emplace(std::move(*document));
    if (root().kind() != json::Kind::Object || !root().find("asset")) refuse_as_invalid("it has no \"asset\"");
}

/// Returns the JSON chunk.
std::string_view Container::split_chunks() {
    if (word_at(bytes_, 4) == 1) refuse("is glTF 1; export it as glTF 2");
    const std::string_view whole = std::string_view(bytes_).substr(0, word_at(bytes_, 8));
    std::size_t offset = 12;
    const auto take_chunk = [&] {
        const std::size_t size = word_at(whole, offset), start = offset + 8;
        offset = start + size;
        if (offset > whole.size()) refuse_as_invalid("it is cut short");
        return whole.substr(start, size);
    };
    const auto next_is = [&](std::string_view type) {
        return offset + 8 <= whole.size() && whole.substr(offset + 4).starts_with(type);
    };
    const bool starts_with_json = next_is("JSON");
    const std::string_view text = take_chunk();
    if (!starts_with_json) refuse_as_invalid("its first chunk is not JSON");
    if (next_is("BIN")) binary_chunk_ = take_chunk();
    return text;
}

/// Embedded buffers and images can make a text longer than a Document takes, so each is replaced by a mark and a
/// number.
std::string Container::without_long_data(std::string_view text) {
    constexpr std::size_t long_size = 1 << 16;
    std::string out;
    for (std::size_t start = 0; (start = text.find("\"data:")) != text.npos;) {
        out += text.substr(0, start + 1);
        text.remove_prefix(start + 1);
        const std::string_view uri = text.substr(0, text.find('"'));
        if (uri.size() < long_size || uri.find('\\') != uri.npos) continue;
        out += std::string(long_data_mark) + std::to_string(long_data_.size());
        long_data_.push_back(uri);
        text.remove_prefix(uri.size());
    }
    out += text;
    return out;
}

std::string_view Container::data_uri(std::string_view uri) const {
    if (!uri.starts_with(long_data_mark)) return uri;
    const auto index = parse_number<std::size_t>(uri.substr(long_data_mark.size()));
    return index && *index < long_data_.size() ? long_data_[*index] : uri;
}

}  // namespace tumble::server::gltf
