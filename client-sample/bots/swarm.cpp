#include "client-sample/bots/swarm.hpp"

#include <algorithm>
#include <deque>
#include <iostream>

#include <unistd.h>

#include "client-sample/bots/bot.hpp"
#include "protocol/message/text.hpp"

namespace tumble::bots {
namespace {

using std::chrono::steady_clock;

constexpr Duration poll_interval = std::chrono::milliseconds(5);
constexpr Duration predicting_poll_interval = std::chrono::milliseconds(2);
constexpr double limit_stage_seconds = 2;
constexpr std::uint32_t limit_min_step = 100;

double milliseconds(const Histogram& times, double fraction) { return to_seconds(times.quantile(fraction)) * 1000; }

class Swarm {
public:
    Swarm(const Options& options, const volatile std::sig_atomic_t& stop) : options_(options), interrupted_(stop) {}

    Result<Report> run() {
        const Result<void> played = options_.find_limit ? find_limit() : ramp_up(options_.bots);
        if (!played) return tl::unexpected(played.error());
        if (!options_.find_limit) measure(options_.seconds);
        wind_down();
        if (terminal_) std::cerr << "\r\x1b[K";
        return report_;
    }

private:
    /// The counters at one moment.
    struct Reading {
        Time time;
        ClientCounters counters;
        Histogram command_times;
        std::optional<Statistics> server;
        std::uint64_t reconnects = 0;  ///< A server that has restarted counts from 0 again.
    };

    [[nodiscard]] Reading read_counters() const {
        return {steady_clock::now(), totals(), counters_.command_times, counters_.statistics, counters_.reconnects};
    }

    Result<void> ramp_up(std::uint32_t target) {
        Time due = steady_clock::now();
        for (auto number = static_cast<std::uint32_t>(bots_.size()); number < target && interrupted_ == 0; ++number) {
            while (steady_clock::now() < due && interrupted_ == 0) run_once("starting");
            due += from_seconds(1 / options_.ramp);
            // The bots that decode snapshots are spread evenly among the rest.
            const bool decodes = std::uint64_t{number} * options_.checked % options_.bots < options_.checked;
            Result<void> started = bots_.emplace_back(options_, network_, counters_, number, decodes).start();
            if (!started) return started;
        }
        const auto joining = [&] {
            // A lobby may have moved them all on, and the first measurement needs one that plays.
            const bool unready = counters_.connected < bots_.size() || count(Bot::Stage::Playing) == 0;
            return unready && count(Bot::Stage::Joining) > 0;
        };
        start_waiting();
        run_while("starting", wait_until_, [&] { return interrupted_ == 0 && joining(); });
        return {};
    }

    /// Adds a quarter more bots at a time. A measurement with late ticks is repeated once before giving up.
    Result<void> find_limit() {
        const auto keeps_up = [&] {
            measure(limit_stage_seconds);
            return report_.ticks > 0 && report_.late_share() <= 0.01 && counters_.problems.empty();
        };
        std::uint32_t capacity = 0;
        while (capacity < options_.bots && interrupted_ == 0) {
            const std::uint32_t target = std::min(options_.bots, capacity + std::max(capacity / 4, limit_min_step));
            if (Result<void> started = ramp_up(target); !started) return started;
            bool kept_up = keeps_up();
            if (!kept_up) kept_up = keeps_up();  // Other load on the machine may have caused the late ticks.
            if (!kept_up) break;
            capacity = target;
        }
        report_.capacity = capacity;
        return {};
    }

    void measure(double seconds) {
        await_statistics();
        const Reading start = read_counters();
        counters_.corrections = {};
        counters_.late_inputs = 0;
        run_while("running", start.time + from_seconds(seconds),
                  [&] { return interrupted_ == 0 && count_unfinished() > 0; });
        if (const std::uint32_t unfinished = count_unfinished(); options_.until && unfinished > 0) {
            counters_.problems["never saw " + quote(options_.until->key) + " be " + quote(options_.until->value)] =
                unfinished;
        }
        Reading end = read_counters();
        if (options_.world.predict) report_.corrections = counters_.corrections;
        report_.late_inputs = counters_.late_inputs;
        start_waiting();
        await_statistics();
        end.server = counters_.statistics;
        report_between(start, end, counters_.connected, report_);
        const auto states = static_cast<double>(end.counters.states - start.counters.states);
        report_.states_per_second = states / report_.seconds / std::max(counters_.checked, 1U);
    }

    /// Returns false if no bot could ask.
    bool ask_for_statistics() {
        const auto playing = std::ranges::find(bots_, Bot::Stage::Playing, &Bot::stage);
        if (playing != bots_.end()) playing->client()->get_statistics();
        return playing != bots_.end();
    }

    /// All the waits from here to the next measurement, or to the end, share one deadline.
    void start_waiting() { wait_until_ = steady_clock::now() + from_seconds(options_.patience); }

    /// Takes at most half of the time that is left, so that the bots still have some to finish in.
    void await_statistics() {
        const auto uptime = [&] { return counters_.statistics ? counters_.statistics->uptime : 0; };
        const double before = uptime();
        const Time now = steady_clock::now();
        const Time end = now + (wait_until_ - now) / 2;
        if (ask_for_statistics()) run_while("running", end, [&] { return uptime() == before && any_active(); });
    }

    static void report_between(const Reading& start, const Reading& end, std::size_t bots, Report& report) {
        report.seconds = to_seconds(end.time - start.time);
        const auto rate = [&](std::uint64_t ClientCounters::* counter) {
            const auto added = static_cast<double>(end.counters.*counter - start.counters.*counter);
            return bots == 0 ? 0 : added / report.seconds / static_cast<double>(bots);
        };
        report.snapshots_per_second = rate(&ClientCounters::snapshots);
        report.events_per_second = rate(&ClientCounters::events);
        report.skipped_contacts_per_second = rate(&ClientCounters::skipped_contacts);
        report.down_bytes_per_second = rate(&ClientCounters::bytes_received);
        report.up_bytes_per_second = rate(&ClientCounters::bytes_sent);
        const Histogram command_times = end.command_times.since(start.command_times);
        report.command_ms_p50 = milliseconds(command_times, 0.5);
        report.command_ms_p99 = milliseconds(command_times, 0.99);
        if (start.server && end.server && start.reconnects == end.reconnects)
            report_server(*start.server, *end.server, report);
    }

    void take_sample() {
        const Reading now = read_counters();
        const std::size_t playing = count(Bot::Stage::Playing);
        Report second;
        report_between(std::exchange(sampled_, now), now, playing, second);
        report_.samples.push_back({to_seconds(now.time - started_), static_cast<double>(playing),
                                   second.snapshots_per_second, second.down_bytes_per_second / 1000,
                                   second.command_ms_p99, second.tick_ms_p99, static_cast<double>(second.late_ticks)});
        ask_for_statistics();
    }

    void wind_down() {
        sampling_ = false;
        for (Bot& bot : bots_) bot.finish();
        run_while("finishing", wait_until_, [&] { return any_active(); });
        if (const std::size_t stuck = count(Bot::Stage::Draining); stuck > 0) {
            counters_.problems["gave up waiting for answers"] = static_cast<std::uint32_t>(stuck);
        }
        report_bots();
    }

    void report_bots() {
        const ClientCounters counters = totals();
        report_.bots = options_.find_limit ? bots_.size() : options_.bots;
        report_.connected = counters_.connected;
        report_.dropped = counters_.dropped;
        report_.reconnects = counters_.reconnects;
        report_.recognised = counters_.recognised;
        report_.commands = counters_.commands;
        report_.commands_refused = counters_.refused;
        report_.commands_lost = counters_.commands - counters_.results;
        report_.checked_bots = counters_.checked;
        report_.events_lost = counters_.events_lost;
        report_.checksums = counters.checksums;
        report_.mismatches = counters.mismatches;
        report_.problems = counters_.problems;
        report_.notes = counters_.notes;
        if (report_.corrections && report_.corrections->count() == 0 && report_.notes.empty() &&
            report_.problems.empty())
            report_.notes.insert("nothing was predicted, as no bot drove a body");
    }

    static void report_server(const Statistics& first, const Statistics& last, Report& report) {
        const Histogram times = Histogram{last.tick_times}.since({first.tick_times});
        report.ticks = last.ticks - first.ticks;
        report.late_ticks = last.late_ticks - first.late_ticks;
        report.skipped_ticks = last.skipped_ticks - first.skipped_ticks;
        report.tick_ms_p50 = milliseconds(times, 0.5);
        report.tick_ms_p99 = milliseconds(times, 0.99);
        if (const double seconds = last.uptime - first.uptime; seconds > 0) {
            report.server_cpu = (last.cpu_time - first.cpu_time) / seconds;
            report.server_step_cpu = (last.step_time - first.step_time) / seconds;
        }
    }

    template <class Condition>
    void run_while(std::string_view phase, Time end, Condition condition) {
        while (steady_clock::now() < end && condition()) run_once(phase);
    }

    void run_once(std::string_view phase) {
        const Time now = steady_clock::now();
        if (options_.world.predict) {
            act_between_polls();
        } else {
            for (Bot& bot : bots_) bot.act(now);
        }
        network_.run_for(options_.world.predict ? predicting_poll_interval : poll_interval);
        if (sampling_ && now >= sampled_.time + std::chrono::seconds(1)) take_sample();
        if (now >= next_progress_) show_progress(phase, now);
    }

    /// Prediction takes long, and input would be sent late if the network had to wait for every bot.
    void act_between_polls() {
        Time polled = steady_clock::now();
        for (Bot& bot : bots_) {
            bot.act(steady_clock::now());
            if (steady_clock::now() < polled + predicting_poll_interval) continue;
            network_.run_for({});
            polled = steady_clock::now();
        }
    }

    void show_progress(std::string_view phase, Time now) {
        next_progress_ = now + std::chrono::seconds(terminal_ ? 1 : 5);
        const ClientCounters counters = totals();
        std::cerr << (terminal_ ? "\r\x1b[K" : "") << static_cast<int>(to_seconds(now - started_)) << " s, " << phase
                  << ": " << count(Bot::Stage::Playing) << " of " << options_.bots << " bots playing, "
                  << counters_.results << " results, " << counters.snapshots << " snapshots, " << counters.events
                  << " events" << (terminal_ ? "" : "\n");
    }

    [[nodiscard]] std::size_t count(Bot::Stage stage) const {
        return static_cast<std::size_t>(std::ranges::count(bots_, stage, &Bot::stage));
    }

    [[nodiscard]] std::uint32_t count_unfinished() const {
        const auto plays_on = [](const Bot& bot) { return bot.active() && !bot.saw_end(); };
        return static_cast<std::uint32_t>(std::ranges::count_if(bots_, plays_on));
    }

    [[nodiscard]] bool any_active() const { return std::ranges::any_of(bots_, &Bot::active); }

    [[nodiscard]] ClientCounters totals() const {
        ClientCounters sum = counters_.past;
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
    Time wait_until_;
    Network network_;
    Counters counters_;
    std::deque<Bot> bots_;
    Report report_;
    Reading sampled_{started_};
    bool sampling_ = true;
};

}  // namespace

Result<Report> run_swarm(const Options& options, const volatile std::sig_atomic_t& stop) {
    return Swarm(options, stop).run();
}

}  // namespace tumble::bots
