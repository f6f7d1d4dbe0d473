#include "swarm.hpp"

#include <algorithm>
#include <deque>
#include <iostream>

#include <unistd.h>

#include "bot.hpp"

namespace tumble::bots {
namespace {

using std::chrono::steady_clock;

/// How long bots may take to join once started, and to get their last results.
constexpr Duration patience = std::chrono::seconds(30);

double milliseconds(const Histogram& times, double fraction) { return to_seconds(times.quantile(fraction)) * 1000; }

class Swarm {
public:
    Swarm(const Options& options, const volatile std::sig_atomic_t& stop) : options_(options), interrupted_(stop) {}

    Result<Report> run() {
        if (const Result<void> started = ramp_up(); !started) return tl::unexpected(started.error());
        measure();
        wind_down();
        if (terminal_) std::cerr << "\r\x1b[K";
        return report_;
    }

private:
    Result<void> ramp_up() {
        for (std::uint32_t number = 0; number < options_.bots && interrupted_ == 0; ++number) {
            const Time due = started_ + from_seconds(number / options_.ramp);
            while (steady_clock::now() < due && interrupted_ == 0) turn("starting");
            if (Result<void> started = bots_.emplace_back(options_, network_, tally_, number).start(); !started)
                return started;
        }
        const auto joining = [&] { return tally_.connected < bots_.size() && count(Bot::Stage::Joining) > 0; };
        run_while("starting", patience, [&] { return interrupted_ == 0 && joining(); });
        return {};
    }

    void measure() {
        const ClientCounters before = totals();
        const Time start = steady_clock::now();
        tally_.command_times = {};
        tally_.statistics.reset();
        const auto playing = std::ranges::find(bots_, Bot::Stage::Playing, &Bot::stage);
        if (playing != bots_.end()) playing->client()->request_statistics();

        run_while("running", from_seconds(options_.seconds), [&] { return interrupted_ == 0 && any_active(); });

        report_.seconds = to_seconds(steady_clock::now() - start);
        const ClientCounters after = totals();
        const auto rate = [&](std::uint64_t ClientCounters::* counter) {
            return tally_.connected == 0
                       ? 0
                       : static_cast<double>(after.*counter - before.*counter) / report_.seconds / tally_.connected;
        };
        report_.snapshots_per_second = rate(&ClientCounters::snapshots);
        report_.events_per_second = rate(&ClientCounters::events);
        report_.down_bytes_per_second = rate(&ClientCounters::bytes_received);
        report_.up_bytes_per_second = rate(&ClientCounters::bytes_sent);
    }

    void wind_down() {
        const std::optional<Statistics> first = std::exchange(tally_.statistics, {});
        for (Bot& bot : bots_) bot.finish();
        run_while("finishing", patience, [&] { return any_active(); });
        if (const std::size_t stuck = count(Bot::Stage::Draining); stuck > 0) {
            tally_.problems["gave up waiting for answers"] = static_cast<std::uint32_t>(stuck);
        }
        report_bots();
        if (first && tally_.statistics) report_server(*first, *tally_.statistics);
    }

    void report_bots() {
        const ClientCounters counters = totals();
        report_.bots = options_.bots;
        report_.connected = tally_.connected;
        report_.dropped = tally_.dropped;
        report_.commands = tally_.commands;
        report_.commands_refused = tally_.refused;
        report_.commands_lost = tally_.commands - tally_.results;
        report_.command_ms_p50 = milliseconds(tally_.command_times, 0.5);
        report_.command_ms_p99 = milliseconds(tally_.command_times, 0.99);
        report_.events_lost = tally_.events_lost;
        report_.checksums = counters.checksums;
        report_.mismatches = counters.mismatches;
        report_.problems = tally_.problems;
    }

    void report_server(const Statistics& first, const Statistics& last) {
        if (last.ticks < first.ticks) return;  // A very short run's answers can cross.
        const Histogram times = Histogram{last.tick_times}.since({first.tick_times});
        report_.ticks = last.ticks - first.ticks;
        report_.late_ticks = last.late_ticks - first.late_ticks;
        report_.tick_ms_p50 = milliseconds(times, 0.5);
        report_.tick_ms_p99 = milliseconds(times, 0.99);
    }

    template <class Condition>
    void run_while(std::string_view phase, Duration limit, Condition condition) {
        const Time end = steady_clock::now() + limit;
        while (steady_clock::now() < end && condition()) turn(phase);
    }

    void turn(std::string_view phase) {
        const Time now = steady_clock::now();
        for (Bot& bot : bots_) bot.act(now);
        network_.run_for(std::chrono::milliseconds(5));
        if (now >= next_progress_) show_progress(phase, now);
    }

    void show_progress(std::string_view phase, Time now) {
        next_progress_ = now + std::chrono::seconds(terminal_ ? 1 : 5);
        const ClientCounters counters = totals();
        std::cerr << (terminal_ ? "\r\x1b[K" : "") << static_cast<int>(to_seconds(now - started_)) << " s, " << phase
                  << ": " << count(Bot::Stage::Playing) << " of " << options_.bots << " bots playing, "
                  << tally_.results << " results, " << counters.snapshots << " snapshots, " << counters.events
                  << " events" << (terminal_ ? "" : "\n");
    }

    [[nodiscard]] std::size_t count(Bot::Stage stage) const {
        return static_cast<std::size_t>(std::ranges::count(bots_, stage, &Bot::stage));
    }

    [[nodiscard]] bool any_active() const { return std::ranges::any_of(bots_, &Bot::active); }

    [[nodiscard]] ClientCounters totals() const {
        ClientCounters sum = tally_.past;
        for (const Bot& bot : bots_) {
            if (bot.client() != nullptr) sum += bot.client()->counters();
        }
        return sum;
    }

    const Options& options_;
    const volatile std::sig_atomic_t& interrupted_;
    const bool terminal_ = isatty(STDERR_FILENO) != 0;
    const Time started_ = steady_clock::now();
    Time next_progress_ = started_ + std::chrono::seconds(1);
    Network network_;
    Tally tally_;
    std::deque<Bot> bots_;
    Report report_;
};

}  // namespace

Result<Report> run_swarm(const Options& options, const volatile std::sig_atomic_t& stop) {
    return Swarm(options, stop).run();
}

}  // namespace tumble::bots
