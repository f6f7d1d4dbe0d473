#pragma once

#include <memory>
#include <span>

#include "protocol/snapshot/encoding.hpp"
#include "sdk/core/live_replica.hpp"

namespace tumble {

/// Decodes a world's packed states, in whichever version the server sends them.
class Unpacker {
public:
    /// Fails if the terms in `joined` are out of range.
    static Result<std::unique_ptr<Unpacker>> make(const Joined& joined, Encoding encoding);

    virtual ~Unpacker() = default;

    /// Appends the states in `Changes.packed`, one for each of the bodies.
    virtual Result<void> read_spawned(Bytes bytes, std::span<const BodyInfo> bodies,
                                      std::vector<BodyUpdate>& updates) const = 0;

    /// Appends the states in `Snapshot.packed`. It must be given every part that the client acknowledges.
    virtual Result<void> read_chunks(Bytes bytes, Tick tick, std::vector<BodyUpdate>& updates) = 0;

    /// The checksum that a body at rest in this state has once it is packed.
    [[nodiscard]] virtual std::uint32_t packed_checksum(const PlainState& state) const = 0;
};

}  // namespace tumble
