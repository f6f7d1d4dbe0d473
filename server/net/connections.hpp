#pragma once

#include <memory>
#include <unordered_set>
#include <utility>

namespace tumble::server {

class StreamConnection;

/// Every TCP, HTTP and WebSocket connection that exists, so that a stopping server can close them and wait for them.
using StreamConnections = std::unordered_set<StreamConnection*>;

/// A connection that is in the set for as long as it exists. It may outlive the server, so it shares the set.
class StreamConnection {
public:
    explicit StreamConnection(std::shared_ptr<StreamConnections> all) : all_(std::move(all)) { all_->insert(this); }
    virtual ~StreamConnection() { all_->erase(this); }
    StreamConnection(const StreamConnection&) = delete;
    StreamConnection& operator=(const StreamConnection&) = delete;

    /// Starts to close as its protocol asks, because the server is going away. No connection is destroyed meanwhile.
    virtual void shut_down() = 0;

private:
    std::shared_ptr<StreamConnections> all_;
};

}  // namespace tumble::server
