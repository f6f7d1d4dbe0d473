#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "client-sample/bots/distances.hpp"

namespace tumble::bots {

/// About a second of a run, for its charts.
struct Sample {
    double seconds = 0;  ///< Since the run began.
    double bots = 0;
    double snapshots = 0;
    double kilobytes = 0;
    double command_ms_p99 = 0;
    double tick_ms_p99 = 0;
    double late_ticks = 0;
};

/// The figures of a run. docs/bots.md says what each means.
struct Report {
    std::uint64_t bots = 0;
    std::uint64_t connected = 0;
    std::uint64_t dropped = 0;
    std::uint64_t reconnects = 0;
    std::uint64_t recognised = 0;
    double seconds = 0;
    double snapshots_per_second = 0;
    double states_per_second = 0;
    double events_per_second = 0;
    double down_bytes_per_second = 0;
    double up_bytes_per_second = 0;
    std::uint64_t commands = 0;
    std::uint64_t commands_refused = 0;
    double command_ms_p50 = 0;
    double command_ms_p99 = 0;
    std::uint64_t commands_lost = 0;
    std::uint64_t events_lost = 0;
    std::uint64_t checksums = 0;
    std::uint64_t mismatches = 0;
    std::uint64_t ticks = 0;
    double tick_ms_p50 = 0;
    double tick_ms_p99 = 0;
    std::uint64_t late_ticks = 0;
    std::uint64_t skipped_ticks = 0;
    std::uint64_t checked_bots = 0;
    double skipped_contacts_per_second = 0;
    double server_cpu = 0;
    double server_step_cpu = 0;
    std::optional<std::uint64_t> capacity;
    std::vector<Sample> samples;
    std::map<std::string, std::uint32_t> problems;  ///< How many bots each problem stopped.
    std::optional<Distances> corrections;           ///< Empty unless the bots predict.
    std::uint64_t late_inputs = 0;
    std::set<std::string> notes;  ///< What the user should know, although the run did not fail.

    [[nodiscard]] bool clean() const {
        return connected == bots && problems.empty() && commands_lost + events_lost + mismatches == 0;
    }

    /// The share of the ticks that fell due which were late, from 0 to 1.
    [[nodiscard]] double late_share() const {
        const std::uint64_t due = ticks + skipped_ticks;
        // A server of release 0.1.0 counts skipped ticks as late, but does not say how many they are.
        return late_ticks == 0 ? 0 : static_cast<double>(late_ticks) / static_cast<double>(std::max(due, late_ticks));
    }

    [[nodiscard]] std::string json() const;
    [[nodiscard]] std::string table() const;
    /// A self-contained HTML page of charts.
    [[nodiscard]] std::string html() const;
};

}  // namespace tumble::bots
