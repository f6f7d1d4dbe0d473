#pragma once

#include <filesystem>
#include <fstream>

#include "protocol/channel/bytes.hpp"
#include "server/storage/blocks.hpp"
#include "tests/fuzz/scratch_folder.hpp"

namespace tumble::fuzz {

/// Gives a stored file a good header, and each of its blocks good checksums, which a fuzzer cannot guess.
inline Buffer reseal(Bytes bytes, server::FileKind kind) {
    Buffer file = server::file_header(kind);
    ByteReader in(bytes);
    in.take(file.size());
    while (in.ok() && !in.rest().empty()) {
        std::uint32_t size = 0;
        server::BlockKind block_kind{};
        std::uint16_t header_check = 0;
        Tick tick = 0;
        std::uint64_t checksum = 0;
        in.read(size, block_kind, header_check, tick, checksum);
        if (in.ok()) append_block(file, block_kind, tick, in.take(std::min<std::size_t>(size, in.rest().size())));
    }
    return file;
}

/// Calls `read` with the bytes in `file` as they are, and again once they are resealed.
inline void try_as_file(Bytes bytes, server::FileKind kind, const std::filesystem::path& file, const auto& read) {
    std::filesystem::create_directories(file.parent_path());
    const Buffer resealed = reseal(bytes, kind);
    for (const Bytes contents : {bytes, Bytes(resealed)}) {
        std::filesystem::remove(file);
        std::ofstream(file, std::ios::binary) << text_of(contents);
        read();
    }
}

}  // namespace tumble::fuzz
