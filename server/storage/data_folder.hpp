#pragma once

#include <memory>

#include "server/storage/file.hpp"
#include "server/world/archive.hpp"
#include "server/world/settings.hpp"

namespace tumble::server {

/// An Archive on a disk, written by a thread of its own. It holds the folder's lock file until destroyed.
class DataFolder : public Archive {
public:
    struct Opened {
        std::unique_ptr<DataFolder> folder;
        RestoredState restored;
    };

    /// Creates the folder if needed, and restores its worlds. The first take_news() returns the restore's log lines.
    static Result<Opened> open(const StorageSettings& settings, const SimulationLimits& limits,
                               DiskGauge gauge = disk_space);

    /// Until this call writes only queue, so a server that refuses to start leaves the folder as it was. Call it once.
    virtual void start_writing() = 0;

    /// Blocks until every queued write has finished or failed. The destructor does so too. Writing must have started.
    virtual void flush() = 0;
};

}  // namespace tumble::server
