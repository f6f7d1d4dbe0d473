#pragma once

#include <unordered_map>

#include "sdk/c/boundary.hpp"
#include "sdk/c/notices.hpp"
#include "sdk/cpp/network.hpp"

/// The members go in reverse, so the network has silenced the client's handlers before the notices go.
struct TumbleClient {
    tumble::capi::Notices notices;
    std::unordered_map<tumble::BodyId, std::string> shapes;  ///< The JSON given out since the last poll.
    tumble::Network network;
    std::shared_ptr<tumble::Client> client;
};

namespace tumble::capi {

inline const Client& reader(const TumbleClient* handle) { return *required(handle, "client").client; }

inline Client& sender(TumbleClient* handle) {
    Client& client = *required(handle, "client").client;
    if (client.state() == Client::State::Closing) throw Failure{TUMBLE_CLOSED, "the client is closing"};
    if (client.state() == Client::State::Closed) {
        throw Failure{TUMBLE_CLOSED, "the client is closed: " + describe(client.goodbye())};
    }
    return client;
}

}  // namespace tumble::capi
