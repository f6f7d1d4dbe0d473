#include "server/storage/recorder.hpp"

#include <algorithm>
#include <ctime>

#include "server/storage/encoding.hpp"

namespace tumble::server {
namespace {

constexpr std::string_view recording_extension = ".recording";

std::string time_stamp(netcode::UnixTime now) {
    const auto seconds = static_cast<std::time_t>(now);
    std::tm time{};
    gmtime_r(&seconds, &time);
    std::array<char, 32> text{};
    return {text.data(), std::strftime(text.data(), text.size(), "%Y%m%dT%H%M%SZ", &time)};
}

}  // namespace

Recorder::Recorder(std::filesystem::path folder, std::uint64_t cap_bytes)
    : folder_(std::move(folder)), cap_(cap_bytes) {
    std::multimap<std::filesystem::file_time_type, ClosedRecording> by_age;
    const std::vector<std::filesystem::path> none;
    for (const auto& world : list_folder(folder_).value_or(none)) {
        for (const auto& file : list_folder(world).value_or(none)) {
            std::error_code error;
            const std::uint64_t size = std::filesystem::file_size(file, error);
            if (error || file.extension() != recording_extension) continue;
            by_age.emplace(std::filesystem::last_write_time(file, error), ClosedRecording{file, size});
            total_ += size;
        }
    }
    for (auto& [time, file] : by_age) closed_.push_back(std::move(file));
}

Result<void> Recorder::add_keyframe(const StoredWorld& keyframe, netcode::UnixTime now) {
    // Most of the cap is left for closed files, as only those can be deleted without stopping a recording.
    const std::uint64_t full_size = cap_ / std::max<std::uint64_t>(10, 4 * open_.size());
    const std::string& world = keyframe.name;
    if (const auto recording = open_.find(world); recording != open_.end() && recording->second.size >= full_size)
        close(world);

    Buffer bytes = open_.contains(world) ? Buffer{} : file_header(FileKind::Recording);
    Result<void> encoded = append_block(bytes, keyframe);
    if (encoded && bytes.size() > cap_) encoded = fail("one keyframe is larger than storage.recording_megabytes");
    if (!encoded) {
        close(world);
        return encoded;
    }
    if (!open_.contains(world)) {
        make_room(bytes.size());
        Result<File> file = create_file(keyframe, now);
        if (!file) return tl::unexpected(file.error());
        open_.emplace(world, OpenRecording{std::move(*file)});
    }
    return append(world, bytes);
}

Result<void> Recorder::add_records(const std::string& world, std::span<const TickRecord> records) {
    if (!open_.contains(world)) return {};
    Buffer bytes;
    for (const TickRecord& record : records) {
        if (Result<void> encoded = append_block(bytes, record); !encoded) {
            close(world);
            return encoded;
        }
    }
    return append(world, bytes);
}

void Recorder::close(const std::string& world) {
    if (const auto recording = open_.extract(world))
        closed_.push_back({recording.mapped().file.path(), recording.mapped().size});
}

Result<File> Recorder::create_file(const StoredWorld& keyframe, netcode::UnixTime now) const {
    const std::filesystem::path folder = folder_ / file_name_of(keyframe.name);
    if (const Result<void> made = make_folder(folder); !made) return tl::unexpected(made.error());
    // A world that is restarted within a second can start from the same tick twice.
    for (std::error_code error;; ++now) {
        std::filesystem::path path = folder / (time_stamp(now) + "-tick" + std::to_string(keyframe.tick));
        path += recording_extension;
        if (!std::filesystem::exists(path, error)) return File::create(path);
    }
}

Result<void> Recorder::append(const std::string& world, const Buffer& bytes) {
    make_room(bytes.size());
    const auto found = open_.find(world);
    if (found == open_.end()) return fail("its file outgrew storage.recording_megabytes between two keyframes");
    OpenRecording& recording = found->second;
    Result<void> written = recording.file.append(bytes);
    if (written) {
        recording.size += bytes.size();
        total_ += bytes.size();
        return {};
    }
    // A partly written block is of no use, and checkpoints need the disk space.
    std::error_code ignored;
    std::filesystem::resize_file(recording.file.path(), recording.size, ignored);
    if (recording.size == 0) {
        std::filesystem::remove(recording.file.path(), ignored);
        open_.erase(found);
    }
    close(world);
    return written;
}

void Recorder::make_room(std::uint64_t bytes) {
    while (total_ + bytes > cap_ && !(closed_.empty() && open_.empty())) {
        if (closed_.empty()) {
            close(std::ranges::max_element(open_, {}, [](const auto& entry) { return entry.second.size; })->first);
        }
        std::error_code ignored;
        std::filesystem::remove(closed_.front().path, ignored);
        std::filesystem::remove(closed_.front().path.parent_path(), ignored);  // If it is empty.
        total_ -= closed_.front().size;
        closed_.pop_front();
    }
}

}  // namespace tumble::server
