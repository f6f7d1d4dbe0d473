#pragma once

#include <memory>
#include <unordered_map>

#include "server/world/account.hpp"
#include "server/world/settings.hpp"

namespace tumble::server {

/// A server's accounts by key. It forgets one that nobody holds once it has refilled, so a new one would be the same.
class AccountRegistry {
public:
    explicit AccountRegistry(const Limits& limits) : limits_(limits) {}

    std::shared_ptr<Account> open(const std::string& key, Time now) {
        if (accounts_.size() >= next_sweep_) sweep(now);
        std::shared_ptr<Account>& account = accounts_[key];
        if (!account) account = std::make_shared<Account>(Account{key});
        return account;
    }

    [[nodiscard]] std::size_t size() const { return accounts_.size(); }

private:
    static constexpr std::size_t first_sweep = 1024;

    void sweep(Time now) {
        std::erase_if(accounts_, [&](const auto& entry) {
            const Account& account = *entry.second;
            return entry.second.use_count() == 1 && account.requests.spent(limits_.request_rate(), now) == 0 &&
                   account.step_time.spent(limits_.step_rate(), now) == 0;
        });
        next_sweep_ = std::max(first_sweep, 2 * accounts_.size());
    }

    const Limits& limits_;
    std::unordered_map<std::string, std::shared_ptr<Account>> accounts_;
    std::size_t next_sweep_ = first_sweep;
};

}  // namespace tumble::server
