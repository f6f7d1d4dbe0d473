#pragma once

#include "server/storage/blocks.hpp"
#include "server/storage/stored.hpp"

// Between the stored structs and blocks.
namespace tumble::server {

/// Fails if it is too large for a FlatBuffer.
Result<void> append_block(Buffer& file, const StoredWorld& world);
Result<void> append_block(Buffer& file, const TickRecord& record);
Result<void> append_block(Buffer& file, const Ledger& ledger);

// These verify the block, and check its kind.
Result<StoredWorld> read_stored_world(const Block& block);
Result<TickRecord> read_tick_record(const Block& block);
Result<Ledger> read_ledger(const Block& block);

/// Whether it can be read back. One that cannot, such as one that names no body, would be refused by any simulation.
bool is_storable(const TimedCommand& command);

}  // namespace tumble::server
