#pragma once

#include <vector>

#include "protocol/snapshot/details.hpp"
#include "server/replication/index_set.hpp"
#include "server/sim/simulation.hpp"

namespace tumble::server {

/// The details of a world's bodies: each character's ground and each vehicle's wheels, encoded once for all clients.
class DetailTable {
public:
    /// The most bytes that the detail of such a body can add to a list. 0 if it has none.
    static std::uint32_t most_bytes_of(const BodyInfo& body);

    /// Call it for a new body and after an edit, and then call update().
    void describe(const BodyInfo& body);
    void remove(std::uint32_t slot);

    /// Takes in the present state of a body, which need not have a detail.
    void update(const Simulation& sim, BodyId body, const BodyState& state) {
        if (slots_.contains(slot_of(body))) encode(sim, body, state);
    }

    /// Has the body's detail sent again, even to clients that have its group as of the tick before.
    void announce(std::uint32_t slot, Tick tick) {
        if (slots_.contains(slot)) entries_[slot].announced = tick;
    }

    /// Takes a body that is now hidden out of the details of the characters that last stood on it.
    void forget_ground(BodyId ground, Tick tick);

    [[nodiscard]] bool empty() const { return count_ == 0; }

    /// Empty if the body has none.
    [[nodiscard]] Bytes of(std::uint32_t slot) const { return slots_.contains(slot) ? entries_[slot].bytes : Bytes{}; }

    /// Whether a body's detail is its ground, and not its wheels. It must have one.
    [[nodiscard]] bool is_ground(std::uint32_t slot) const { return entries_[slot].character; }

    /// Empty as well if a client that has the body's group as of that tick has the detail too.
    [[nodiscard]] Bytes newer_than(std::uint32_t slot, Tick since) const {
        return slots_.contains(slot) && entries_[slot].announced > since ? entries_[slot].bytes : Bytes{};
    }

private:
    struct Entry {
        std::vector<std::uint8_t> bytes;
        Tick announced = 0;  ///< When the bytes last changed, or the body went to another group.
        bool character = false;
        BodyId ground = BodyId::None;  ///< As `bytes` has it.
    };

    void encode(const Simulation& sim, BodyId body, const BodyState& state);

    IndexSet slots_;  ///< The characters and the vehicles.
    std::size_t count_ = 0;
    std::vector<Entry> entries_;  ///< By slot.
    std::vector<std::uint8_t> scratch_;
};

}  // namespace tumble::server
