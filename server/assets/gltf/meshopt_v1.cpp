// Follows "Mode 0: attributes" in appendix A of the KHR_meshopt_compression specification, and uses its terms.

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "server/assets/gltf/meshopt.hpp"

namespace tumble::server::gltf {
namespace {

constexpr std::size_t group_elements = 16;
constexpr std::size_t max_block_elements = 256;

/// Reads the attribute blocks. Past their end it reads zeros, and remembers that it did.
class DeltaReader {
public:
    using Deltas = std::array<std::uint8_t, max_block_elements>;

    explicit DeltaReader(std::string_view blocks) : blocks_(blocks) {}

    [[nodiscard]] bool has_overrun() const { return next_ > blocks_.size(); }
    [[nodiscard]] bool is_at_end() const { return next_ == blocks_.size(); }

    /// Skips `count` packed fields of `bits` bits each, and returns the offset of the first.
    std::size_t skip_fields(std::size_t count, unsigned bits) {
        const std::size_t start = next_;
        next_ += (count * bits + 7) / 8;
        return start;
    }

    /// One of the packed fields at `start`, which fill each byte from its lowest bit unless `high_first` is set.
    [[nodiscard]] unsigned field(std::size_t start, std::size_t index, unsigned bits, bool high_first = false) const {
        const std::size_t shift = index * bits % 8;
        return (byte_at(start + index * bits / 8) >> (high_first ? 8 - bits - shift : shift)) & ((1U << bits) - 1);
    }

    /// The deltas of one byte of each of `count` elements.
    Deltas read_data_block(unsigned control, std::size_t count) {
        Deltas deltas{};
        if (control == 3) {
            for (std::size_t i = 0; i < count; ++i) deltas[i] = byte_at(next_++);
        } else if (control != 2) {
            constexpr std::array<unsigned, 5> widths{0, 1, 2, 4, 8};
            const std::size_t groups = (count + group_elements - 1) / group_elements, header = skip_fields(groups, 2);
            for (std::size_t group = 0; group < groups; ++group)
                read_group(widths[control + field(header, group, 2)], &deltas[group * group_elements]);
        }
        return deltas;
    }

private:
    [[nodiscard]] std::uint8_t byte_at(std::size_t offset) const {
        return offset < blocks_.size() ? static_cast<std::uint8_t>(blocks_[offset]) : 0;
    }

    void read_group(unsigned bits, std::uint8_t* deltas) {
        const std::size_t start = skip_fields(group_elements, bits);
        for (std::size_t i = 0; bits > 0 && i < group_elements; ++i) {
            const unsigned delta = field(start, i, bits, bits > 1);
            const bool is_sentinel = bits < 8 && delta == (1U << bits) - 1;
            deltas[i] = is_sentinel ? byte_at(next_++) : static_cast<std::uint8_t>(delta);
        }
    }

    std::string_view blocks_;
    std::size_t next_ = 0;
};

bool is_channel_mode(char byte) {
    const auto mode = static_cast<std::uint8_t>(byte);
    return mode <= 1 || mode % 16 == 2;
}

/// The four bytes of a channel, from those of the element before.
std::uint32_t apply_delta(std::uint8_t mode, std::uint32_t previous, std::uint32_t delta) {
    if (mode % 16 == 2) return previous ^ std::rotr(delta, mode / 16);
    const unsigned bits = mode == 0 ? 8 : 16, mask = (1U << bits) - 1;
    std::uint32_t out = 0;
    for (unsigned shift = 0; shift < 32; shift += bits) {
        const std::uint32_t zigzag = (delta >> shift) & mask, step = zigzag % 2 == 0 ? zigzag / 2 : ~(zigzag / 2);
        out |= (((previous >> shift) + step) & mask) << shift;
    }
    return out;
}

}  // namespace

bool decode_meshopt_attributes_v1(std::string_view stream, std::size_t stride, std::string& out) {
    const std::size_t channels = stride / 4, padded_tail = std::max<std::size_t>(stride + channels, 24);
    if (stream.size() < 1 + padded_tail) return false;
    const std::string_view modes = stream.substr(stream.size() - channels);
    if (!std::ranges::all_of(modes, is_channel_mode)) return false;
    std::array<std::uint32_t, 64> element{};
    std::memcpy(element.data(), &stream[stream.size() - channels - stride], stride);

    DeltaReader reader(stream.substr(1, stream.size() - 1 - padded_tail));
    const std::size_t total = out.size() / stride;
    const std::size_t per_block = std::min(8192 / stride / group_elements * group_elements, max_block_elements);
    for (std::size_t first = 0; first < total && !reader.has_overrun(); first += per_block) {
        const std::size_t count = std::min(per_block, total - first), controls = reader.skip_fields(stride, 2);
        for (std::size_t channel = 0; channel < channels; ++channel) {
            std::array<std::uint32_t, max_block_elements> deltas{};
            for (std::size_t byte = 0; byte < 4; ++byte) {
                const auto block = reader.read_data_block(reader.field(controls, 4 * channel + byte, 2), count);
                for (std::size_t i = 0; i < count; ++i) deltas[i] |= std::uint32_t{block[i]} << (8 * byte);
            }
            for (std::size_t i = 0; i < count; ++i) {
                element[channel] = apply_delta(static_cast<std::uint8_t>(modes[channel]), element[channel], deltas[i]);
                std::memcpy(&out[(first + i) * stride + 4 * channel], &element[channel], 4);
            }
        }
    }
    return reader.is_at_end();
}

}  // namespace tumble::server::gltf
