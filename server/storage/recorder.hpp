#pragma once

#include <deque>
#include <map>

#include "server/storage/blocks.hpp"
#include "server/storage/file.hpp"
#include "server/storage/stored.hpp"

namespace tumble::server {

/// Writes the recordings of all worlds, and deletes the oldest to keep them all under one cap.
///
/// After an error, a world is not recorded until its next keyframe, which starts a new file.
class Recorder {
public:
    /// Recordings that are in the folder already count toward the cap.
    Recorder(std::filesystem::path folder, std::uint64_t cap_bytes);

    Result<void> add_keyframe(const StoredWorld& keyframe, netcode::UnixTime now);
    Result<void> add_records(const std::string& world, std::span<const TickRecord> records);

    void close(const std::string& world);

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
    /// Deletes the oldest files until `bytes` more fit under the cap. This may close any world's recording.
    void make_room(std::uint64_t bytes);

    std::filesystem::path folder_;
    std::uint64_t cap_;
    std::uint64_t total_ = 0;
    std::map<std::string, OpenRecording> open_;  ///< By world.
    std::deque<ClosedRecording> closed_;         ///< Oldest first.
};

}  // namespace tumble::server
