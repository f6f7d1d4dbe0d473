#pragma once

#include "server/net/acceptor.hpp"
#include "server/net/step_pool.hpp"

namespace tumble::server {

/// Gives the memory of deleted worlds back to the system. The allocator would keep it, and so would the pool's threads,
/// whose working memory has grown to fit the largest world that they have stepped.
class MemoryTrimmer {
public:
    MemoryTrimmer(asio::io_context& io, StepPool& pool) : timer_(io), pool_(pool) {}

    /// Call it on the network thread.
    void world_freed(std::size_t bodies);

private:
    asio::steady_timer timer_;
    StepPool& pool_;
    bool trim_due_ = false;
};

}  // namespace tumble::server
