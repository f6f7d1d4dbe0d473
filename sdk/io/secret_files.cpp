#include "sdk/io/secret_files.hpp"

#include "sdk/io/path_text.hpp"
#include "sdk/io/read_file.hpp"

namespace tumble {
namespace {

constexpr std::size_t max_secret_file_bytes = 64 << 10;

template <class Parse>
auto load_secret_file(const std::filesystem::path& file, Parse parse) {
    return read_text_file(file, max_secret_file_bytes).and_then(parse).map_error([&](const Error& error) {
        const std::string name = path_to_utf8(file);
        // A key or a token that was given in place of its file's name must not be printed.
        const bool secret = parse_keys(name) || parse_token(name);
        return Error{secret ? "expected a file's name, not the key or token itself" : name + ": " + error.message};
    });
}

}  // namespace

Result<netcode::ConnectToken> load_token(const std::filesystem::path& file) {
    return load_secret_file(file, parse_token);
}

Result<std::vector<netcode::Key>> load_keys(const std::filesystem::path& file) {
    return load_secret_file(file, parse_keys);
}

}  // namespace tumble
