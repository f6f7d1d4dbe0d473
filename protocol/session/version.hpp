#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

namespace tumble {

/// The newest version of the wire protocol that this build speaks.
inline constexpr std::uint32_t protocol_version = 2;

/// The versions of the wire protocol that one end of a connection speaks.
struct ProtocolVersions {
    std::uint32_t oldest = 1;
    std::uint32_t newest = protocol_version;

    [[nodiscard]] constexpr bool contains(std::uint32_t version) const {
        return version >= oldest && version <= newest;
    }

    /// The version to speak with a client whose Hello offers `offered` as its newest. Empty if that is too old.
    [[nodiscard]] constexpr std::optional<std::uint32_t> negotiate(std::uint32_t offered) const {
        if (offered < oldest) return {};
        return std::min(offered, newest);
    }
};

}  // namespace tumble
