#pragma once

#include <csignal>

#include "client-sample/bots/options.hpp"
#include "client-sample/bots/report.hpp"

namespace tumble::bots {

/// Starts the bots, measures them, and lets them finish. Progress goes to standard error.
/// Once `stop` is set, the run is cut short and still reported.
Result<Report> run_swarm(const Options& options, const volatile std::sig_atomic_t& stop);

}  // namespace tumble::bots
