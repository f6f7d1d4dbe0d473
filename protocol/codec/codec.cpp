#include "tumble/protocol/codec/codec.hpp"

#include "tumble/protocol/codec/table.hpp"
#include "tumble/protocol/message/descriptions.hpp"

namespace tumble::codec {

using flatbuffers::Offset;

Offset<wire::BodyInfo> write(Builder& builder, const BodyInfo& info) { return write_table(builder, info).o; }
Offset<wire::Event> write(Builder& builder, const Event& event) { return write_table(builder, event).o; }

Offset<wire::CommandResult> write(Builder& builder, const CommandResult& result) {
    return write_table(builder, result).o;
}

Offset<wire::WorldSettings> write(Builder& builder, const WorldSettings& settings) {
    return write_table(builder, settings).o;
}

Offset<wire::Command> write(Builder& builder, const Command& command) {
    const Child action = write_child(builder, command);
    const flatbuffers::uoffset_t start = builder.StartTable();
    add_field<Command>(builder, first_slot, command, nullptr, action);
    return builder.EndTable(start);
}

Result<BodyInfo> read(const wire::BodyInfo& table) { return read_record<BodyInfo>(table); }
Result<CommandResult> read(const wire::CommandResult& table) { return read_record<CommandResult>(table); }
Result<Event> read(const wire::Event& table) { return read_record<Event>(table); }
Result<WorldSettings> read(const wire::WorldSettings& table) { return read_record<WorldSettings>(table); }

Result<Command> read(const wire::Command& table) {
    Command command;
    Allowance unlimited;
    Check fault = read_union(as_table(table), first_slot, command, unlimited);
    if (!fault) return command;
    // A command's own fields are named as in JSON, where there is no "action" around them.
    if (fault->path.empty()) fault->path = "action";
    return fail(fault->message());
}

}  // namespace tumble::codec
