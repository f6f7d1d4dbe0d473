#include "server/net/memory_trimmer.hpp"

#include <malloc.h>

namespace tumble::server {
namespace {

/// A smaller world needs only a few MiB of working memory, which the other worlds would just have to grow again.
constexpr std::size_t large_world_bodies = 5000;

/// Lets the old threads and the world's last checkpoint go first, and makes one trim serve many deletions.
constexpr Duration trim_delay = std::chrono::seconds(2);

void trim_heap() {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

}  // namespace

void MemoryTrimmer::world_freed(std::size_t bodies) {
    if (bodies >= large_world_bodies) {
        pool_.renew_threads();
    } else if (trim_due_) {
        return;
    }
    trim_due_ = true;
    timer_.expires_after(trim_delay);
    timer_.async_wait([this](const error_code& cancelled) {
        if (cancelled) return;
        trim_due_ = false;
        pool_.post(trim_heap);
    });
}

}  // namespace tumble::server
