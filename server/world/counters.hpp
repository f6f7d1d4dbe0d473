#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "protocol/session/histogram.hpp"
#include "protocol/session/messages.hpp"
#include "server/world/environment.hpp"

namespace tumble::server {

/// Time by the stage of a tick, in the order that the stages were first seen. Their names are literals.
struct StageTimes {
    std::vector<std::pair<std::string_view, Duration>> stages;

    void add(std::string_view stage, Duration time) {
        const auto found = std::ranges::find(stages, stage, &std::pair<std::string_view, Duration>::first);
        (found != stages.end() ? *found : stages.emplace_back(stage, Duration{})).second += time;
    }
};

struct Durations {
    Histogram bins;
    Duration sum{};

    void add(Duration duration) {
        bins.add(duration);
        sum += duration;
    }
};

/// Why something was refused. docs/operations.md explains each.
enum class Refusal : std::uint8_t { Token, NoRoom, Malformed, TooLarge, Rate, Request, Command };

/// What a host has done since it started. Only the network thread touches it.
struct Counters {
    struct Traffic {
        std::uint64_t bytes_sent = 0;
        std::uint64_t bytes_received = 0;
        Durations round_trips;  ///< Each client's, once a second.
    };

    std::uint64_t ticks = 0;
    std::uint64_t late_ticks = 0;
    std::uint64_t skipped_ticks = 0;  ///< These are among the late ticks, and not among `ticks`.
    Durations tick_times;
    StageTimes stage_times;
    Duration step_cpu_time{};  ///< Processor time for commands, rules and steps, without replication.
    std::uint64_t commands = 0;
    std::array<Traffic, carrier_names.size()> traffic;
    std::uint64_t datagrams_judged = 0;  ///< Sent datagrams that are known to be delivered or lost.
    std::uint64_t datagrams_lost = 0;
    std::uint64_t admissions = 0;
    std::uint64_t resumes = 0;
    std::map<CloseReason, std::uint64_t> closes;
    std::map<Refusal, std::uint64_t> refusals;
    Time over_budget_until;  ///< From then on, no account is over its budget of step time.
    std::uint64_t frozen_bodies = 0;
    std::uint64_t rule_errors = 0;
    std::uint64_t checkpoints = 0;
    std::uint64_t checkpoint_failures = 0;

    Traffic& on(Carrier carrier) { return traffic[static_cast<std::size_t>(carrier)]; }
};

/// A host at one moment, over all its worlds.
struct ServerStatistics {
    Counters counters;
    std::uint64_t worlds = 0;
    std::uint64_t slow_worlds = 0;
    std::uint64_t bodies = 0;
    std::uint64_t moving_bodies = 0;
    std::uint64_t contacts = 0;
    std::array<std::uint64_t, carrier_names.size()> clients{};
    std::uint64_t clients_away = 0;
};

}  // namespace tumble::server
