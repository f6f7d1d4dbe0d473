#include <algorithm>
#include <array>
#include <cmath>
#include <sstream>

#include "client-sample/bots/report.hpp"

namespace tumble::bots {
namespace {

struct Chart {
    const char* title;
    double Sample::* value;
};

constexpr std::array charts{
    Chart{"Bots playing", &Sample::bots},
    Chart{"Server tick, p99 ms", &Sample::tick_ms_p99},
    Chart{"Late ticks a second", &Sample::late_ticks},
    Chart{"Snapshots a second, each bot", &Sample::snapshots},
    Chart{"Kilobytes a second down, each bot", &Sample::kilobytes},
    Chart{"Command to result, p99 ms", &Sample::command_ms_p99},
};

constexpr const char* page_start = R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>tumble-bots</title>
<style>
:root { color-scheme: light dark; font: 15px system-ui, sans-serif }
body { max-width: 76rem; margin: 2rem auto; padding: 0 1rem }
main { display: grid; gap: 1rem 2rem; grid-template-columns: repeat(auto-fit, minmax(20rem, 1fr)) }
h2 { font-size: 1rem; margin-bottom: 0 }
text { fill: currentColor; font-size: 11px; opacity: .7 }
line { stroke: currentColor; opacity: .15 }
polyline { fill: none; stroke: #2b7de9; stroke-width: 2; stroke-linejoin: round }
circle { fill: #2b7de9 }
</style>
<h1>tumble-bots</h1>
)";

/// The next of 1, 2, 4 and 10 times a power of ten, so that the axis and its half read well.
double axis_end(double most) {
    const double power = std::pow(10, std::floor(std::log10(std::max(most, 1.0))));
    for (const double factor : {1, 2, 4}) {
        if (factor * power >= most) return factor * power;
    }
    return 10 * power;
}

void draw(std::ostream& out, const Chart& chart, const std::vector<Sample>& samples) {
    constexpr double left = 44, right = 380, top = 12, bottom = 172;
    const double highest = axis_end(std::ranges::max(samples, {}, chart.value).*chart.value);
    const double last = std::max(2.0, 2 * std::ceil(samples.back().seconds / 2));
    const auto x = [&](double seconds) { return std::lerp(left, right, seconds / last); };
    const auto y = [&](double value) { return std::lerp(bottom, top, value / highest); };

    out << "<section><h2>" << chart.title << "</h2><svg viewBox='0 0 400 196' role='img'>";
    for (const double part : {0.0, 0.5, 1.0}) {
        const double level = y(part * highest);
        out << "<line x1='" << left << "' x2='" << right << "' y1='" << level << "' y2='" << level << "'/>"
            << "<text text-anchor='end' x='38' y='" << level + 4 << "'>" << part * highest << "</text>"
            << "<text text-anchor='middle' y='190' x='" << x(part * last) << "'>" << part * last << " s</text>";
    }
    out << "<polyline points='";
    for (const Sample& sample : samples) out << x(sample.seconds) << ',' << y(sample.*chart.value) << ' ';
    out << "'/>";
    for (const Sample& sample : samples) {
        out << "<circle r='2' cx='" << x(sample.seconds) << "' cy='" << y(sample.*chart.value) << "'><title>"
            << sample.*chart.value << "</title></circle>";
    }
    out << "</svg></section>\n";
}

}  // namespace

std::string Report::html() const {
    std::ostringstream out;
    out << page_start << "<p>" << (clean() ? "Nothing was lost or mismatched." : "The run had problems.")
        << "</p><main>";
    for (const Chart& chart : charts) {
        if (!samples.empty()) draw(out, chart, samples);
    }
    out << "</main><h2>Figures</h2><pre>" << table() << "</pre></html>\n";
    return out.str();
}

}  // namespace tumble::bots
