#pragma once

#include <flatbuffers/flatbuffers.h>

#include "tumble/protocol/message/command.hpp"
#include "tumble/protocol/message/event.hpp"
#include "tumble/protocol/message/world_settings.hpp"

namespace tumble::wire {
struct BodyInfo;
struct Command;
struct CommandResult;
struct Event;
struct WorldSettings;
}  // namespace tumble::wire

/// Between the message structs and their FlatBuffers tables.
namespace tumble::codec {

flatbuffers::Offset<wire::BodyInfo> write(flatbuffers::FlatBufferBuilder& builder, const BodyInfo& info);
flatbuffers::Offset<wire::Command> write(flatbuffers::FlatBufferBuilder& builder, const Command& command);
flatbuffers::Offset<wire::CommandResult> write(flatbuffers::FlatBufferBuilder& builder, const CommandResult& result);
flatbuffers::Offset<wire::Event> write(flatbuffers::FlatBufferBuilder& builder, const Event& event);
flatbuffers::Offset<wire::WorldSettings> write(flatbuffers::FlatBufferBuilder& builder, const WorldSettings& settings);

// These take a verified table, and refuse what the verifier lets through: NaN, infinity, an unknown enum value or
// union type, a union with no value, and a missing required field.
Result<BodyInfo> read(const wire::BodyInfo& table);
Result<Command> read(const wire::Command& table);
Result<CommandResult> read(const wire::CommandResult& table);
Result<Event> read(const wire::Event& table);
Result<WorldSettings> read(const wire::WorldSettings& table);

}  // namespace tumble::codec
