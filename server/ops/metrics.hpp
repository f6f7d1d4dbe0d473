#pragma once

#include <string>

#include "tumble/host/tally.hpp"

namespace tumble::server {

struct Vitals {
    bool healthy = false;
    bool ready = false;
};

/// In Prometheus's text format, with the figures of this process. No label takes its value from a client or a world.
std::string metrics_text(const Census& census, const Vitals& vitals);

}  // namespace tumble::server
