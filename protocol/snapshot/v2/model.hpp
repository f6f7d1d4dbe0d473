#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

namespace tumble::packed::v2 {

/// Each table has a row of probabilities for each context in which its symbols are coded.
enum class Table : std::uint8_t { Members, Flags, Continues, Predictor, Scale, Largest, Digit };

struct TableShape {
    std::string_view name;
    std::size_t rows = 0;
    std::size_t symbols = 0;
};

inline constexpr std::array<TableShape, 7> table_shapes{{{"members", 1, 4},
                                                         {"flags", 2, 16},
                                                         {"continues", 6, 2},
                                                         {"predictors", 320, 7},
                                                         {"scales", 1104, 15},
                                                         {"largest", 8, 3},
                                                         {"digits", 624, 8}}};

/// The index of a table's first row among the rows of all tables.
constexpr std::size_t first_row(Table table) {
    std::size_t rows = 0;
    for (std::size_t i = 0; i < static_cast<std::size_t>(table); ++i) rows += table_shapes[i].rows;
    return rows;
}

/// The fixed probabilities of the symbols of a chunk.
class Model {
public:
    static constexpr int probability_bits = 15;

    /// Symbol s has the part from row[s] to row[s + 1] of 2^15.
    using Row = std::array<std::uint16_t, 17>;

    /// Each text has a word for each row of its table, with a letter for the weight of each symbol.
    explicit Model(const std::array<std::string_view, table_shapes.size()>& weights);

    /// The model that the protocol uses.
    static const Model& standard();

    static constexpr std::uint32_t weight_of(char letter) { return (2U + (letter - 'a') % 2) << (letter - 'a') / 2; }

    [[nodiscard]] const Row& operator[](std::size_t row) const { return rows_[row]; }

private:
    std::vector<Row> rows_;
};

}  // namespace tumble::packed::v2
