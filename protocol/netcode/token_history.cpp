#include "tumble/protocol/netcode/token_history.hpp"

#include "tumble/protocol/channel/bytes.hpp"

namespace tumble::netcode {

TokenHistory::Mac TokenHistory::mac_of(const SealedToken& token) {
    return ByteReader(std::span(token.data).last(mac_size)).get<Mac>();
}

bool TokenHistory::claim(const Mac& token, const Address& from) {
    const auto [entry, added] = claims_.try_emplace(token, from);
    if (!added) return entry->second == from;
    order_.push_back(token);
    if (order_.size() > capacity_) {
        claims_.erase(order_.front());
        order_.pop_front();
    }
    return true;
}

void TokenHistory::spend(const Mac& token) {
    if (const auto entry = claims_.find(token); entry != claims_.end()) entry->second.reset();
}

}  // namespace tumble::netcode
