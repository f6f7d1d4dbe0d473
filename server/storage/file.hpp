#pragma once

#include <filesystem>
#include <utility>

#include "protocol/channel/basics.hpp"
#include "protocol/message/basics.hpp"

// What std::filesystem lacks: locks, and writes that outlast a loss of power. Each error names its file.
namespace tumble::server {

/// `cannot ACTION FILE: REASON`
tl::unexpected<Error> cannot(std::string_view action, const std::filesystem::path& file, std::error_code reason);

/// An open file that is written at its end.
class File {
public:
    /// Fails if it exists.
    static Result<File> create(const std::filesystem::path& path);
    /// Makes it if need be.
    static Result<File> open(const std::filesystem::path& path);

    File(File&& other) noexcept : path_(std::move(other.path_)), descriptor_(std::exchange(other.descriptor_, -1)) {}
    File& operator=(File&& other) noexcept;
    ~File();

    /// After a failure, a part may have been written.
    Result<void> append(Bytes bytes);
    Result<void> sync();

    /// False if it is locked already. The lock lasts as long as this object, however the process ends.
    Result<bool> try_lock();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    friend Result<void> sync_folder(const std::filesystem::path& folder);

    static Result<File> open(const std::filesystem::path& path, int flags);
    File(std::filesystem::path path, int descriptor) : path_(std::move(path)), descriptor_(descriptor) {}

    std::filesystem::path path_;
    int descriptor_;
};

/// Makes its list of names durable.
Result<void> sync_folder(const std::filesystem::path& folder);

/// With its parents, durably.
Result<void> make_folder(const std::filesystem::path& folder);

/// Whatever happens, `path` is afterwards either as it was or wholly `bytes`. A crash can leave `path` + ".part".
Result<void> write_atomically(const std::filesystem::path& path, Bytes bytes);

/// What is in a folder, in order of name.
Result<std::vector<std::filesystem::path>> list_folder(const std::filesystem::path& folder);

/// A name that no other text has, even where case is ignored: all but small letters, digits and "-_" becomes %XX.
std::string file_name_of(std::string_view text);

}  // namespace tumble::server
