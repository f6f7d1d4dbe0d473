#include "server/ops/public_addresses.hpp"

#include <algorithm>
#include <system_error>
#include <thread>

#include "protocol/message/text.hpp"

namespace tumble::server {
namespace {

/// The delay before a name is looked up again doubles from the first of these to the second.
constexpr Duration first_lookup_delay = std::chrono::seconds(1);
constexpr Duration max_lookup_delay = std::chrono::seconds(8);

}  // namespace

std::future<Result<ResolvedHost>> start_system_lookup(const std::string& name) {
    const auto result = std::make_shared<std::promise<Result<ResolvedHost>>>();
    std::future<Result<ResolvedHost>> future = result->get_future();
    try {
        // A lookup cannot be cancelled, and must not hold up the server's exit.
        std::thread([result, name] { result->set_value(resolve(name, 0)); }).detach();
    } catch (const std::system_error& error) {
        result->set_value(fail("cannot start to look up " + quote(name) + ": " + error.what()));
    }
    return future;
}

void PublicAddresses::set(const std::vector<std::string>& places, std::uint16_t fallback_port) {
    std::map<std::string, Name> before = std::exchange(names_, {});
    places_.clear();
    for (const std::string& text : places) {
        const Result<HostAndPort> place = split_host_and_port(text, fallback_port);
        if (!place) {
            log_(LogLevel::Error, "public address: " + place.error().message);
            continue;
        }
        places_.push_back(*place);
        if (place->address()) continue;
        names_.insert(before.extract(place->host));
        if (!names_.contains(place->host)) names_[place->host].lookup = lookup_(place->host);
    }
    publish();
}

void PublicAddresses::await_lookups(Duration limit) const {
    const Time end = std::chrono::steady_clock::now() + limit;
    for (const auto& [text, name] : names_) {
        if (name.lookup.valid()) name.lookup.wait_until(end);
    }
}

void PublicAddresses::update(Time now) {
    bool found = false;
    for (auto& [text, name] : names_) found = update_name(text, name, now) || found;
    if (found) publish();
}

bool PublicAddresses::update_name(const std::string& text, Name& name, Time now) {
    if (name.addresses.empty() && !name.lookup.valid() && now >= name.retry_at) name.lookup = lookup_(text);
    if (!name.lookup.valid() || name.lookup.wait_for(Duration{}) != std::future_status::ready) return false;
    const Result<ResolvedHost> host = name.lookup.get();
    if (host) {
        name.addresses = host->addresses;
    } else {
        log_(name.retry_delay == Duration{} ? LogLevel::Warning : LogLevel::Debug,
             "public address: " + host.error().message + "; it will be looked up again");
    }
    name.retry_delay = std::clamp(2 * name.retry_delay, first_lookup_delay, max_lookup_delay);
    name.retry_at = now + name.retry_delay;
    return host.has_value();
}

void PublicAddresses::publish() {
    std::vector<netcode::Address> all;
    for (const HostAndPort& place : places_) {
        const std::optional<netcode::Address> numeric = place.address();
        for (netcode::Address address : numeric ? std::vector{*numeric} : names_.at(place.host).addresses) {
            address.port = place.port;
            if (std::ranges::count(all, address) == 0) all.push_back(address);
        }
    }
    if (all == known_) return;
    known_ = std::move(all);
    changed_(known_);
}

}  // namespace tumble::server
