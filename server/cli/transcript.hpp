#pragma once

#include <cerrno>
#include <chrono>
#include <cstdio>
#include <system_error>

#include "protocol/json/lines.hpp"
#include "server/sim/simulation.hpp"

namespace tumble::server {

using Milliseconds = std::chrono::duration<double, std::milli>;

inline json::Names names_in(const Simulation& sim) {
    return {[&sim](BodyId body) { return sim.info(body).name; },
            [&sim](JointId joint) { return sim.info(joint).name; }};
}

/// The JSON Lines that `simulate` and `replay` both print of a simulation's steps.
class Transcript {
public:
    explicit Transcript(bool with_events) : with_events_(with_events) {}

    std::string lines;  ///< Yet to be printed.

    /// Steps the simulation, and adds the step's duration to the summary.
    StepReport step(Simulation& sim, physics::Workers& workers) {
        const auto start = std::chrono::steady_clock::now();
        const StepReport report = sim.step(workers);
        stepping_ += std::chrono::steady_clock::now() - start;
        ++steps_;
        return report;
    }

    void add_state(const Simulation& sim) {
        json::begin_state(lines, sim.tick(), sim.hash());
        const json::Names names = names_in(sim);
        for (const BodyId body : sim.bodies()) {
            const BodyInfo& info = sim.info(body);
            if (info.motion != Motion::Static) json::add_body(lines, info, sim.state(body), names, sim.vehicle(body));
        }
        json::end_state(lines);
    }

    void add_report(const Simulation& sim, const StepReport& report) {
        for (const KeyValue& entry : report.values) json::write_value(lines, sim.tick(), entry);
        if (!with_events_) return;
        const json::Names names = names_in(sim);
        for (const Event& event : report.events) json::write_event(lines, event, names);
    }

    void add_summary(const Simulation& sim, Milliseconds querying = {}) {
        const double step_ms = steps_ > 0 ? stepping_.count() / static_cast<double>(steps_) : 0;
        json::write_summary(lines, {steps_, sim.hash(), step_ms, querying.count()});
    }

    /// Writes `lines` to standard output and clears it. The last call must set `flush`.
    Result<void> print(bool flush = false) {
        const bool whole = std::fwrite(lines.data(), 1, lines.size(), stdout) == lines.size();
        lines.clear();
        if (whole && (!flush || std::fflush(stdout) == 0)) return {};
        return fail("cannot write the output: " + std::generic_category().message(errno));
    }

private:
    bool with_events_;
    Tick steps_ = 0;
    Milliseconds stepping_{0};
};

}  // namespace tumble::server
