#pragma once

#include <functional>
#include <future>
#include <map>
#include <string>
#include <vector>

#include "sdk/io/resolve.hpp"
#include "server/ops/log.hpp"

namespace tumble::server {

/// Starts to look up a host's name, and returns at once.
using NameLookup = std::function<std::future<Result<ResolvedHost>>(const std::string& name)>;

/// Asks the system's resolver, on a thread of its own that nothing has to wait for.
std::future<Result<ResolvedHost>> start_system_lookup(const std::string& name);

/// The IP addresses that a token must name. A name that cannot be looked up is tried again until it can, and meanwhile
/// the other addresses serve.
class PublicAddresses {
public:
    /// Called with all that are known, each time that they change.
    using Changed = std::function<void(const std::vector<netcode::Address>&)>;

    PublicAddresses(NameLookup lookup, LogSink log, Changed changed)
        : lookup_(std::move(lookup)), log_(std::move(log)), changed_(std::move(changed)) {}

    /// Replaces the list, whose items are each HOST or HOST:PORT. A name that was in it before keeps its addresses.
    void set(const std::vector<std::string>& places, std::uint16_t fallback_port);

    /// Blocks until the lookups under way have ended, or for `limit` of real time. update() then takes their results.
    void await_lookups(Duration limit) const;

    void update(Time now);

    [[nodiscard]] const std::vector<netcode::Address>& known() const { return known_; }

private:
    struct Name {
        std::vector<netcode::Address> addresses;  ///< Empty until a lookup succeeds.
        std::future<Result<ResolvedHost>> lookup;
        Time retry_at;
        Duration retry_delay{};  ///< Zero until a lookup fails.
    };

    /// Returns whether the name has just got its addresses.
    bool update_name(const std::string& text, Name& name, Time now);
    void publish();

    NameLookup lookup_;
    LogSink log_;
    Changed changed_;
    std::vector<HostAndPort> places_;
    std::map<std::string, Name> names_;
    std::vector<netcode::Address> known_;
};

}  // namespace tumble::server
