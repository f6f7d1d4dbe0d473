#include "server/replication/packed_table.hpp"

#include <utility>

namespace tumble::server {

PackedTable::Lease PackedTable::lease(Encoding encoding) {
    Lease& lease = leases_[static_cast<std::size_t>(encoding)];
    if (lease == nullptr) lease = std::make_shared<const Encoding>(encoding);
    return lease;
}

void PackedTable::drop_unused() {
    for (Lease& lease : leases_) {
        if (lease.use_count() != 1) continue;
        if (*lease == Encoding::PackedV1) std::exchange(v1_, {});
        if (*lease == Encoding::PackedV2) std::exchange(v2_, {});
        lease.reset();
    }
}

std::uint32_t PackedTable::set(Encoding encoding, const PlainState& state, Tick tick) {
    const std::uint32_t slot = slot_of(state.id);
    if (encoding == Encoding::PackedV1) {
        if (slot >= v1_.size()) v1_.resize(slot + 1);
        return checksum_of(v1_[slot] = quantiser_.quantise(state));
    }
    if (slot >= v2_.size()) v2_.resize(slot + 1);
    fitter_.follow(v2_[slot], state, tick);
    return checksum_of(v2_[slot].state);
}

}  // namespace tumble::server
