#pragma once

#include <deque>
#include <map>
#include <set>

#include "server/storage/blocks.hpp"
#include "server/storage/file.hpp"
#include "server/storage/stored.hpp"

namespace tumble::server {

/// Writes the recordings of all worlds, and deletes the oldest to keep them all under one cap and to leave room on
/// the disk.
///
/// After an error, a world is not recorded until its next keyframe, which starts a new file.
class Recorder {
public:
    /// Recordings that are in the folder already count toward the cap.
    Recorder(std::filesystem::path folder, std::uint64_t cap_bytes, DiskGauge gauge);

    Result<void> add_keyframe(const StoredWorld& keyframe, netcode::UnixTime now);
    Result<void> add_records(const std::string& world, std::span<const TickRecord> records);

    void close(const std::string& world);

    /// From now on the disk is left room for a checkpoint of that size too.
    void leave_room_for(std::uint64_t checkpoint_bytes) { checkpoint_bytes_ = checkpoint_bytes; }

    /// Runs `write`. For as long as that fails for lack of space, it deletes recordings, oldest first, and tries again.
    Result<void> give_way_to(const std::function<Result<void>()>& write);

private:
    struct OpenRecording {
        File file;
        std::uint64_t size = 0;
    };

    struct ClosedRecording {
        std::filesystem::path path;
        std::uint64_t size = 0;
    };

    [[nodiscard]] Result<File> create_file(const StoredWorld& keyframe, netcode::UnixTime now) const;
    /// The world must have an open recording.
    Result<void> append(const std::string& world, const Buffer& bytes);
    /// The most that all recordings may take now: the cap, or less if the disk is nearly full.
    [[nodiscard]] std::uint64_t allowed_bytes() const;
    /// Deletes the oldest files until the rest take at most `bytes`. This may close any world's recording.
    void shrink_to(std::uint64_t bytes);

    std::filesystem::path folder_;
    std::uint64_t cap_;
    DiskGauge gauge_;
    std::uint64_t checkpoint_bytes_ = 0;
    std::uint64_t total_ = 0;
    std::map<std::string, OpenRecording> open_;  ///< By world.
    std::set<std::string> evicted_;  ///< The worlds that lost their open file to make room, and are yet to be told.
    std::deque<ClosedRecording> closed_;  ///< Oldest first.
};

}  // namespace tumble::server
