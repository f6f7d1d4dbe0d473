#pragma once

#include "protocol/snapshot/v2/record_coder.hpp"

// The layout of a chunk after its ages. It is in a header so that the trainer can count the symbols of real chunks.
namespace tumble::packed::v2 {

inline constexpr int group_number_order = 6;
inline constexpr int fresh_count_bits = 4;

/// The bits of the symbol of Table::Members.
inline constexpr std::uint32_t some_absent = 1;
inline constexpr std::uint32_t some_fresh = 2;

BodyId code_id(auto& coder, BodyId id) {
    const std::uint64_t slot = code_number(coder, 10, slot_of(id));
    const std::uint64_t generation =
        code_number(coder, 1, static_cast<std::uint32_t>(static_cast<std::uint64_t>(id) >> 32));
    return BodyId{generation << 32 | slot};
}

template <class Writer>
void write_records(Writer& writer, std::uint32_t group, std::span<const Record> records,
                   const Matching<State>& matching, const Format& format) {
    const std::span<const State> baseline = matching.baseline;
    const auto fresh = static_cast<std::uint32_t>(records.size()) - std::popcount(matching.matched);
    RecordCoder coder(writer, format);
    code_number(writer, group_number_order, group);
    if (matching.ages.age > 0) {
        const bool partial = matching.present + 1 != 1U << baseline.size();
        code_symbol<Table::Members>(writer, 0, (partial ? some_absent : 0) | (fresh > 0 ? some_fresh : 0));
        if (partial) writer.bits(static_cast<int>(baseline.size()), matching.present);
        for (std::size_t i = 0; i < baseline.size(); ++i) {
            if (matching.successors[i] == nullptr) continue;
            coder.successor(*matching.successors[i], {baseline, matching.older, matching.oldest}, i, matching.ages);
        }
        if (fresh == 0) return;
    }
    writer.bits(fresh_count_bits, fresh);
    for (std::size_t i = 0; i < records.size(); ++i) {
        if ((matching.matched >> i & 1) != 0) continue;
        code_id(writer, records[i].state.id);
        coder.alone(records[i]);
    }
}

}  // namespace tumble::packed::v2
