#pragma once

#include <map>

#include "protocol/json/write.hpp"
#include "protocol/session/descriptions.hpp"
#include "sdk/c/boundary.hpp"
#include "sdk/c/notices.hpp"
#include "sdk/core/bare_client.hpp"
#include "sdk/core/predict/predictor.hpp"
#include "sdk/cpp/network.hpp"

namespace tumble::capi {

/// What a text that was given out is the JSON of.
enum class JsonOf : std::uint8_t { Shape, Traits, World, Water };

}  // namespace tumble::capi

/// Members are destroyed in reverse order, so the network clears the client's handlers before `notices` is destroyed.
struct TumbleClient {
    tumble::capi::Notices notices;
    std::map<std::pair<tumble::capi::JsonOf, tumble::BodyId>, std::string> json;  ///< Given out since the last poll.
    tumble::Memory memory;  ///< A copy, since the keys that were given out must last until the next poll.
    mutable std::vector<const tumble::ReplicaBody*> sorted_bodies;  ///< Kept only for its capacity.
    tumble::Network network;
    std::shared_ptr<tumble::Client> client;
    /// There from connecting on. In a world that was joined without prediction, it interpolates every body.
    std::optional<tumble::predict::Predictor> predictor;
};

namespace tumble::capi {

inline const Client& reader(const TumbleClient* handle) { return *required(handle, "client").client; }

/// The JSON that `write` returns, which lasts until the next poll.
template <class Write>
const char* kept_json(TumbleClient& handle, JsonOf what, BodyId body, const Write& write) {
    std::string& text = handle.json[{what, body}];
    if (text.empty()) text = write();
    return text.c_str();
}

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
