#pragma once

#include "server/storage/checkpoints.hpp"
#include "server/storage/file.hpp"

namespace tumble::server {

void merge(Ledger& ledger, const Ledger& addition);

/// Keeps a Ledger in a file. New tokens are appended. The file is written anew when its count of tokens has doubled,
/// and when the last player's id rises, so that its first block always has that id.
class LedgerFile {
public:
    explicit LedgerFile(std::filesystem::path path) : path_(std::move(path)) {}

    /// Reads the ledger up to any damage, and warns of that. If the last player's id may be lost, it is taken from the
    /// clock, above any that was given out. `expected` says that the folder was in use before, so it must have a
    /// ledger. Fails only if the file cannot be read, or is of a newer format.
    Result<Ledger> read(bool expected, const StorageLog& log);

    void add(const Ledger& addition);
    [[nodiscard]] bool has_unwritten() const { return unwritten_.has_value(); }
    /// On success every addition is on disk.
    Result<void> write(netcode::UnixTime now);

private:
    Result<void> append(const Ledger& addition);
    Result<void> rewrite(netcode::UnixTime now);

    std::filesystem::path path_;
    Ledger ledger_;
    std::optional<Ledger> unwritten_;
    std::optional<File> file_;    ///< Empty unless the file is known to be intact.
    std::size_t rewrite_at_ = 0;  ///< The count of tokens at which the file is compacted.
};

}  // namespace tumble::server
