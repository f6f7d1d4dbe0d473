#pragma once

#include <string>

#include "server/world/counters.hpp"

namespace tumble::server {

struct Vitals {
    bool healthy = false;
    bool ready = false;
};

/// The server's and the process's metrics in Prometheus's text format. No label takes its value from a client or a
/// world, so the number of series is fixed.
std::string metrics_text(const ServerStatistics& statistics, const Vitals& vitals);

}  // namespace tumble::server
