#pragma once

#include "server/storage/blocks.hpp"
#include "server/storage/stored.hpp"

// Converts between the stored structs and blocks.
namespace tumble::server {

// Each overload fails if the value is too large for a FlatBuffer.
Result<void> append_block(Buffer& file, const StoredWorld& world);
Result<void> append_block(Buffer& file, const TickRecord& record);
Result<void> append_block(Buffer& file, const Ledger& ledger, Tick tick = 0);

// Each reader verifies the block's FlatBuffer, and checks its kind.
Result<StoredWorld> read_stored_world(const Block& block);
Result<TickRecord> read_tick_record(const Block& block);
Result<Ledger> read_ledger(const Block& block);

/// Whether the command can be read back once written. A command that cannot, such as one that names no body, would
/// be refused by any simulation.
bool is_storable(const TimedCommand& command);

}  // namespace tumble::server
