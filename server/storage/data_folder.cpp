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

/// Records are gathered for this long, so that a tick never has to wake the thread.
constexpr auto record_delay = std::chrono::milliseconds(50);

/// Of records and their requests. With more waiting, the disk is too slow to record on.
constexpr std::size_t most_waiting = 1 << 18;

class FolderWriter final : public DataFolder {
public:
    FolderWriter(const StorageSettings& settings, File lock)
        : lock_(std::move(lock)),
          checkpoints_(settings.folder / "worlds"),
          ledger_(settings.folder / "ledger"),
          recorder_(settings.folder / "recordings", static_cast<std::uint64_t>(settings.recording_megabytes * 1e6)) {}

    ~FolderWriter() override {
        if (!thread_.joinable()) return;
        change([&] { closing_ = true; });
        thread_.join();
    }

    Result<RestoredState> start(const SimulationLimits& limits) {
        const StorageLog log = [this](LogLevel level, std::string line) { say(level, std::move(line)); };
        Result<Ledger> ledger = ledger_.read(log);
        if (!ledger) return tl::unexpected(ledger.error());
        Result<std::vector<RestoredWorld>> worlds = checkpoints_.restore(limits, log);
        if (!worlds) return tl::unexpected(worlds.error());
        thread_ = std::thread([this] { run(); });
        return RestoredState{std::move(*worlds), std::move(*ledger)};
    }

    void keep(std::shared_ptr<WorldCopy> copy) override {
        change([&] {
            if (copy->keyframe) outrun_.erase(copy->notes.name);
            end_chapter(copy->notes.name).copy = std::move(copy);
        });
    }

    void record(const std::string& world, TickRecord record) override {
        const std::scoped_lock lock(mutex_);
        if (outrun_.contains(world)) return;
        if (waiting_.size > most_waiting) {
            outrun_.insert(world);
            end_chapter(world).outrun = true;
            return;
        }
        waiting_.size += 1 + record.requests.size();
        waiting_.records[world].push_back(std::move(record));
    }

    void erase(const std::string& world) override {
        change([&] {
            outrun_.erase(world);
            end_chapter(world).erase = true;
        });
    }

    void note(Ledger addition) override {
        change([&] {
            Ledger& ledger = waiting_.ledger ? *waiting_.ledger : waiting_.ledger.emplace();
            ledger.last_player = std::max(ledger.last_player, addition.last_player);
            std::ranges::move(addition.tokens, std::back_inserter(ledger.tokens));
        });
    }

    News take_news() override {
        const std::scoped_lock lock(mutex_);
        return std::exchange(news_, {});
    }

    void flush() override {
        std::unique_lock lock(mutex_);
        waiting_.awaited = true;
        wake_.notify_one();
        done_.wait(lock, [&] { return !writing_ && waiting_.empty(); });
    }

private:
    /// A world's records, and then the one thing that had to come after them.
    struct Chapter {
        std::string world;
        std::vector<TickRecord> records;
        std::shared_ptr<WorldCopy> copy;
        bool erase = false;
        bool outrun = false;
    };

    struct Work {
        std::optional<Ledger> ledger;
        std::vector<Chapter> chapters;
        std::map<std::string, std::vector<TickRecord>> records;  ///< After their world's last chapter.
        std::size_t size = 0;
        bool awaited = false;

        [[nodiscard]] bool urgent() const { return awaited || ledger || !chapters.empty(); }
        [[nodiscard]] bool empty() const { return !urgent() && records.empty(); }
    };

    void change(const auto& edit) {
        const std::scoped_lock lock(mutex_);
        edit();
        wake_.notify_one();
    }

    /// Needs the lock.
    Chapter& end_chapter(const std::string& world) {
        Chapter& chapter = waiting_.chapters.emplace_back(Chapter{world});
        if (auto records = waiting_.records.extract(world)) chapter.records = std::move(records.mapped());
        return chapter;
    }

    void say(LogLevel level, std::string line) {
        const std::scoped_lock lock(mutex_);
        news_.lines.emplace_back(level, std::move(line));
    }

    /// Tells when something starts to fail and when it works again, and not each time in between.
    void report(const std::string& what, const Result<void>& result) {
        if (!result && failing_.insert(what).second) say(LogLevel::Error, what + " failed: " + result.error().message);
        if (result && failing_.erase(what) > 0) say(LogLevel::Info, what + " works again");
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
                if (work.ledger) report("writing the ledger", ledger_.add(*work.ledger, unix_time_now()));
                for (const Chapter& chapter : work.chapters) write(chapter);
                for (const auto& [world, records] : work.records) write(world, records);
            }
            lock.lock();
            writing_ = false;
            done_.notify_all();
        }
    }

    void write(const std::string& world, std::span<const TickRecord> records) {
        if (records.empty()) return;
        if (const Result<void> added = recorder_.add_records(world, records); !added)
            report(recording_of(world), added);
    }

    void write(const Chapter& chapter) {
        const std::string& world = chapter.world;
        write(world, chapter.records);
        if (chapter.copy) return write(*chapter.copy);
        recorder_.close(world);
        if (chapter.outrun) return report(recording_of(world), fail("the disk cannot keep up"));
        failing_.erase(recording_of(world));
        failing_.erase(checkpointing_of(world));
        if (const Result<void> erased = checkpoints_.erase(world); !erased) {
            say(LogLevel::Error, "world " + quote(world) + " may come back at a restart: " + erased.error().message);
        }
    }

    void write(WorldCopy& copy) {
        const auto start = std::chrono::steady_clock::now();
        StoredWorld world = describe_world(copy);
        if (copy.checkpoint) {
            const Result<void> written = checkpoints_.write(world);
            report(checkpointing_of(world.name), written);
            if (written) {
                const auto took = std::lround(1000 * to_seconds(std::chrono::steady_clock::now() - start));
                say(LogLevel::Debug, "world " + quote(world.name) + " is checkpointed at tick " +
                                         std::to_string(world.tick) + ", which took " + std::to_string(took) + " ms");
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

    // The thread's own, once it has started.
    File lock_;
    Checkpoints checkpoints_;
    LedgerFile ledger_;
    Recorder recorder_;
    std::set<std::string> failing_;

    std::mutex mutex_;  ///< For all below.
    std::condition_variable wake_, done_;
    Work waiting_;
    std::set<std::string> outrun_;  ///< The worlds whose records are dropped until their next keyframe.
    News news_;
    bool writing_ = false;
    bool closing_ = false;
    std::thread thread_;
};

}  // namespace

Result<DataFolder::Opened> DataFolder::open(const StorageSettings& settings, const SimulationLimits& limits) {
    Result<File> lock = make_folder(settings.folder).and_then([&] { return File::open(settings.folder / "lock"); });
    const Result<bool> locked = lock.and_then([](File& file) { return file.try_lock(); });
    if (!locked) return tl::unexpected(locked.error());
    if (!*locked) return fail("the folder " + escape(settings.folder.string()) + " is in use by another server");

    auto folder = std::make_unique<FolderWriter>(settings, std::move(*lock));
    Result<RestoredState> restored = folder->start(limits);
    if (!restored) return tl::unexpected(restored.error());
    return Opened{std::move(folder), std::move(*restored)};
}

}  // namespace tumble::server
