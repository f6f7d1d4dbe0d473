#pragma once

#include <string>

#include "server/world/counters.hpp"

namespace tumble::server {

struct Vitals {
    bool healthy = false;
    bool ready = false;
};

/// In Prometheus's text format, with the figures of this process. No label takes its value from a client or a world.
std::string metrics_text(const ServerStatistics& statistics, const Vitals& vitals);

}  // namespace tumble::server
