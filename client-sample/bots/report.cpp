#include "client-sample/bots/report.hpp"

#include <cmath>
#include <iomanip>
#include <sstream>

#include "protocol/json/write.hpp"

namespace tumble::bots {
namespace {

/// A distance, which is shown with more decimals than other figures. Empty if it was not measured.
using Metres = std::optional<double>;

/// Calls `show(key, label, value)` for each figure.
template <class Show>
void for_each_figure(const Report& report, Show show) {
    show("bots", "bots", report.bots);
    show("connected", "  connected", report.connected);
    show("dropped", "  dropped", report.dropped);
    if (report.reconnects > 0) {
        show("reconnects", "reconnects", report.reconnects);
        show("recognised", "  as the same player", report.recognised);
    }
    show("seconds", "seconds measured", report.seconds);
    show("snapshots_per_second", "snapshots/s a bot", report.snapshots_per_second);
    show("states_per_second", "states/s a checked bot", report.states_per_second);
    show("events_per_second", "events/s a bot", report.events_per_second);
    show("events_lost", "  lost in all", report.events_lost);
    show("skipped_contacts_per_second", "contacts skipped/s a bot", report.skipped_contacts_per_second);
    show("down_bytes_per_second", "bytes/s down a bot", report.down_bytes_per_second);
    show("up_bytes_per_second", "bytes/s up a bot", report.up_bytes_per_second);
    show("commands", "commands", report.commands);
    show("commands_refused", "  refused", report.commands_refused);
    show("commands_lost", "  lost", report.commands_lost);
    show("command_ms_p50", "  median ms to result", report.command_ms_p50);
    show("command_ms_p99", "  p99 ms to result", report.command_ms_p99);
    if (report.corrections) {
        show("corrections", "corrections measured", report.corrections->count());
        show("correction_p50", "  median m", report.corrections->quantile(0.5));
        show("correction_p99", "  p99 m", report.corrections->quantile(0.99));
        show("correction_max", "  largest m", report.corrections->quantile(1));
        show("late_inputs", "  late inputs", report.late_inputs);
    }
    show("checksums", "checksums compared", report.checksums);
    show("checked_bots", "  by this many bots", report.checked_bots);
    show("mismatches", "  mismatches", report.mismatches);
    show("ticks", "server ticks", report.ticks);
    show("late_ticks", "  late", report.late_ticks);
    show("skipped_ticks", "  skipped", report.skipped_ticks);
    show("late_percent", "  % late", 100 * report.late_share());
    show("tick_ms_p50", "  median ms", report.tick_ms_p50);
    show("tick_ms_p99", "  p99 ms", report.tick_ms_p99);
    show("server_cpu", "server cores busy", report.server_cpu);
    show("server_step_cpu", "  stepping worlds", report.server_step_cpu);
    if (report.capacity) show("capacity", "capacity in bots", *report.capacity);
}

}  // namespace

std::string Report::json() const {
    std::string out = "{";
    for_each_figure(*this, [&]<class Number>(std::string_view key, std::string_view /*label*/, Number value) {
        if constexpr (std::is_floating_point_v<Number>) value = std::round(value * 10'000) / 10'000;
        json::write_key(out, key, value);
    });
    return out + "}\n";
}

std::string Report::table() const {
    std::ostringstream out;
    out << std::fixed;
    for_each_figure(*this, [&]<class Number>(std::string_view /*key*/, std::string_view label, Number value) {
        out << std::left << std::setw(24) << label << std::right << std::setw(12);
        if constexpr (std::is_same_v<Number, Metres>) {
            value ? out << std::setprecision(6) << *value : out << "none";
        } else {
            out << std::setprecision(2) << value;
        }
        out << '\n';
    });
    return out.str();
}

}  // namespace tumble::bots
