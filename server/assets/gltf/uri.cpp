#include "server/assets/gltf/uri.hpp"

#include <algorithm>
#include <charconv>

#include <sodium.h>

#include "protocol/message/text.hpp"
#include "server/assets/asset_files.hpp"
#include "server/assets/gltf/refusal.hpp"

namespace tumble::server::gltf {
namespace {

std::string percent_decoded(std::string_view text) {
    std::string out;
    for (std::size_t i = 0; i < text.size(); ++i) {
        unsigned char byte = 0;
        const char* digits = text.data() + i + 1;
        const bool escaped =
            text[i] == '%' && i + 2 < text.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
        out += escaped ? static_cast<char>(byte) : text[i];
        if (escaped) i += 2;
    }
    return out;
}

}  // namespace

bool is_data_uri(std::string_view uri) { return uri.starts_with("data:"); }

std::string decode_data_uri(std::string_view uri) {
    constexpr std::string_view mark = ";base64,";
    const std::size_t start = uri.find(mark);
    if (start == uri.npos) refuse("must be in base64");
    const std::string_view digits = uri.substr(start + mark.size());
    std::string bytes(digits.size() / 4 * 3 + 3, '\0');
    std::size_t size = 0;
    if (sodium_base642bin(reinterpret_cast<unsigned char*>(bytes.data()), bytes.size(), std::to_address(digits.begin()),
                          digits.size(), "= \r\n", &size, nullptr, sodium_base64_VARIANT_ORIGINAL_NO_PADDING) != 0) {
        refuse("is not valid base64");
    }
    bytes.resize(size);
    return bytes;
}

bool is_web_uri(std::string_view uri) { return uri.starts_with("http://") || uri.starts_with("https://"); }

std::filesystem::path path_of_uri(std::string_view uri, const std::filesystem::path& folder) {
    std::string written(uri);
    std::ranges::replace(written, '\\', '/');
    std::string spaced = written;
    std::ranges::replace(spaced, '+', ' ');
    const std::string decoded = percent_decoded(written);
    if (decoded.find('\0') != decoded.npos) refuse("must not hold a zero byte");
    // Some exporters do not encode a "%" in a name, and some write a space as "+".
    for (const std::string& name : {decoded, written, percent_decoded(spaced)}) {
        if (is_asset(folder / name)) return std::filesystem::path(name).lexically_normal();
    }
    return std::filesystem::path(decoded).lexically_normal();
}

}  // namespace tumble::server::gltf
