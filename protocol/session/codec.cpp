#include "protocol/session/codec.hpp"

#include <tumble/wire/session_generated.h>

#include "protocol/channel/bytes.hpp"
#include "protocol/codec/table.hpp"
#include "protocol/session/descriptions.hpp"

namespace tumble {
namespace {

static_assert(sizeof(wire::PlainState) == sizeof(PlainState));
static_assert(std::variant_size_v<Payload> == static_cast<std::size_t>(wire::Payload::MAX));

/// A decoded message may be at most this many times its encoded size. It can grow by pointing at one list repeatedly.
constexpr std::size_t max_growth = 8;

bool may_send(Sender sender, wire::Payload type) {
    switch (type) {
        case wire::Payload::NONE:  // Left for the reader to refuse.
        case wire::Payload::Received:
        case wire::Payload::Custom:
        case wire::Payload::Pong:
        case wire::Payload::Goodbye: return true;
        case wire::Payload::Hello:
        case wire::Payload::Ping:
        case wire::Payload::CreateWorld:
        case wire::Payload::ListWorlds:
        case wire::Payload::JoinWorld:
        case wire::Payload::LeaveWorld:
        case wire::Payload::ListClients:
        case wire::Payload::Kick:
        case wire::Payload::ControlWorld:
        case wire::Payload::Command:
        case wire::Payload::View:
        case wire::Payload::Inputs:
        case wire::Payload::GetStatistics: return sender == Sender::Client;
        default: return sender == Sender::Server;
    }
}

/// Null unless the bytes pass the verifier. FlatBuffers reads scalars in place, so unaligned bytes are copied first.
const wire::Message* verified(Bytes bytes) {
    thread_local std::vector<std::uint8_t> copy;
    Bytes aligned = bytes;
    if (reinterpret_cast<std::uintptr_t>(bytes.data()) % alignof(std::uint64_t) != 0) {
        copy.assign(bytes.begin(), bytes.end());
        aligned = copy;
    }
    // A table is verified once for each offset to it, so the number of tables is capped by what the bytes could hold.
    constexpr flatbuffers::uoffset_t max_depth = 64;
    const auto max_tables = static_cast<flatbuffers::uoffset_t>(bytes.size() / sizeof(flatbuffers::uoffset_t));
    flatbuffers::Verifier plain(aligned.data(), aligned.size(), max_depth, max_tables);
    if (wire::VerifyMessageBuffer(plain)) return wire::GetMessage(aligned.data());

    // A builder's FinishSizePrefixed() counts the prefix when it aligns fields, so try again with the prefix restored.
    const auto size = static_cast<flatbuffers::uoffset_t>(bytes.size());
    copy.resize(sizeof size + size);
    ByteWriter writer(copy);
    writer.put(size);
    writer.append(bytes);
    flatbuffers::Verifier prefixed(copy.data(), copy.size(), max_depth, max_tables);
    return wire::VerifySizePrefixedMessageBuffer(prefixed) ? wire::GetSizePrefixedMessage(copy.data()) : nullptr;
}

template <class List, class Item>
void copy_list(const List* list, std::vector<Item>& out) {
    out.resize(list == nullptr ? 0 : list->size());
    if (!out.empty()) std::memcpy(static_cast<void*>(out.data()), list->Data(), out.size() * sizeof(Item));
}

template <class Record, class Visit>
void for_each_list(Record& record, Visit visit) {
    reflect::for_each_field<std::remove_const_t<Record>>([&]<class Field>(const Field& field) {
        if constexpr (reflect::List<typename Field::Type>) visit(record.*field.member);
    });
}

/// Names a field as scene files do, without the envelope around it.
std::string without_envelope(std::string error) {
    for (const std::string_view wrapper : {"payload.", "action."}) {
        if (error.starts_with(wrapper)) error.erase(0, wrapper.size());
    }
    return error;
}

}  // namespace

Bytes encode(const Message& message) {
    thread_local flatbuffers::FlatBufferBuilder builder;
    builder.Clear();
    builder.Finish(codec::write_table(builder, message), wire::MessageIdentifier());
    return {builder.GetBufferPointer(), builder.GetSize()};
}

tl::expected<Message, BadMessage> decode(Bytes bytes, Sender sender) {
    const wire::Message* root = verified(bytes);
    if (root == nullptr) {
        return tl::unexpected(BadMessage{.error = "message: not a valid FlatBuffer with the identifier TMBL"});
    }
    const wire::Message& table = *root;
    const wire::Payload type = table.payload_type();
    const auto refuse = [&](std::string error) {
        return tl::unexpected(BadMessage{table.request(), std::move(error), type > wire::Payload::MAX});
    };
    // Checked before reading, since a list whose items all point at one large table would grow hugely.
    if (type <= wire::Payload::MAX && !may_send(sender, type)) {
        return refuse(std::string("payload: ") + wire::EnumNamePayload(type) + " only travels the other way");
    }
    Result<Message> message = codec::read_record<Message>(table, {max_growth * bytes.size()});
    if (!message) return refuse(without_envelope(std::move(message.error().message)));
    return std::move(*message);
}

bool decode_snapshot(Bytes bytes, Snapshot& part) {
    const wire::Message* root = verified(bytes);
    const wire::Snapshot* table = root == nullptr ? nullptr : root->payload_as_Snapshot();
    if (table == nullptr) return false;
    part.tick = table->tick();
    part.join = table->join();
    part.parts = table->parts();
    part.roster = table->roster();
    part.checksum = table->checksum();
    part.packed_sum = table->packed_sum();
    copy_list(table->states(), part.states);
    copy_list(table->packed(), part.packed);
    copy_list(table->teleports(), part.teleports);
    copy_list(table->details(), part.details);
    part.input_teleported = table->input_teleported();
    part.input.reset();
    if (const wire::InputReport* report = table->input()) {
        if (Result<InputReport> read = codec::read_record<InputReport>(*report)) part.input = std::move(*read);
    }
    part.driver.reset();
    if (const wire::DriverReport* report = table->driver()) {
        Result<DriverReport> read = codec::read_record<DriverReport>(*report, {max_growth * bytes.size()});
        if (read) part.driver = std::move(*read);
    }
    return true;
}

std::vector<std::uint8_t> encode_shape(const Shape& shape) {
    flatbuffers::FlatBufferBuilder builder;
    builder.Finish(codec::write_table(builder, ShapeFile{shape}));
    return {builder.GetBufferPointer(), builder.GetBufferPointer() + builder.GetSize()};
}

Result<Shape> decode_shape(const std::vector<std::uint8_t>& file) {
    if (!flatbuffers::Verifier(file.data(), file.size()).VerifyBuffer<wire::ShapeFile>()) {
        return fail("shape: not a valid FlatBuffer");
    }
    const auto& table = *flatbuffers::GetRoot<wire::ShapeFile>(file.data());
    return codec::read_record<ShapeFile>(table, {max_growth * file.size()}).map([](const ShapeFile& read) {
        return read.shape;
    });
}

bool Changes::empty() const {
    bool nothing = skipped_contacts == 0 && !water_changed;
    for_each_list(*this, [&](const auto& list) { nothing = nothing && list.empty(); });
    return nothing;
}

void Changes::clear() {
    skipped_contacts = 0;
    water_changed = false;
    for_each_list(*this, [](auto& list) { list.clear(); });
}

std::string describe(const Goodbye& goodbye) {
    constexpr std::array phrases{"left",           "server stopping",     "server full",     "timed out", "too slow",
                                 "protocol error", "unsupported version", "connection lost", "refused",   "kicked"};
    static_assert(phrases.size() == static_cast<std::size_t>(wire::CloseReason::MAX) + 1);
    const auto index = static_cast<std::size_t>(goodbye.reason);
    const std::string phrase = index < phrases.size() ? phrases[index] : "closed";
    return goodbye.detail.empty() ? phrase : phrase + ": " + goodbye.detail;
}

}  // namespace tumble
