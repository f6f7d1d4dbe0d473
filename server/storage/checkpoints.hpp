#pragma once

#include <functional>

#include "server/storage/stored.hpp"

namespace tumble::server {

using StorageLog = std::function<void(LogLevel, std::string)>;

/// A folder with a folder for each world, which holds that world's last few checkpoints.
class Checkpoints {
public:
    static constexpr std::size_t kept_per_world = 3;

    explicit Checkpoints(std::filesystem::path folder) : folder_(std::move(folder)) {}

    /// Restores each world from its newest intact checkpoint, and changes nothing on disk. Fails, rather than lose a
    /// world, if a world has no checkpoint that this program can use.
    Result<std::vector<RestoredWorld>> restore(const SimulationLimits& limits, const StorageLog& log);

    /// Renames the damaged checkpoints that restore() passed over to *.damaged, and finishes any deletion of a world.
    void tidy_up(const StorageLog& log);

    Result<void> write(const StoredWorld& world);
    Result<void> erase(const std::string& world);

    /// The size of the largest checkpoint that write() was given.
    [[nodiscard]] std::uint64_t largest_bytes() const { return largest_bytes_; }

private:
    /// `files` are a world's checkpoints, newest first. There must be at least one.
    Result<RestoredWorld> restore_world(const std::vector<std::filesystem::path>& files, const SimulationLimits& limits,
                                        const StorageLog& log);

    std::filesystem::path folder_;
    std::vector<std::pair<std::filesystem::path, std::string>> damaged_;  ///< Each with what is wrong with it.
    std::uint64_t largest_bytes_ = 0;
};

}  // namespace tumble::server
