#include "protocol/netcode/token_history.hpp"

#include "protocol/channel/bytes.hpp"

namespace tumble::netcode {

TokenHistory::Mac TokenHistory::mac_of(const SealedToken& token) {
    return ByteReader(std::span(token.data).last(mac_size)).get<Mac>();
}

bool TokenHistory::claim(const SealedToken& token, const Address& from, UnixTime now) {
    const Mac mac = mac_of(token);
    if (claims_.contains(mac)) return reserved(mac, from);
    if (token.expires <= forgotten_) return false;
    claims_.emplace(mac, from);
    if (token.expires == never) {
        lasting_.push_back(mac);
    } else {
        expiring_.emplace(token.expires, mac);
        if (on_claim) on_claim(mac, token.expires);
    }
    forget_surplus(now);
    return claims_.contains(mac);
}

void TokenHistory::remember(const Mac& token, UnixTime expires, UnixTime now) {
    if (claims_.emplace(token, std::nullopt).second) expiring_.emplace(expires, token);
    forget_surplus(now);
}

void TokenHistory::spend(const Mac& token) {
    if (const auto entry = claims_.find(token); entry != claims_.end()) entry->second.reset();
}

bool TokenHistory::reserved(const Mac& token, const Address& from) const {
    const auto entry = claims_.find(token);
    return entry != claims_.end() && entry->second == from;
}

void TokenHistory::forget_surplus(UnixTime now) {
    for (; lasting_.size() > max_lasting_; lasting_.pop_front()) claims_.erase(lasting_.front());
    while (!expiring_.empty() && (expiring_.top().first <= now || expiring_.size() > max_expiring_)) {
        // Kept below `never`, so that resume tokens, which never expire, are not refused.
        forgotten_ = std::min(expiring_.top().first, never - 1);
        claims_.erase(expiring_.top().second);
        expiring_.pop();
    }
}

}  // namespace tumble::netcode
