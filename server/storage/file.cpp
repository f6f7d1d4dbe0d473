#include "server/storage/file.hpp"

#include <algorithm>
#include <cerrno>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "protocol/message/text.hpp"

namespace tumble::server {
namespace {

/// Not world-readable, since a checkpoint holds players' secrets.
constexpr mode_t file_mode = 0640;

std::error_code last_error() { return {errno, std::generic_category()}; }

}  // namespace

tl::unexpected<Error> cannot(std::string_view action, const std::filesystem::path& file, std::error_code reason) {
    return fail("cannot " + std::string(action) + ' ' + escape(file.string()) + ": " + reason.message());
}

bool is_out_of_space(const Error& error) {
    const auto is_reason = [&](int code) { return error.message.ends_with(std::generic_category().message(code)); };
    return is_reason(ENOSPC) || is_reason(EDQUOT);
}

std::filesystem::space_info disk_space(const std::filesystem::path& folder) {
    std::error_code ignored;
    return std::filesystem::space(folder, ignored);
}

Result<File> File::open(const std::filesystem::path& path, int flags) {
    const int descriptor = ::open(path.c_str(), flags | O_CLOEXEC, file_mode);
    if (descriptor < 0) return cannot("open", path, last_error());
    return File(path, descriptor);
}

Result<File> File::create(const std::filesystem::path& path) { return open(path, O_WRONLY | O_CREAT | O_EXCL); }
Result<File> File::open(const std::filesystem::path& path) { return open(path, O_WRONLY | O_CREAT | O_APPEND); }

File& File::operator=(File&& other) noexcept {
    std::swap(path_, other.path_);
    std::swap(descriptor_, other.descriptor_);
    return *this;
}

File::~File() {
    if (descriptor_ >= 0) ::close(descriptor_);
}

Result<void> File::append(Bytes bytes) {
    while (!bytes.empty()) {
        const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) return cannot("write", path_, last_error());
        if (written > 0) bytes = bytes.subspan(static_cast<std::size_t>(written));
    }
    return {};
}

Result<void> File::shorten(std::size_t bytes) {
    const off_t size = ::lseek(descriptor_, 0, SEEK_END);
    if (size < 0 || ::ftruncate(descriptor_, size - static_cast<off_t>(bytes)) != 0)
        return cannot("write", path_, last_error());
    return {};
}

Result<void> File::sync() {
    if (::fsync(descriptor_) != 0) return cannot("write", path_, last_error());
    return {};
}

Result<bool> File::try_lock() {
    if (::flock(descriptor_, LOCK_EX | LOCK_NB) == 0) return true;
    if (errno == EWOULDBLOCK) return false;
    return cannot("lock", path_, last_error());
}

Result<void> sync_folder(const std::filesystem::path& folder) {
    Result<File> file = File::open(folder.empty() ? "." : folder, O_RDONLY | O_DIRECTORY);
    return file.and_then([](File& open) { return open.sync(); });
}

Result<void> make_folder(const std::filesystem::path& folder) {
    std::error_code error;
    if (folder.empty() || std::filesystem::is_directory(folder, error)) return {};
    if (Result<void> parent = make_folder(folder.parent_path()); !parent) return parent;
    std::filesystem::create_directory(folder, error);
    if (error) return cannot("make the folder", folder, error);
    return sync_folder(folder.parent_path());
}

Result<void> write_atomically(const std::filesystem::path& path, Bytes bytes) {
    const std::filesystem::path part = path.string() + ".part";
    std::error_code error;
    std::filesystem::remove(part, error);
    Result<File> file = File::create(part);
    Result<void> done = file.and_then([&](File& open) { return open.append(bytes); });
    if (done) done = file->sync();
    if (done) {
        std::filesystem::rename(part, path, error);
        if (!error) return sync_folder(path.parent_path());
        done = cannot("rename", part, error);
    }
    std::filesystem::remove(part, error);
    return done;
}

Result<std::vector<std::filesystem::path>> list_folder(const std::filesystem::path& folder) {
    std::vector<std::filesystem::path> paths;
    std::error_code error;
    for (std::filesystem::directory_iterator at(folder, error), end; !error && at != end; at.increment(error)) {
        paths.push_back(at->path());
    }
    if (error) return cannot("list", folder, error);
    std::ranges::sort(paths);
    return paths;
}

std::string file_name_of(std::string_view text) {
    constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyz0123456789-_", digits = "0123456789ABCDEF";
    std::string name;
    for (const char letter : text) {
        const auto byte = static_cast<unsigned char>(letter);
        name += plain.find(letter) != plain.npos ? std::string{letter}
                                                 : std::string{'%', digits[byte / 16], digits[byte % 16]};
    }
    return name;
}

}  // namespace tumble::server
