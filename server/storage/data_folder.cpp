#include "server/storage/data_folder.hpp"

#include <condition_variable>
#include <mutex>
#include <set>
#include <thread>

#include "protocol/admission/tokens.hpp"
#include "protocol/message/text.hpp"
#include "server/storage/checkpoints.hpp"
#include "server/storage/ledger_file.hpp"
#include "server/storage/recorder.hpp"
#include "server/storage/stored_worlds.hpp"

namespace tumble::server {
namespace {

/// The writer thread polls for tick records at this interval, so that a tick never has to wake it.
constexpr auto record_delay = std::chrono::milliseconds(50);

/// The most tick records and requests that may be queued. Beyond this, the disk is too slow to record on.
constexpr std::size_t max_queued = 1 << 18;

class FolderWriter final : public DataFolder {
public:
    FolderWriter(const StorageSettings& settings, File lock, DiskGauge gauge)
        : lock_(std::move(lock)),
          checkpoints_(settings.folder / "worlds"),
          ledger_(settings.folder / "ledger"),
          recorder_(settings.folder / "recordings", static_cast<std::uint64_t>(settings.recording_megabytes * 1e6),
                    std::move(gauge)) {}

    ~FolderWriter() override {
        if (!thread_.joinable()) return;
        edit_and_wake([&] { closing_ = true; });
        thread_.join();
    }

    Result<RestoredState> restore(const SimulationLimits& limits, bool used_before) {
        Result<Ledger> ledger = ledger_.read(used_before, log_);
        if (!ledger) return tl::unexpected(ledger.error());
        Result<std::vector<RestoredWorld>> worlds = checkpoints_.restore(limits, log_);
        if (!worlds) return tl::unexpected(worlds.error());
        return RestoredState{std::move(*worlds), std::move(*ledger)};
    }

    void start_writing() override {
        checkpoints_.tidy_up(log_);
        thread_ = std::thread([this] { run(); });
    }

    void keep(std::shared_ptr<WorldCopy> copy) override {
        edit_and_wake([&] {
            if (copy->keyframe) overflowed_.erase(copy->notes.name);
            end_batch(copy->notes.name).copy = std::move(copy);
        });
    }

    void record(const std::string& world, TickRecord record) override {
        const std::scoped_lock lock(mutex_);
        if (overflowed_.contains(world)) return;
        if (waiting_.size > max_queued) {
            overflowed_.insert(world);
            end_batch(world).overflowed = true;
            return;
        }
        waiting_.size += 1 + record.requests.size();
        waiting_.records[world].push_back(std::move(record));
    }

    void erase(const std::string& world) override {
        edit_and_wake([&] {
            overflowed_.erase(world);
            end_batch(world).erase = true;
        });
    }

    void note(const Ledger& addition) override {
        edit_and_wake([&] { merge(waiting_.ledger ? *waiting_.ledger : waiting_.ledger.emplace(), addition); });
    }

    News take_news() override {
        const std::scoped_lock lock(mutex_);
        return std::exchange(news_, {});
    }

    void flush() override {
        std::unique_lock lock(mutex_);
        waiting_.flush_requested = true;
        wake_.notify_one();
        done_.wait(lock, [&] { return !writing_ && waiting_.empty(); });
    }

private:
    /// A world's tick records, followed by one action that must come after them: store a copy, erase the world, or
    /// report that the queue overflowed.
    struct Batch {
        std::string world;
        std::vector<TickRecord> records;
        std::shared_ptr<WorldCopy> copy;
        bool erase = false;
        bool overflowed = false;
    };

    struct Work {
        std::optional<Ledger> ledger;
        std::vector<Batch> batches;
        std::map<std::string, std::vector<TickRecord>> records;  ///< By world. Written after the batches.
        std::size_t size = 0;
        bool flush_requested = false;

        [[nodiscard]] bool urgent() const { return flush_requested || ledger || !batches.empty(); }
        [[nodiscard]] bool empty() const { return !urgent() && records.empty(); }
    };

    void edit_and_wake(const auto& edit) {
        const std::scoped_lock lock(mutex_);
        edit();
        wake_.notify_one();
    }

    /// Moves the world's queued records into a new batch. The caller holds mutex_.
    Batch& end_batch(const std::string& world) {
        Batch& batch = waiting_.batches.emplace_back(Batch{world});
        if (auto records = waiting_.records.extract(world)) batch.records = std::move(records.mapped());
        return batch;
    }

    void queue_log_line(LogLevel level, std::string line) {
        const std::scoped_lock lock(mutex_);
        news_.lines.emplace_back(level, std::move(line));
    }

    /// Logs when an operation starts to fail and when it works again, but not each failure in between.
    void report(const std::string& what, const Result<void>& result) {
        if (!result && failing_.insert(what).second)
            queue_log_line(LogLevel::Error, what + " failed: " + result.error().message);
        if (result && failing_.erase(what) > 0) queue_log_line(LogLevel::Info, what + " works again");
    }

    static std::string recording_of(const std::string& world) { return "recording world " + quote(world); }
    static std::string checkpointing_of(const std::string& world) { return "checkpointing world " + quote(world); }

    void run() {
        std::unique_lock lock(mutex_);
        while (!closing_ || !waiting_.empty()) {
            wake_.wait_for(lock, record_delay, [&] { return closing_ || waiting_.urgent(); });
            writing_ = true;
            {
                const Work work = std::exchange(waiting_, {});
                lock.unlock();
                if (work.ledger) ledger_.add(*work.ledger);
                // A ledger that could not be written is tried again with each copy of a world.
                if (work.urgent() && ledger_.has_unwritten()) write_ledger();
                for (const Batch& batch : work.batches) write(batch);
                for (const auto& [world, records] : work.records) write(world, records);
            }
            lock.lock();
            writing_ = false;
            done_.notify_all();
        }
    }

    void write_ledger() {
        report("writing the ledger", recorder_.give_way_to([&] { return ledger_.write(unix_time_now()); }));
    }

    Result<void> write_checkpoint(const StoredWorld& world) {
        Result<void> written = recorder_.give_way_to([&] { return checkpoints_.write(world); });
        recorder_.leave_room_for(checkpoints_.largest_bytes());
        return written;
    }

    void write(const std::string& world, std::span<const TickRecord> records) {
        if (records.empty()) return;
        if (const Result<void> added = recorder_.add_records(world, records); !added)
            report(recording_of(world), added);
    }

    void write(const Batch& batch) {
        const std::string& world = batch.world;
        write(world, batch.records);
        if (batch.copy) return write(*batch.copy);
        recorder_.close(world);
        if (batch.overflowed) return report(recording_of(world), fail("the disk cannot keep up"));
        failing_.erase(recording_of(world));
        failing_.erase(checkpointing_of(world));
        if (const Result<void> erased = checkpoints_.erase(world); !erased) {
            queue_log_line(LogLevel::Error,
                           "world " + quote(world) + " may come back at a restart: " + erased.error().message);
        }
    }

    void write(WorldCopy& copy) {
        const auto start = std::chrono::steady_clock::now();
        StoredWorld world = describe_world(copy);
        if (copy.checkpoint) {
            const Result<void> written = copy.rules_saved ? write_checkpoint(world) : copy.rules_saved;
            report(checkpointing_of(world.name), written);
            if (written) {
                const auto took = std::lround(1000 * to_seconds(std::chrono::steady_clock::now() - start));
                queue_log_line(LogLevel::Debug, "world " + quote(world.name) + " is checkpointed at tick " +
                                                    std::to_string(world.tick) + ", which took " +
                                                    std::to_string(took) + " ms");
            }
            const std::scoped_lock lock(mutex_);
            ++(written ? news_.checkpoints : news_.checkpoint_failures);
        }
        if (copy.keyframe) {
            strip_to_keyframe(world);
            report(recording_of(world.name), recorder_.add_keyframe(world, unix_time_now()));
        }
        copy.lent = false;
    }

    const StorageLog log_ = [this](LogLevel level, std::string line) { queue_log_line(level, std::move(line)); };

    // Only the writer thread uses these, once it has started.
    File lock_;
    Checkpoints checkpoints_;
    LedgerFile ledger_;
    Recorder recorder_;
    std::set<std::string> failing_;

    std::mutex mutex_;  ///< Guards all the members below.
    std::condition_variable wake_, done_;
    Work waiting_;
    std::set<std::string> overflowed_;  ///< The worlds whose records are dropped until their next keyframe.
    News news_;
    bool writing_ = false;
    bool closing_ = false;
    std::thread thread_;
};

}  // namespace

Result<DataFolder::Opened> DataFolder::open(const StorageSettings& settings, const SimulationLimits& limits,
                                            DiskGauge gauge) {
    Result<File> lock = make_folder(settings.folder).and_then([&] { return File::open(settings.folder / "lock"); });
    const Result<bool> locked = lock.and_then([](File& file) { return file.try_lock(); });
    if (!locked) return tl::unexpected(locked.error());
    if (!*locked) return fail("the folder " + escape(settings.folder.string()) + " is in use by another server");

    auto folder = std::make_unique<FolderWriter>(settings, std::move(*lock), std::move(gauge));
    std::error_code ignored;
    const bool used_before = std::filesystem::exists(settings.folder / "worlds", ignored);
    Result<RestoredState> restored = folder->restore(limits, used_before);
    if (!restored) return tl::unexpected(restored.error());
    return Opened{std::move(folder), std::move(*restored)};
}

}  // namespace tumble::server
