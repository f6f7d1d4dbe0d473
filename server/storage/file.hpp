#pragma once

#include <filesystem>
#include <functional>
#include <utility>

#include "protocol/channel/basics.hpp"
#include "protocol/message/basics.hpp"

// What std::filesystem lacks: locks, and writes that outlast a loss of power. Each error names its file.
namespace tumble::server {

/// Makes the error `cannot ACTION FILE: REASON`.
tl::unexpected<Error> cannot(std::string_view action, const std::filesystem::path& file, std::error_code reason);

/// Whether cannot() made the error for a full disk or a spent quota.
bool is_out_of_space(const Error& error);

/// Tells the size and the free space of the disk that holds a folder. Tests supply their own.
using DiskGauge = std::function<std::filesystem::space_info(const std::filesystem::path& folder)>;

/// Asks the operating system. A size that it cannot find out is given as the largest possible number.
std::filesystem::space_info disk_space(const std::filesystem::path& folder);

/// A file that is open for appending.
class File {
public:
    /// Fails if the file exists.
    static Result<File> create(const std::filesystem::path& path);
    /// Creates the file if it does not exist.
    static Result<File> open(const std::filesystem::path& path);

    File(File&& other) noexcept : path_(std::move(other.path_)), descriptor_(std::exchange(other.descriptor_, -1)) {}
    File& operator=(File&& other) noexcept;
    ~File();

    /// After a failure, some of the bytes may have been written.
    Result<void> append(Bytes bytes);
    /// Takes that many bytes off its end.
    Result<void> shorten(std::size_t bytes);
    Result<void> sync();

    /// False if the file is locked already. The lock is released with this object, or however the process ends.
    Result<bool> try_lock();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    friend Result<void> sync_folder(const std::filesystem::path& folder);

    static Result<File> open(const std::filesystem::path& path, int flags);
    File(std::filesystem::path path, int descriptor) : path_(std::move(path)), descriptor_(descriptor) {}

    std::filesystem::path path_;
    int descriptor_;
};

/// Flushes the folder's entries to disk, so that a created or renamed file survives a loss of power.
Result<void> sync_folder(const std::filesystem::path& folder);

/// Creates the folder and its parents, and flushes them to disk.
Result<void> make_folder(const std::filesystem::path& folder);

/// Whatever happens, `path` is afterwards either as it was or wholly `bytes`. A crash can leave `path` + ".part".
Result<void> write_atomically(const std::filesystem::path& path, Bytes bytes);

/// The folder's entries, sorted by name.
Result<std::vector<std::filesystem::path>> list_folder(const std::filesystem::path& folder);

/// Encodes text as a file name that is unique even on a file system that ignores case. Every byte other than a
/// lower-case letter, a digit, '-' or '_' becomes %XX.
std::string file_name_of(std::string_view text);

}  // namespace tumble::server
