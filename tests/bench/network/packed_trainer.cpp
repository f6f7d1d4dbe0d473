// Counts the symbols that packed snapshots of version 2 take for some recordings, and prints the weights of the tables.
// train.py runs it.

#include <fstream>
#include <iostream>
#include <numeric>

#include "protocol/snapshot/v2/chunk_coder.hpp"
#include "protocol/snapshot/v2/fitter.hpp"
#include "server/replication/groups.hpp"

namespace tumble::packed::v2 {
namespace {

using Counts = std::vector<std::array<double, 16>>;  ///< By row and symbol.
using Weights = std::array<std::string, table_shapes.size()>;

constexpr std::size_t all_rows = first_row(Table::Digit) + table_shapes.back().rows;

/// The writer's choices depend on the tables, and the tables on its choices, so training repeats.
constexpr int rounds = 3;

/// Stands in for a RangeWriter.
struct SymbolCounter {
    static constexpr bool reads = false;

    [[nodiscard]] const Model& model() const { return tables; }
    std::uint32_t symbol(std::size_t row, std::uint32_t value) { return ++counts[row][value], value; }
    static std::uint32_t bits(int count, std::uint32_t value) { return value & ((1U << count) - 1); }

    const Model& tables;
    Counts counts{all_rows};
};

struct Recording {
    WorldSettings settings;
    std::vector<std::vector<PlainState>> ticks;  ///< The states that changed in each.
};

/// How a recording is sent.
struct Sending {
    Ages ages;
    double precision = 0.002;
    std::uint32_t rotation_bits = 29;
    bool velocities = false;
    double importance = 1;
    Tick stride = 5;
};

constexpr std::array<Sending, 9> sendings{{{.ages = {7, 3, 6}, .importance = 3},
                                           {.ages = {4, 4, 6}, .importance = 2},
                                           {.ages = {16, 4, 6}},
                                           {.ages = {10, 6}, .importance = 0.5},
                                           {.ages = {10}, .importance = 0.5},
                                           {.ages = {8, 4, 6}, .precision = 0.01, .rotation_bits = 23},
                                           {.ages = {8, 4, 6}, .precision = 0.0003, .rotation_bits = 38},
                                           {.ages = {8, 4, 6}, .velocities = true},
                                           {.ages = {2, 4, 6}, .velocities = true, .importance = 0.5}}};

Recording load(const char* path) {
    std::ifstream file(path, std::ios::binary);
    const auto read = [&](auto* items, std::size_t count) {
        return !file.read(reinterpret_cast<char*>(items), static_cast<std::streamsize>(count * sizeof *items)).fail();
    };
    Recording recording;
    read(&recording.settings.tick_rate, 1);
    read(&recording.settings.gravity, 1);
    for (std::uint64_t count = 0; read(&count, 1);) read(recording.ticks.emplace_back(count).data(), count);
    return recording;
}

/// Groups and fits the bodies as a server does, and calls `visit` with the arguments of write_chunk() for each chunk.
void replay(const Recording& recording, const Sending& sending, auto visit) {
    WorldSettings settings = recording.settings;
    settings.position_precision = sending.precision;
    settings.rotation_bits = sending.rotation_bits;
    const Fitter fitter(settings);
    const Format format = Quantiser(settings).format(sending.velocities);
    server::Groups groups;
    std::vector<Fitter::Body> bodies(recording.ticks.front().size());
    GroupBaselines<State> baselines;
    std::vector<Record> records;
    for (Tick tick = 0; tick < recording.ticks.size(); ++tick) {
        groups.begin(tick);
        for (const PlainState& state : recording.ticks[tick]) {
            const std::uint32_t slot = slot_of(state.id);
            fitter.follow(bodies.at(slot), state, tick);
            tick == 0 ? groups.add({state.position, slot, 1}, {}) : groups.move(slot, state.position, 0);
        }
        groups.regroup();
        for (server::GroupIndex group = 0; group < groups.size(); ++group) {
            records.clear();
            for (const server::Group::Member& member : groups[group].members) {
                const Fitter::Body& body = bodies[member.slot];
                if (body.tick + sending.ages.age > tick) records.push_back({body.state, body.tick == tick});
            }
            if (records.empty()) continue;
            baselines[group].add(tick, records);
            // Neighbouring ticks say much the same.
            if (tick % sending.stride == 0) visit(group, records, tick, baselines[group], format);
        }
    }
}

/// Every recording counts for as much, however many bodies it has.
void count_symbols(const Recording& recording, const Sending& sending, const Model& model, Counts& total) {
    SymbolCounter counter{model};
    double states = 0;
    replay(recording, sending,
           [&](std::uint32_t group, std::span<const Record> records, Tick tick, const auto& baselines,
               const Format& format) {
               write_records(counter, group, records, {records, tick, baselines, sending.ages}, format);
               states += static_cast<double>(records.size());
           });
    for (std::size_t row = 0; row < all_rows; ++row) {
        for (std::size_t s = 0; s < total[row].size(); ++s)
            total[row][s] += counter.counts[row][s] * sending.importance * 10'000 / states;
    }
}

/// Every symbol keeps some weight, and those beside a common one more, since other scenes will differ from these.
Weights weights_of(const Counts& counts) {
    Weights weights;
    for (std::size_t table = 0; table < weights.size(); ++table) {
        const std::size_t symbols = table_shapes[table].symbols;
        const bool ordered = static_cast<Table>(table) == Table::Scale;
        for (const auto& row :
             std::span(counts).subspan(first_row(static_cast<Table>(table)), table_shapes[table].rows)) {
            const double sum = std::accumulate(row.begin(), row.end(), 0.0);
            std::vector<double> smooth(symbols, 0.5);
            for (std::size_t s = 0; s < symbols; ++s) {
                smooth[s] += row[s];
                for (std::size_t t = 0; ordered && t < symbols; ++t)
                    smooth[t] +=
                        (0.06 + 100.0 / (sum + 100.0)) * row[s] * std::exp2(-std::abs(static_cast<int>(s - t)));
            }
            const double scale = Model::weight_of('y') / std::ranges::max(smooth);
            for (const double count : smooth) {
                char letter = 'a';
                while (Model::weight_of(letter) * 1.19 < count * scale) ++letter;
                weights[table] += letter;
            }
            weights[table] += ' ';
        }
    }
    return weights;
}

void train(std::span<char*> paths) {
    std::vector<Recording> recordings;
    for (const char* path : paths) recordings.push_back(load(path));
    Weights weights = weights_of(Counts(all_rows));
    for (int round = 0; round < rounds; ++round) {
        std::array<std::string_view, table_shapes.size()> views;
        std::ranges::copy(weights, views.begin());
        const Model model(views);
        Counts counts(all_rows);
        for (const Recording& recording : recordings) {
            for (const Sending& sending : sendings) count_symbols(recording, sending, model, counts);
        }
        weights = weights_of(counts);
    }
    for (std::size_t table = 0; table < weights.size(); ++table)
        std::cout << table_shapes[table].name << ' ' << weights[table] << '\n';
}

}  // namespace
}  // namespace tumble::packed::v2

int main(int count, char** words) { tumble::packed::v2::train(std::span(words, count).subspan(1)); }
