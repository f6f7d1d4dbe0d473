#pragma once

#include <cstdint>

#include <sys/resource.h>

namespace tumble {

/// Lets this process open as many sockets as the system allows it, and returns how many that is.
inline std::uint64_t raise_descriptor_limit() {
    rlimit limit{};
    getrlimit(RLIMIT_NOFILE, &limit);
    const rlimit raised{limit.rlim_max, limit.rlim_max};
    return setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;
}

}  // namespace tumble
