#pragma once

#include <unordered_map>

#include "sdk/c/boundary.hpp"
#include "sdk/c/notices.hpp"
#include "sdk/cpp/network.hpp"

/// Members are destroyed in reverse order, so the network clears the client's handlers before `notices` is destroyed.
struct TumbleClient {
    tumble::capi::Notices notices;
    std::unordered_map<tumble::BodyId, std::string> shapes;  ///< The JSON given out since the last poll.
    tumble::Network network;
    std::shared_ptr<tumble::Client> client;
};

namespace tumble::capi {

inline const Client& reader(const TumbleClient* handle) { return *required(handle, "client").client; }

/// The client, for a call that sends. Fails with TUMBLE_CLOSED once the client is closing.
inline Client& sender(TumbleClient* handle) {
    Client& client = *required(handle, "client").client;
    if (client.state() == Client::State::Closing) throw Failure{TUMBLE_CLOSED, "the client is closing"};
    if (client.state() == Client::State::Closed) {
        throw Failure{TUMBLE_CLOSED, "the client is closed: " + describe(client.goodbye())};
    }
    return client;
}

}  // namespace tumble::capi
