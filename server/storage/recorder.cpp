#include "server/storage/recorder.hpp"

#include <algorithm>
#include <ctime>

#include "server/storage/encoding.hpp"

namespace tumble::server {
namespace {

constexpr std::string_view recording_extension = ".recording";

/// Recordings leave a tenth of the disk free, but no more than this.
constexpr std::uint64_t max_spare_bytes = 256'000'000;

constexpr std::string_view no_room = "the disk is nearly full, and checkpoints come first";

std::string time_stamp(netcode::UnixTime now) {
    const auto seconds = static_cast<std::time_t>(now);
    std::tm time{};
    gmtime_r(&seconds, &time);
    std::array<char, 32> text{};
    return {text.data(), std::strftime(text.data(), text.size(), "%Y%m%dT%H%M%SZ", &time)};
}

}  // namespace

Recorder::Recorder(std::filesystem::path folder, std::uint64_t cap_bytes, DiskGauge gauge)
    : folder_(std::move(folder)), cap_(cap_bytes), gauge_(std::move(gauge)) {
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
    const std::uint64_t allowed = allowed_bytes();
    // Most of the cap is left for closed files, as only those can be deleted without stopping a recording.
    const std::uint64_t full_size = allowed / std::max<std::uint64_t>(10, 4 * open_.size());
    const std::string& world = keyframe.name;
    if (const auto recording = open_.find(world); recording != open_.end() && recording->second.size >= full_size)
        close(world);

    Buffer bytes = open_.contains(world) ? Buffer{} : file_header(FileKind::Recording);
    Result<void> encoded = append_block(bytes, keyframe);
    if (encoded && bytes.size() > cap_) encoded = fail("one keyframe is larger than storage.recording_megabytes");
    if (encoded && bytes.size() > allowed) encoded = fail(std::string(no_room));
    if (!encoded) {
        close(world);
        shrink_to(allowed);
        return encoded;
    }
    if (!open_.contains(world)) {
        shrink_to(allowed - bytes.size());
        Result<File> file = create_file(keyframe, now);
        if (!file) return tl::unexpected(file.error());
        evicted_.erase(world);
        open_.emplace(world, OpenRecording{std::move(*file)});
    }
    return append(world, bytes);
}

Result<void> Recorder::add_records(const std::string& world, std::span<const TickRecord> records) {
    if (evicted_.erase(world) > 0) return fail("its file was deleted to make room");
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
    evicted_.erase(world);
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
    const std::uint64_t allowed = allowed_bytes();
    shrink_to(allowed - std::min<std::uint64_t>(allowed, bytes.size()));
    const auto found = open_.find(world);
    if (found == open_.end()) {
        return fail(allowed < cap_ ? std::string(no_room)
                                   : "its file outgrew storage.recording_megabytes between two keyframes");
    }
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

Result<void> Recorder::give_way_to(const std::function<Result<void>()>& write) {
    Result<void> written = write();
    // What is deleted doubles each time, so there are few tries.
    for (std::uint64_t freed = 1; !written && is_out_of_space(written.error()) && total_ > 0; written = write()) {
        const std::uint64_t before = total_;
        shrink_to(total_ - std::min(total_, freed));
        freed += before - total_;
    }
    return written;
}

std::uint64_t Recorder::allowed_bytes() const {
    const std::filesystem::space_info disk = gauge_(folder_.parent_path());
    // Some network file systems say that they have no size.
    if (disk.capacity == 0) return cap_;
    const std::uint64_t spare = std::min<std::uint64_t>(disk.capacity / 10, max_spare_bytes) + checkpoint_bytes_;
    const std::uint64_t usable = total_ + std::min<std::uint64_t>(disk.available, cap_ + spare);
    return std::min(cap_, usable - std::min(usable, spare));
}

void Recorder::shrink_to(std::uint64_t bytes) {
    while (total_ > bytes && !(closed_.empty() && open_.empty())) {
        if (closed_.empty()) {
            const auto largest =
                std::ranges::max_element(open_, {}, [](const auto& entry) { return entry.second.size; });
            const std::string world = largest->first;
            close(world);
            evicted_.insert(world);
        }
        std::error_code ignored;
        std::filesystem::remove(closed_.front().path, ignored);
        std::filesystem::remove(closed_.front().path.parent_path(), ignored);  // If it is empty.
        total_ -= closed_.front().size;
        closed_.pop_front();
    }
}

}  // namespace tumble::server
