#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <vector>

#include "server/sim/simulation.hpp"
#include "server/world/account.hpp"
#include "server/world/environment.hpp"

// The interfaces through which a host stores worlds and plays recordings. server/storage implements them on a disk.
namespace tumble::server {

/// A player that a world waits for after a restart, or while its client starts anew.
struct ReturningPlayer {
    PlayerId player = PlayerId::Server;
    std::string identity;  ///< Empty for one that was leaving.

    // On a server with a key: what its connect token held, and the client ids of its unused resume tokens.
    std::uint64_t client_id = 0;
    std::vector<std::uint8_t> user_data;
    std::vector<std::uint64_t> resume_ids;
};

/// All that is stored of a world besides its simulation.
struct WorldNotes {
    std::string name;
    bool lasting = true;
    bool paused = false;
    std::vector<ReturningPlayer> players;
    std::string rules;  ///< The state that the rules saved.
    CreatorKeys creator;
};

struct WorldCopy {
    WorldNotes notes;
    SimulationCopy sim;
    bool checkpoint = false;  ///< A copy may be for a checkpoint, a keyframe or both.
    bool keyframe = false;
    /// An error if the rules could not save. The archive then reports a failed checkpoint, and writes none.
    Result<void> rules_saved;
    /// Set by the host as it hands the copy over, and cleared by the archive once it may be filled again.
    std::atomic<bool> lent = false;
};

struct RestoredWorld {
    WorldNotes notes;
    std::unique_ptr<Simulation> sim;
};

/// A tick in which nothing happened need not be recorded, but no more than this many in a row.
inline constexpr Tick longest_unrecorded = 63;

/// The step that made state `tick`.
struct TickRecord {
    std::vector<RecordedRequest> requests;
    std::optional<std::uint64_t> hash;
    Tick tick = 0;
};

struct UsedToken {
    std::vector<std::uint8_t> mac;
    netcode::UnixTime expires = 0;
};

/// What a server knows besides its worlds.
struct Ledger {
    PlayerId last_player = PlayerId::Server;  ///< No player has had a higher id.
    std::vector<UsedToken> tokens;
};

/// What a restarted server starts from.
struct RestoredState {
    std::vector<RestoredWorld> worlds;
    Ledger ledger;
};

/// Where worlds are stored. It works on a thread of its own, in the order of the calls, so no call waits for a disk.
class Archive {
public:
    /// What the archive's thread has to report.
    struct News {
        std::vector<std::pair<LogLevel, std::string>> lines;
        std::uint64_t checkpoints = 0;
        std::uint64_t checkpoint_failures = 0;
    };

    virtual ~Archive() = default;

    virtual void keep(std::shared_ptr<WorldCopy> copy) = 0;
    /// The record follows that world's last keyframe or record.
    virtual void record(const std::string& world, TickRecord record) = 0;
    /// Deletes the world's checkpoints. Its recordings stay.
    virtual void erase(const std::string& world) = 0;
    /// Adds to the stored ledger.
    virtual void note(const Ledger& addition) = 0;

    /// Returns what has happened since the last call.
    virtual News take_news() = 0;
};

/// A recording, for a host that serves it as a world. It is used by one thread at a time.
class Playback {
public:
    virtual ~Playback() = default;

    [[nodiscard]] virtual Tick first_tick() const = 0;
    [[nodiscard]] virtual Tick last_tick() const = 0;

    /// Makes the simulation as it was at that tick, from which the playback then goes on.
    virtual Result<std::unique_ptr<Simulation>> seek(Tick tick, physics::Workers& workers) = 0;

    /// Applies the requests that were recorded before the simulation's next step.
    virtual void prepare_step(Simulation& sim) = 0;

    /// Whether the simulation that has just reached that tick should be made anew by a seek.
    [[nodiscard]] virtual bool jumps_at(Tick tick) const = 0;
};

}  // namespace tumble::server
