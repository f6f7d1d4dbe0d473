#include "protocol/snapshot/v2/model.hpp"

#include <cassert>

#include "protocol/snapshot/v2/weights.hpp"

namespace tumble::packed::v2 {

Model::Model(const std::array<std::string_view, table_shapes.size()>& weights) {
    for (std::size_t table = 0; table < weights.size(); ++table) {
        const std::size_t symbols = table_shapes[table].symbols;
        assert(weights[table].size() == table_shapes[table].rows * (symbols + 1));
        for (std::size_t at = 0; at < weights[table].size(); at += symbols + 1) {
            const std::string_view word = weights[table].substr(at, symbols);
            std::uint64_t total = 0;
            for (const char letter : word) total += weight_of(letter);
            Row& row = rows_.emplace_back();
            std::uint64_t sum = 0;
            for (std::size_t s = 1; s <= symbols; ++s) {
                sum += weight_of(word[s - 1]);
                row[s] = static_cast<std::uint16_t>(s + sum * ((1U << probability_bits) - symbols) / total);
            }
        }
    }
}

const Model& Model::standard() {
    using namespace weights;
    static const Model model({members, flags, continues, predictors, scales, largest, digits});
    return model;
}

}  // namespace tumble::packed::v2
