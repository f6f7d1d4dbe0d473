#pragma once

#include "server/storage/checkpoints.hpp"
#include "server/storage/file.hpp"

namespace tumble::server {

/// Keeps a Ledger in an append-only file, which is compacted whenever its count of tokens has doubled.
class LedgerFile {
public:
    explicit LedgerFile(std::filesystem::path path) : path_(std::move(path)) {}

    /// Reads the ledger up to any damage. Fails only if the file cannot be read, or is of a newer format.
    Result<Ledger> read(const StorageLog& log);

    /// On success the addition is on disk. After a failure, the next call writes it too.
    Result<void> add(const Ledger& addition, netcode::UnixTime now);

private:
    void merge(const Ledger& addition);
    Result<void> rewrite(netcode::UnixTime now);

    std::filesystem::path path_;
    Ledger ledger_;
    std::optional<File> file_;    ///< Empty unless the file is known to be intact.
    std::size_t rewrite_at_ = 0;  ///< The count of tokens at which the file is compacted.
};

}  // namespace tumble::server
