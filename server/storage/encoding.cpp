#include "server/storage/encoding.hpp"

#include <stdexcept>

#include <tumble/wire/storage_generated.h>

#include "protocol/codec/table.hpp"
#include "server/storage/descriptions.hpp"

namespace tumble::server {
namespace {

/// Throws when a buffer outgrows FlatBuffers' size limit, where the builder itself would only assert.
class BoundedAllocator final : public flatbuffers::DefaultAllocator {
    std::uint8_t* allocate(std::size_t size) override {
        if (size >= FLATBUFFERS_MAX_BUFFER_SIZE) throw std::length_error("FlatBuffer");
        return DefaultAllocator::allocate(size);
    }
};

template <class Record>
Result<void> append_record(Buffer& file, BlockKind kind, Tick tick, const Record& record) {
    BoundedAllocator allocator;
    codec::Builder builder(1024, &allocator);
    try {
        builder.Finish(codec::write_table(builder, record));
    } catch (const std::length_error&) {
        return fail("it is too large for a block, which holds less than 2 GB");
    }
    append_block(file, kind, tick, {builder.GetBufferPointer(), builder.GetSize()});
    return {};
}

template <class Record, class Table>
Result<Record> read_block(const Block& block, BlockKind kind) {
    const Buffer& bytes = block.payload;
    if (block.kind != kind) return fail("a block is not of the kind " + std::string(reflect::description<Record>.name));
    // The writer never shares a table or a list, so limits based on the block's size refuse only corrupt blocks, which
    // could otherwise expand to a huge size.
    constexpr flatbuffers::uoffset_t max_depth = 64, least_table_bytes = 8;
    const auto max_tables = static_cast<flatbuffers::uoffset_t>(bytes.size() / least_table_bytes);
    if (bytes.size() >= FLATBUFFERS_MAX_BUFFER_SIZE ||
        !flatbuffers::Verifier(bytes.data(), bytes.size(), max_depth, max_tables).VerifyBuffer<Table>(nullptr)) {
        return fail("a block is not a valid FlatBuffer");
    }
    return codec::read_record<Record>(*flatbuffers::GetRoot<Table>(bytes.data()), {bytes.size()});
}

}  // namespace

Result<void> append_block(Buffer& file, const StoredWorld& world) {
    return append_record(file, BlockKind::StoredWorld, world.tick, world);
}

Result<void> append_block(Buffer& file, const TickRecord& record) {
    return append_record(file, BlockKind::TickRecord, record.tick, record);
}

Result<void> append_block(Buffer& file, const Ledger& ledger, Tick tick) {
    return append_record(file, BlockKind::Ledger, tick, ledger);
}

Result<StoredWorld> read_stored_world(const Block& block) {
    Result<StoredWorld> world = read_block<StoredWorld, wire::StoredWorld>(block, BlockKind::StoredWorld);
    if (world && world->tick != block.tick) return fail("tick: is not that of its block");
    return world;
}

Result<TickRecord> read_tick_record(const Block& block) {
    Result<TickRecord> record = read_block<TickRecord, wire::TickRecord>(block, BlockKind::TickRecord);
    if (record) record->tick = block.tick;
    return record;
}

Result<Ledger> read_ledger(const Block& block) { return read_block<Ledger, wire::Ledger>(block, BlockKind::Ledger); }

bool is_storable(const TimedCommand& command) {
    codec::Builder builder;
    builder.Finish(codec::write_table(builder, command));
    const auto* table = flatbuffers::GetRoot<wire::TimedCommand>(builder.GetBufferPointer());
    return codec::read_record<TimedCommand>(*table).has_value();
}

}  // namespace tumble::server
