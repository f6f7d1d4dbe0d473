#pragma once

#include <memory>
#include <vector>

#include "protocol/snapshot/encoding.hpp"
#include "protocol/snapshot/v2/fitter.hpp"

namespace tumble::server {

/// The packed states of a world's bodies, by slot. An encoding takes time and memory only while a client uses it.
class PackedTable {
public:
    /// An encoding is kept up to date while a copy of its lease exists.
    using Lease = std::shared_ptr<const Encoding>;

    explicit PackedTable(const WorldSettings& settings) : quantiser_(settings), fitter_(settings) {}

    [[nodiscard]] packed::Format format(bool velocities) const { return quantiser_.format(velocities); }

    [[nodiscard]] bool keeps(Encoding encoding) const { return leases_[static_cast<std::size_t>(encoding)] != nullptr; }

    /// If the encoding was not kept, set() must then be called for every body.
    Lease lease(Encoding encoding);

    /// Frees the encodings that nobody has a lease of. Call it only as a tick begins: a tick's states must not change
    /// once they are baselines.
    void drop_unused();

    /// Takes in a body's state for an encoding that is kept, and returns the packed state's checksum.
    std::uint32_t set(Encoding encoding, const PlainState& state, Tick tick);

    [[nodiscard]] const packed::State& v1(std::uint32_t slot) const { return v1_[slot]; }
    [[nodiscard]] const packed::v2::State& v2(std::uint32_t slot) const { return v2_[slot].state; }

private:
    packed::Quantiser quantiser_;
    packed::v2::Fitter fitter_;
    std::array<Lease, 3> leases_;  ///< By encoding.
    std::vector<packed::State> v1_;
    std::vector<packed::v2::Fitter::Body> v2_;
};

}  // namespace tumble::server
