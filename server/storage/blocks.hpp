#pragma once

#include <filesystem>
#include <fstream>
#include <optional>
#include <vector>

#include "protocol/channel/basics.hpp"
#include "protocol/message/basics.hpp"

// Every stored file is a header and then blocks, each a checksummed FlatBuffer. docs/storage.md gives the layout.
namespace tumble::server {

/// The version of the file layout and of protocol/schema/storage.fbs. A new field raises it only if a reader that
/// skipped the field would get another world.
inline constexpr std::uint32_t storage_version = 2;

using Buffer = std::vector<std::uint8_t>;

enum class FileKind : std::uint8_t { Checkpoint, Recording, Ledger };

/// Each kind is named after its table in the schema.
enum class BlockKind : std::uint16_t { StoredWorld = 1, TickRecord, Ledger };

Buffer file_header(FileKind kind);
void append_block(Buffer& file, BlockKind kind, Tick tick, Bytes payload);

struct Block {
    BlockKind kind = BlockKind::StoredWorld;
    Tick tick = 0;
    Buffer payload;
};

/// Why a file gave no more blocks.
struct ReadStop {
    enum class Cause : std::uint8_t { End, CutShort, Damaged, Newer, Unreadable };

    Cause cause = Cause::End;
    std::string message;  ///< Worded to follow the file's name: "is damaged at byte 16".
};

/// Reads the blocks of a file that may be truncated or corrupt.
class BlockReader {
public:
    /// A failure to open is reported by the first next(). Bytes appended to the file later are not read.
    BlockReader(const std::filesystem::path& file, FileKind kind);

    tl::expected<Block, ReadStop> next();

    /// The byte offset of the next block, which go_to() can return to.
    [[nodiscard]] std::uint64_t offset() const { return offset_; }
    void go_to(std::uint64_t offset);

private:
    std::optional<ReadStop> read_header(FileKind kind);
    bool read(std::span<std::uint8_t> bytes);
    [[nodiscard]] tl::unexpected<ReadStop> stop(ReadStop::Cause cause, std::string_view what) const;
    /// A loss of power can leave a file longer than what was written to it.
    bool only_zeros_follow();

    std::ifstream stream_;
    std::uint64_t size_ = 0;
    std::uint64_t offset_ = 0;
    std::optional<ReadStop> failure_;  ///< Set if the file could not be opened or its header is bad.
};

}  // namespace tumble::server
