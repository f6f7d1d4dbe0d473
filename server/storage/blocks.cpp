#include "server/storage/blocks.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>

#include <xxhash.h>

namespace tumble::server {
namespace {

static_assert(std::endian::native == std::endian::little, "headers are copied as they lie in memory");

using Magic = std::array<char, 8>;

struct KindName {
    Magic magic;
    std::string_view noun;
};

constexpr std::array<KindName, 3> kind_names{{{{'T', 'U', 'M', 'B', 'L', 'C', 'H', 'K'}, "checkpoint"},
                                              {{'T', 'U', 'M', 'B', 'L', 'R', 'E', 'C'}, "recording"},
                                              {{'T', 'U', 'M', 'B', 'L', 'L', 'D', 'G'}, "ledger"}}};

/// The checksum of a header, computed with its `check` field set to 0.
template <class Header>
auto header_checksum(Header header) {
    header.check = 0;
    return static_cast<decltype(header.check)>(XXH3_64bits(&header, sizeof header));
}

struct FileHeader {
    Magic magic{};
    std::uint32_t version = 0;
    std::uint32_t check = 0;
};

/// The header has its own checksum, `check`, so that a damaged `size` is not mistaken for a truncated file.
struct BlockHeader {
    std::uint32_t size = 0;
    BlockKind kind{};
    std::uint16_t check = 0;
    Tick tick = 0;
    std::uint64_t checksum = 0;
};

std::uint64_t block_checksum(BlockHeader header, Bytes payload) {
    header.check = 0;
    header.checksum = 0;
    return XXH3_64bits_withSeed(payload.data(), payload.size(), XXH3_64bits(&header, sizeof header));
}

template <class Header>
std::span<std::uint8_t> bytes_of(Header& header) {
    static_assert(std::has_unique_object_representations_v<Header>);
    return {reinterpret_cast<std::uint8_t*>(&header), sizeof header};
}

}  // namespace

Buffer file_header(FileKind kind) {
    FileHeader header{kind_names[static_cast<std::size_t>(kind)].magic, storage_version};
    header.check = header_checksum(header);
    return {bytes_of(header).begin(), bytes_of(header).end()};
}

void append_block(Buffer& file, BlockKind kind, Tick tick, Bytes payload) {
    BlockHeader header{.size = static_cast<std::uint32_t>(payload.size()), .kind = kind, .tick = tick};
    header.checksum = block_checksum(header, payload);
    header.check = header_checksum(header);
    file.insert(file.end(), bytes_of(header).begin(), bytes_of(header).end());
    file.insert(file.end(), payload.begin(), payload.end());
}

BlockReader::BlockReader(const std::filesystem::path& file, FileKind kind) {
    std::error_code error;
    size_ = std::filesystem::file_size(file, error);
    if (!error) stream_.open(file, std::ios::binary);
    if (!error && !stream_) error.assign(errno, std::generic_category());
    failure_ = error ? ReadStop{ReadStop::Cause::Unreadable, "cannot be read: " + error.message()} : read_header(kind);
}

std::optional<ReadStop> BlockReader::read_header(FileKind kind) {
    using enum ReadStop::Cause;
    const KindName& wanted = kind_names[static_cast<std::size_t>(kind)];
    FileHeader header;
    if (size_ < sizeof header) return ReadStop{Damaged, "is too short to be a " + std::string(wanted.noun)};
    if (!read(bytes_of(header))) return ReadStop{Unreadable, "cannot be read"};
    if (header.magic != wanted.magic) {
        const auto* other = std::ranges::find(kind_names, header.magic, &KindName::magic);
        const std::string what = other == kind_names.end() ? "" : "a " + std::string(other->noun) + ", ";
        return ReadStop{Damaged, "is " + what + "not a " + std::string(wanted.noun)};
    }
    if (header.check != header_checksum(header)) return ReadStop{Damaged, "is damaged in its header"};
    if (header.version > storage_version) {
        return ReadStop{Newer, "has format version " + std::to_string(header.version) +
                                   ", and this program reads up to " + std::to_string(storage_version)};
    }
    offset_ = sizeof header;
    return {};
}

tl::expected<Block, ReadStop> BlockReader::next() {
    using enum ReadStop::Cause;
    if (failure_) return tl::unexpected(*failure_);
    BlockHeader header;
    const std::uint64_t left = size_ - offset_;
    if (left == 0) return stop(End, "ends");
    if (left < sizeof header) return stop(CutShort, "is cut short");
    if (!read(bytes_of(header))) return stop(Unreadable, "cannot be read");
    if (header.check != header_checksum(header)) {
        return only_zeros_follow() ? stop(CutShort, "is cut short") : stop(Damaged, "is damaged");
    }
    if (left - sizeof header < header.size) return stop(CutShort, "is cut short");

    Block block{header.kind, header.tick, Buffer(header.size)};
    if (!read(block.payload)) return stop(Unreadable, "cannot be read");
    if (header.checksum != block_checksum(header, block.payload)) return stop(Damaged, "is damaged");
    offset_ += sizeof header + header.size;
    return block;
}

void BlockReader::go_to(std::uint64_t offset) {
    stream_.clear();
    stream_.seekg(static_cast<std::streamoff>(offset));
    offset_ = offset;
}

bool BlockReader::read(std::span<std::uint8_t> bytes) {
    return stream_.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(bytes.size())).good();
}

tl::unexpected<ReadStop> BlockReader::stop(ReadStop::Cause cause, std::string_view what) const {
    return tl::unexpected(ReadStop{cause, std::string(what) + " at byte " + std::to_string(offset_)});
}

bool BlockReader::only_zeros_follow() {
    go_to(offset_);
    return std::all_of(std::istreambuf_iterator<char>(stream_), {}, [](char byte) { return byte == 0; });
}

}  // namespace tumble::server
