#pragma once

#include "server/storage/blocks.hpp"
#include "server/world/archive.hpp"

namespace tumble::server {

/// Reads a recording, and replays its requests in a simulation.
class RecordingPlayback final : public Playback {
public:
    /// Scans the whole file once, to index its keyframes. An error is worded to follow the file's name.
    /// The files that the world served are looked for in `scene_folder`, unless they are the gallery's.
    static Result<std::unique_ptr<RecordingPlayback>> open(const std::filesystem::path& file,
                                                           const std::filesystem::path& scene_folder = {});

    [[nodiscard]] const std::string& world() const { return world_; }
    [[nodiscard]] std::uint32_t engine() const { return engine_; }
    /// Whether this engine version made the recording. If not, hashes are not compared, and the simulation is rebuilt
    /// at each keyframe.
    [[nodiscard]] bool exact() const;
    /// Why the recording ends at last_tick(): the end of the file, truncation or damage.
    [[nodiscard]] const ReadStop& ending() const { return ending_; }

    [[nodiscard]] Tick first_tick() const override { return keyframes_.front().tick; }
    [[nodiscard]] Tick last_tick() const override { return last_tick_; }
    Result<std::unique_ptr<Simulation>> seek(Tick tick, physics::Workers& workers) override;
    void prepare_step(Simulation& sim) override;
    [[nodiscard]] bool jumps_at(Tick tick) const override;

    /// Compares the simulation's state with the recorded hash, if its tick has one. prepare_step() does so too.
    void verify(const Simulation& sim);

    struct Difference {
        Tick tick = 0;       ///< The first tick whose state is known to differ.
        Tick last_same = 0;  ///< The last tick whose state is known to match.
        std::string what;
        bool damage = false;  ///< The file is at fault, and not the simulation.
    };

    /// The first difference from the recording that was found since open().
    [[nodiscard]] const std::optional<Difference>& difference() const { return difference_; }
    [[nodiscard]] std::uint64_t hashes_compared() const { return hashes_compared_; }

private:
    struct Keyframe {
        Tick tick = 0;
        std::uint64_t offset = 0;
    };

    explicit RecordingPlayback(const std::filesystem::path& file) : reader_(file, FileKind::Recording) {}

    Result<void> scan();
    /// Reads the file's next tick record, if any, into next_record_.
    void read_ahead(Tick now);
    void note_difference(Tick tick, std::string what, bool damage = false);

    BlockReader reader_;
    std::filesystem::path scene_folder_;
    std::string world_;
    std::uint32_t engine_ = 0;
    std::vector<Keyframe> keyframes_;
    Tick last_tick_ = 0;
    std::uint64_t end_offset_ = 0;
    ReadStop ending_;

    std::optional<TickRecord> next_record_;
    Tick last_same_ = 0;
    std::optional<Difference> difference_;
    std::uint64_t hashes_compared_ = 0;
};

}  // namespace tumble::server
