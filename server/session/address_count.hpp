#pragma once

#include <unordered_map>

#include "protocol/netcode/address.hpp"

namespace tumble::server {

/// How many clients each address has. An IPv6 subscriber gets a whole /64, which therefore counts as one address.
class AddressCount {
public:
    explicit AddressCount(std::uint32_t limit) : limit_(limit) {}

    /// Loopback has no limit, so that bots can run on the server's machine.
    [[nodiscard]] bool has_room(const netcode::Address& address) const {
        const auto found = counts_.find(key_of(address));
        return found == counts_.end() || found->second < limit_ || address.unmapped().is_loopback();
    }

    void add(const netcode::Address& address) { ++counts_[key_of(address)]; }

    void remove(const netcode::Address& address) {
        const auto found = counts_.find(key_of(address));
        if (--found->second == 0) counts_.erase(found);
    }

    /// The address that stands for all of one subscriber's.
    static netcode::Address key_of(const netcode::Address& address) {
        const netcode::Address plain = address.unmapped();
        return plain.prefix(std::min(plain.bits(), 64U));
    }

private:
    std::uint32_t limit_;
    std::unordered_map<netcode::Address, std::uint32_t, netcode::AddressHash> counts_;
};

}  // namespace tumble::server
