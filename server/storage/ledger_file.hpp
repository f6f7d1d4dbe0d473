#pragma once

#include "server/storage/checkpoints.hpp"
#include "server/storage/file.hpp"

namespace tumble::server {

/// Keeps a Ledger in a file that is added to, and is written anew whenever it has doubled.
class LedgerFile {
public:
    explicit LedgerFile(std::filesystem::path path) : path_(std::move(path)) {}

    /// As much of it as is whole. It fails only for a file that cannot be read, or is of a newer format.
    Result<Ledger> read(const StorageLog& log);

    /// It is durable on success. Otherwise it is written with the next.
    Result<void> add(const Ledger& addition, netcode::UnixTime now);

private:
    void merge(const Ledger& addition);
    Result<void> rewrite(netcode::UnixTime now);

    std::filesystem::path path_;
    Ledger ledger_;
    std::optional<File> file_;    ///< Empty unless the file is known to be whole.
    std::size_t rewrite_at_ = 0;  ///< A count of tokens.
};

}  // namespace tumble::server
