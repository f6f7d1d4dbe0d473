#include "server/ops/metrics.hpp"

#include <cmath>
#include <fstream>
#include <limits>

#include <prometheus/text_serializer.h>
#include <sys/resource.h>
#include <unistd.h>

namespace tumble::server {
namespace {

using prometheus::ClientMetric;
using prometheus::MetricType;
using MetricLabels = std::vector<ClientMetric::Label>;

constexpr std::array<std::string_view, 7> refusal_names{"token", "no_room", "malformed", "too_large",
                                                        "rate",  "request", "command"};
constexpr std::array<std::string_view, 10> close_names{
    "left",           "server_stopping",     "server_full",     "timed_out", "too_slow",
    "protocol_error", "unsupported_version", "connection_lost", "refused",   "kicked"};

/// Buckets end at each power of two from 2^least to 2^most microseconds. A Histogram's bins end at these bounds too.
struct BucketRange {
    int least = 0;
    int most = 0;
};

ClientMetric::Histogram buckets_of(const Durations& durations, BucketRange range) {
    ClientMetric::Histogram histogram{durations.bins.total(), to_seconds(durations.sum)};
    for (int power = range.least; power <= range.most; ++power) {
        histogram.bucket.push_back({durations.bins.count_under(power), std::ldexp(1, power) / 1e6});
    }
    histogram.bucket.push_back({histogram.sample_count, std::numeric_limits<double>::infinity()});
    return histogram;
}

/// Builds Prometheus's metric families for one scrape. Between scrapes the server counts in plain integers.
class Exposition {
public:
    /// Starts a family, which takes the samples that follow.
    Exposition& counter(const char* name, const char* help) { return start(name, help, MetricType::Counter); }
    Exposition& gauge(const char* name, const char* help) { return start(name, help, MetricType::Gauge); }
    Exposition& histogram(const char* name, const char* help) { return start(name, help, MetricType::Histogram); }

    template <class Number>
    void add(Number value, MetricLabels labels = {}) {
        ClientMetric& metric = families_.back().metric.emplace_back(ClientMetric{.label = std::move(labels)});
        metric.counter.value = metric.gauge.value = static_cast<double>(value);
    }

    void add(const Durations& durations, BucketRange range, MetricLabels labels = {}) {
        families_.back().metric.push_back({.label = std::move(labels), .histogram = buckets_of(durations, range)});
    }

    /// Adds `value(index)` as a sample for each name. Zeros are included, so that rate() sees the first increment.
    template <class Names, class Value>
    void add_each(const char* label, const Names& names, Value value) {
        for (std::size_t i = 0; i < names.size(); ++i) add(value(i), {{label, std::string(names[i])}});
    }

    [[nodiscard]] std::string text() const { return prometheus::TextSerializer().Serialize(families_); }

private:
    Exposition& start(const char* name, const char* help, MetricType type) {
        families_.push_back({std::string("tumble_") + name, help, type});
        return *this;
    }

    std::vector<prometheus::MetricFamily> families_;
};

/// Returns a function from an enum value's index to its count.
template <class Key>
auto counts_in(const std::map<Key, std::uint64_t>& counts) {
    return [&counts](std::size_t index) {
        const auto found = counts.find(static_cast<Key>(index));
        return found != counts.end() ? found->second : 0;
    };
}

void expose_worlds(Exposition& out, const ServerStatistics& statistics) {
    const Counters& counters = statistics.counters;
    out.gauge("worlds", "Worlds, paused ones included.").add(statistics.worlds);
    out.gauge("slow_worlds", "Worlds that cannot keep up with real time.").add(statistics.slow_worlds);
    out.gauge("bodies", "Bodies in all worlds.").add(statistics.bodies);
    out.gauge("moving_bodies", "Bodies that the last tick changed.").add(statistics.moving_bodies);
    out.gauge("contacts", "Pairs of bodies that touch or nearly do.").add(statistics.contacts);
    out.counter("ticks_total", "Ticks run, in all worlds.").add(counters.ticks);
    out.counter("late_ticks_total", "Ticks skipped, or ended after the next was due.").add(counters.late_ticks);
    out.counter("skipped_ticks_total", "Late ticks that were never run.").add(counters.skipped_ticks);
    out.histogram("tick_duration_seconds", "The time of a whole tick.").add(counters.tick_times, {5, 20});
    out.counter("tick_stage_seconds_total", "Time in ticks, by stage.");
    for (const auto& [stage, time] : counters.stage_times.stages)
        out.add(to_seconds(time), {{"stage", std::string(stage)}});
    out.counter("commands_total", "Clients' commands that were carried out.").add(counters.commands);
    out.counter("frozen_bodies_total", "Bodies that were frozen for taking too much step time.")
        .add(counters.frozen_bodies);
    out.counter("rule_errors_total", "Errors in games' rules.").add(counters.rule_errors);
    out.counter("checkpoints_total", "Checkpoints written.").add(counters.checkpoints);
    out.counter("checkpoint_failures_total", "Checkpoints that could not be written.")
        .add(counters.checkpoint_failures);
}

void expose_clients(Exposition& out, const ServerStatistics& statistics) {
    const Counters& counters = statistics.counters;
    out.gauge("clients", "Players with a link.").add_each("transport", carrier_names, [&](std::size_t i) {
        return statistics.clients[i];
    });
    out.gauge("clients_away", "Players who lost their link and may yet resume.").add(statistics.clients_away);
    out.counter("admissions_total", "Players welcomed.").add(counters.admissions);
    out.counter("resumes_total", "Players who came back on a new link.").add(counters.resumes);
    out.counter("disconnects_total", "Connections ended.").add_each("reason", close_names, counts_in(counters.closes));
    out.counter("refusals_total", "Connections and requests refused.")
        .add_each("reason", refusal_names, counts_in(counters.refusals));
    out.counter("sent_bytes_total", "Bytes sent to clients.").add_each("transport", carrier_names, [&](std::size_t i) {
        return counters.traffic[i].bytes_sent;
    });
    out.counter("received_bytes_total", "Bytes received from clients.")
        .add_each("transport", carrier_names, [&](std::size_t i) { return counters.traffic[i].bytes_received; });
    out.counter("datagrams_judged_total", "Datagrams sent whose fate is known.").add(counters.datagrams_judged);
    out.counter("datagrams_lost_total", "Datagrams sent and never acknowledged.").add(counters.datagrams_lost);
    out.histogram("round_trip_seconds", "Each client's smoothed round trip, taken once a second.");
    for (std::size_t i = 0; i < carrier_names.size(); ++i) {
        out.add(counters.traffic[i].round_trips, {10, 21}, {{"transport", std::string(carrier_names[i])}});
    }
}

void expose_process(Exposition& out, const Vitals& vitals) {
    out.gauge("build_info", "Always 1.").add(1, {{"version", TUMBLE_VERSION}});
    out.gauge("healthy", "Whether /healthz passes.").add(vitals.healthy);
    out.gauge("ready", "Whether /readyz passes.").add(vitals.ready);
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    const auto seconds = [](timeval time) {
        return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
    };
    out.counter("cpu_seconds_total", "Processor time used.").add(seconds(usage.ru_utime) + seconds(usage.ru_stime));
    long mapped_pages = 0;
    long resident_pages = 0;
    if (std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages) {
        out.gauge("resident_memory_bytes", "Memory in use.").add(resident_pages * sysconf(_SC_PAGESIZE));
    }
}

}  // namespace

std::string metrics_text(const ServerStatistics& statistics, const Vitals& vitals) {
    Exposition out;
    expose_process(out, vitals);
    expose_worlds(out, statistics);
    expose_clients(out, statistics);
    return out.text();
}

}  // namespace tumble::server
