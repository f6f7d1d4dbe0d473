#pragma once

#include "sdk/core/input_sender.hpp"
#include "sdk/core/replica_updater.hpp"

namespace tumble::predict {

/// All that prediction reads of a client. It needs no connection.
struct Sources {
    const ReplicaUpdater& world;
    const InputSender& input;

    [[nodiscard]] const LiveReplica& replica() const { return world.replica(); }
    [[nodiscard]] const PredictionLog& prediction_log() const { return world.prediction(); }
    [[nodiscard]] const InputLog& input_log() const { return input.log(); }
    [[nodiscard]] double tick_rate() const { return replica().world().settings.tick_rate; }
    [[nodiscard]] Tick ticks_in(double seconds) const { return static_cast<Tick>(seconds * tick_rate()); }
};

}  // namespace tumble::predict
