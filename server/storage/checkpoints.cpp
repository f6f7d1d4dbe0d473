#include "server/storage/checkpoints.hpp"

#include <algorithm>
#include <charconv>

#include "protocol/message/text.hpp"
#include "server/physics/saved_world.hpp"
#include "server/storage/encoding.hpp"
#include "server/storage/file.hpp"
#include "server/storage/stored_worlds.hpp"

namespace tumble::server {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t serial_digits = 10;

/// A world is deleted atomically by renaming its folder to this name, which no world's folder can have.
constexpr std::string_view deleted_name = ".deleted";

struct CheckpointListing {
    std::vector<fs::path> checkpoints;  ///< Newest first.
    std::uint64_t last_serial = 0;      ///< The highest in use, including by files set aside as damaged.
};

Result<CheckpointListing> list_checkpoints(const fs::path& folder) {
    const Result<std::vector<fs::path>> files = list_folder(folder);
    if (!files) return tl::unexpected(files.error());
    CheckpointListing listing;
    for (const fs::path& file : *files) {
        const std::string name = file.filename();
        std::uint64_t serial = 0;
        const char* end = std::from_chars(name.data(), name.data() + name.size(), serial).ptr;
        if (end != name.data() + serial_digits || file.extension() == ".part") continue;
        listing.last_serial = std::max(listing.last_serial, serial);
        if (std::string_view(end) == ".checkpoint") listing.checkpoints.push_back(file);
    }
    std::ranges::reverse(listing.checkpoints);
    return listing;
}

tl::expected<RebuiltWorld, ReadStop> read_checkpoint(const fs::path& file, const SimulationLimits& limits) {
    const tl::expected<Block, ReadStop> block = BlockReader(file, FileKind::Checkpoint).next();
    if (!block) return tl::unexpected(block.error());
    Result<RebuiltWorld> world = read_stored_world(*block).and_then(
        [&](StoredWorld&& stored) { return rebuild_world(std::move(stored), limits); });
    if (!world)
        return tl::unexpected(ReadStop{ReadStop::Cause::Damaged, "is damaged: " + escape(world.error().message)});
    return std::move(*world);
}

void set_aside(const fs::path& file, const std::string& why, const StorageLog& log) {
    const fs::path aside = file.string() + ".damaged";
    std::error_code error;
    fs::rename(file, aside, error);
    log(LogLevel::Warning,
        "checkpoint " + escape(file.string()) + ' ' + why + "; falling back to the one before, and " +
            (error ? "it cannot be set aside: " + error.message() : "keeping it as " + aside.filename().string()));
}

}  // namespace

Result<RestoredWorld> Checkpoints::restore_world(const std::vector<fs::path>& files, const SimulationLimits& limits,
                                                 const StorageLog& log) {
    const fs::path folder = files.front().parent_path();
    std::vector<std::string> faults;
    for (const fs::path& file : files) {
        tl::expected<RebuiltWorld, ReadStop> read = read_checkpoint(file, limits);
        if (!read) {
            const auto& [cause, message] = read.error();
            if (cause == ReadStop::Cause::Newer || cause == ReadStop::Cause::Unreadable) {
                return fail("checkpoint " + escape(file.string()) + ' ' + message);
            }
            faults.push_back(message);
            continue;
        }
        const std::string& name = read->world.notes.name;
        if (folder.filename() != file_name_of(name)) {
            return fail("checkpoint " + escape(file.string()) + " is of the world " + quote(name) +
                        ", whose folder must be called " + file_name_of(name));
        }
        for (std::size_t i = 0; i < faults.size(); ++i) damaged_.emplace_back(files[i], faults[i]);
        log(LogLevel::Info, "world " + quote(name) + " is restored at tick " + std::to_string(read->world.sim->tick()) +
                                " from " + escape(file.string()) +
                                (read->exact ? "" : ", without its solver's cache, which does not fit this engine"));
        return std::move(read->world);
    }
    return fail("no checkpoint in " + escape(folder.string()) + " is whole (the newest " + faults.front() +
                "); move that folder away to start without its world");
}

Result<std::vector<RestoredWorld>> Checkpoints::restore(const SimulationLimits& limits, const StorageLog& log) {
    std::vector<RestoredWorld> worlds;
    std::error_code error;
    if (!fs::exists(folder_, error) && !error) return worlds;
    const Result<std::vector<fs::path>> folders = list_folder(folder_);
    if (!folders) return tl::unexpected(folders.error());
    for (const fs::path& folder : *folders) {
        if (!fs::is_directory(folder, error) || folder.filename() == deleted_name) continue;
        const Result<CheckpointListing> listing = list_checkpoints(folder);
        if (!listing) return tl::unexpected(listing.error());
        if (listing->checkpoints.empty()) continue;
        Result<RestoredWorld> world = restore_world(listing->checkpoints, limits, log);
        if (!world) return tl::unexpected(world.error());
        worlds.push_back(std::move(*world));
    }
    return worlds;
}

void Checkpoints::tidy_up(const StorageLog& log) {
    for (const auto& [file, why] : std::exchange(damaged_, {})) set_aside(file, why, log);
    std::error_code ignored;  // The next deletion tries again.
    fs::remove_all(folder_ / deleted_name, ignored);
}

Result<void> Checkpoints::write(const StoredWorld& world) {
    Buffer bytes = file_header(FileKind::Checkpoint);
    const fs::path folder = folder_ / file_name_of(world.name);
    const Result<CheckpointListing> listing =
        append_block(bytes, world).and_then([&] { return make_folder(folder); }).and_then([&] {
            return list_checkpoints(folder);
        });
    largest_bytes_ = std::max<std::uint64_t>(largest_bytes_, bytes.size());
    if (!listing) return tl::unexpected(listing.error());

    std::string serial = std::to_string(listing->last_serial + 1);
    serial.insert(0, serial_digits - std::min(serial.size(), serial_digits), '0');
    if (Result<void> written = write_atomically(folder / (serial + ".checkpoint"), bytes); !written) return written;
    std::error_code ignored;  // The next write tries again.
    for (std::size_t i = kept_per_world - 1; i < listing->checkpoints.size(); ++i)
        fs::remove(listing->checkpoints[i], ignored);
    return {};
}

Result<void> Checkpoints::erase(const std::string& world) {
    const fs::path folder = folder_ / file_name_of(world), deleted = folder_ / deleted_name;
    std::error_code error;
    fs::remove_all(deleted, error);
    fs::rename(folder, deleted, error);
    if (error == std::errc::no_such_file_or_directory) return {};
    if (error) return cannot("delete", folder, error);
    Result<void> synced = sync_folder(folder_);
    fs::remove_all(deleted, error);
    return synced;
}

}  // namespace tumble::server
