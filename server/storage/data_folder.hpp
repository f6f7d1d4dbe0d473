#pragma once

#include <memory>

#include "server/world/archive.hpp"
#include "server/world/settings.hpp"

namespace tumble::server {

/// An Archive on a disk, written by a thread of its own. It holds its folder's lock for as long as it lives.
class DataFolder : public Archive {
public:
    struct Opened {
        std::unique_ptr<DataFolder> folder;
        RestoredState restored;
    };

    /// Makes the folder if need be, and restores what is in it. What it has to say of that is in the first news.
    static Result<Opened> open(const StorageSettings& settings, const SimulationLimits& limits);

    /// Waits until all that it was given is written, or has failed to be. So does its destructor.
    virtual void flush() = 0;
};

}  // namespace tumble::server
