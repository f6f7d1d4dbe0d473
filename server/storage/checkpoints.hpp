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

    /// Restores each world from its newest intact checkpoint, and renames any newer damaged ones to *.damaged. Fails,
    /// rather than lose a world, if a world has no checkpoint that this program can use.
    Result<std::vector<RestoredWorld>> restore(const SimulationLimits& limits, const StorageLog& log);

    Result<void> write(const StoredWorld& world);
    Result<void> erase(const std::string& world);

private:
    std::filesystem::path folder_;
};

}  // namespace tumble::server
