#include "sdk/io/read_file.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "sdk/io/text_decoder.hpp"

namespace tumble {
namespace {

tl::unexpected<Error> read_failure() { return fail("cannot be read: " + std::generic_category().message(errno)); }

std::FILE* open_for_reading(const std::filesystem::path& file) {
#ifdef _WIN32
    return _wfopen(file.c_str(), L"rb");
#else
    return std::fopen(file.c_str(), "rb");
#endif
}

}  // namespace

Result<std::string> read_file(const std::filesystem::path& file, std::size_t max_bytes) {
    const auto close = [](std::FILE* open) { std::fclose(open); };
    const std::unique_ptr<std::FILE, decltype(close)> stream(open_for_reading(file));
    if (!stream) return read_failure();

    // A pipe has no size, so the limit is checked while reading as well.
    std::error_code size_error;
    const std::uintmax_t size = std::filesystem::file_size(file, size_error);
    bool too_large = !size_error && size > max_bytes;
    std::string bytes;
    if (!size_error && !too_large) bytes.reserve(size);
    std::array<char, 65536> block{};
    while (!too_large && !std::feof(stream.get())) {
        bytes.append(block.data(), std::fread(block.data(), 1, block.size(), stream.get()));
        if (std::ferror(stream.get())) return read_failure();
        too_large = bytes.size() > max_bytes;
    }
    if (too_large) return fail("is larger than the limit of " + std::to_string(max_bytes) + " bytes");
    return bytes;
}

Result<std::string> read_text_file(const std::filesystem::path& file, std::size_t max_bytes) {
    return read_file(file, max_bytes).and_then(to_utf8);
}

}  // namespace tumble
