#pragma once

#include "sdk/core/input_clock.hpp"
#include "sdk/core/input_log.hpp"
#include "sdk/core/replica_updater.hpp"

namespace tumble {

/// Stamps a client's input with ticks, and chooses which frames to send and when.
class InputSender {
public:
    InputSender(const ReplicaUpdater& world, Transport transport)
        : world_(world), reliable_(transport != Transport::Udp) {}

    /// A number that is not finite counts as 0.
    void set(const Input& input);
    void drive(BodyId body);

    void take(const Snapshot& part);

    /// Advances the input clock, and returns a message if one is due. Call sent() once that message has been sent.
    std::optional<Inputs> update(Duration round_trip, Time now);
    void sent();

    [[nodiscard]] double tick() const { return current_.clock.tick(); }
    [[nodiscard]] const InputLog& log() const { return current_.log; }

private:
    struct FrameInfo {
        double arriving = 0;   ///< WorldClock::arriving() when the frame was stamped.
        bool changed = false;  ///< The frame differs from the one before it.
    };

    /// The state that is reset each time the client joins or leaves a world.
    struct WorldInput {
        BodyId body = BodyId::None;
        InputClock clock;
        InputLog log;
        std::deque<FrameInfo> frame_info;  ///< One for each of the log's frames.
        Tick delivered = 0;                ///< No frame up to this tick needs sending again.
        Tick repeat_until = 0;             ///< Before this tick, a message is sent every tick even if nothing changed.
        double pressed_at = 0;             ///< The tick that was drawn when the pending buttons were pressed.
    };

    void reset_if_world_changed();
    void stamp(Tick tick, bool changed, double arriving);
    [[nodiscard]] bool has_changed() const;
    [[nodiscard]] Inputs message() const;
    [[nodiscard]] Tick ticks_in(double seconds) const;

    const ReplicaUpdater& world_;
    bool reliable_;
    std::optional<InputFrame> held_;  ///< Empty until input is first set.
    Time updated_;
    WorldInput current_;
};

}  // namespace tumble
