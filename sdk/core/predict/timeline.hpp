#pragma once

#include "sdk/core/predict/basics.hpp"
#include "sdk/core/predict/predicted_world.hpp"

namespace tumble::predict {

/// How the server turns input into movement.
struct InputReading {
    server::Policy policy;
    Control control;  ///< May be empty.
};

/// One driven body's predicted world at three times: the server's last report, the first tick whose input is still
/// open, and the tick after that if the input stays as it is.
class Timeline {
public:
    /// Starts at the input report, which must have that body's state. Call rewind() before anything else. The first
    /// four arguments must outlive it.
    Timeline(const Sources& sources, const Options& options, const InputReading& reading, Surroundings& surroundings,
             server::Simulation empty, BodyId own);

    /// Steps through the input that is new since the last call.
    void advance();

    /// Rolls back to the input report, and replays the input since then if anything was corrected. `followed` are the
    /// bodies that must stay in the predicted world, with what is around them.
    void rewind(std::vector<BodyId> followed);

    // These are as of the client's input tick, and empty unless the body is in the predicted world.
    [[nodiscard]] std::optional<BodyState> state(BodyId body) const;
    [[nodiscard]] std::optional<VehicleState> vehicle(BodyId body) const;
    /// The driven body's.
    [[nodiscard]] const Memory& memory() const { return next_.memory(past_.local_id(own())); }

    /// The bodies to draw from the prediction: the driven body, those within the options' radius, and all that touches
    /// it or is joined to it, directly or by way of dynamic bodies. Other characters count only by the radius, as
    /// nobody knows what they will do. Empty if the driven body cannot be predicted.
    [[nodiscard]] std::vector<BodyId> shown() const;

    /// What happens after the report, in order.
    [[nodiscard]] std::span<const AnyEvent> events() const { return events_; }
    /// Why the control function failed in its last call on the driven body. Empty if it did not.
    [[nodiscard]] const std::string& failure() const { return failure_; }

    [[nodiscard]] BodyId own() const { return past_.own(); }
    [[nodiscard]] Tick reported() const { return reported_; }

    /// How far the prediction is ahead of the report.
    [[nodiscard]] double lead_seconds() const;

private:
    [[nodiscard]] InputFrame frame_at(Tick tick) const;
    void add_late_one_shots(InputFrame& frame) const;
    [[nodiscard]] bool needs_gathering() const;
    bool gather();
    void replay();
    void run_ahead();
    /// Adds what happens to `events_` unless it steps the past.
    void step(server::Simulation& sim, Tick tick, const InputFrame& frame);
    void apply_input(server::Simulation& sim, Tick tick, const InputFrame& frame);
    void note_events(const server::StepReport& report, Tick tick);
    /// The body's local id if both later copies have it, or else None.
    [[nodiscard]] BodyId simulated(BodyId body) const;
    [[nodiscard]] double fraction() const;

    const Sources& sources_;
    const Options& options_;
    const InputReading& reading_;
    Surroundings& surroundings_;
    const InputLog& log_ = sources_.input_log();

    bool refused_ = false;  ///< While the server refuses the input, it is taken to go on doing so.
    std::vector<DriverInput> drivers_;
    Values values_;  ///< As of the last replay.
    std::vector<BodyId> followed_;
    physics::Workers workers_;
    PredictedWorld past_;
    Tick reported_ = log_.report_tick;
    Tick next_gathering_ = 0;
    server::Simulation present_ = past_.sim;
    Tick present_tick_ = reported_;
    server::Simulation next_ = past_.sim;
    std::optional<Input> next_input_;  ///< What made `next_`. Empty if that is out of date.
    std::vector<AnyEvent> events_;
    std::string failure_;
};

}  // namespace tumble::predict
