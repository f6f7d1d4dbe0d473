#pragma once

#include "sdk/core/input_clock.hpp"
#include "sdk/core/input_log.hpp"
#include "sdk/core/replica_updater.hpp"

namespace tumble {

/// Stamps a client's input with ticks, and chooses what of it to send when.
class InputSender {
public:
    InputSender(const ReplicaUpdater& world, Transport transport)
        : world_(world), reliable_(transport != Transport::Udp) {}

    /// A number that is not finite counts as 0.
    void set(const Input& input);
    void drive(BodyId body);

    void take(const Snapshot& part);

    /// Moves the clock on. Returns a message if one is due, and then wants sent() unless that could not go.
    std::optional<Inputs> update(Duration round_trip, Time now);
    void sent();

    [[nodiscard]] double tick() const { return stay_.clock.tick(); }
    [[nodiscard]] const InputLog& log() const { return stay_.log; }

private:
    struct Note {
        double arriving = 0;  ///< The world's clock as its frame was stamped.
        bool news = false;    ///< Its frame differs from the one before.
    };

    /// What belongs to one join of one world.
    struct Stay {
        BodyId body = BodyId::None;
        InputClock clock;
        InputLog log;
        std::deque<Note> notes;  ///< One for each of the log's frames.
        Tick delivered = 0;      ///< No frame up to this needs sending again.
        Tick eager_until = 0;
        double pressed_at = 0;  ///< The tick that was drawn when the pending buttons were pressed.
    };

    void follow_world();
    void stamp(Tick tick, bool news, double arriving);
    [[nodiscard]] bool has_news() const;
    [[nodiscard]] Inputs message() const;
    [[nodiscard]] Tick ticks_in(double seconds) const;

    const ReplicaUpdater& world_;
    bool reliable_;
    std::optional<InputFrame> held_;  ///< Empty until input is first set.
    Time updated_;
    Stay stay_;
};

}  // namespace tumble
