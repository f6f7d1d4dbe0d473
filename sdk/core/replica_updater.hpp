#pragma once

#include <deque>

#include "sdk/core/client.hpp"
#include "sdk/core/live_replica.hpp"
#include "sdk/core/prediction_log.hpp"
#include "sdk/core/unpacker.hpp"
#include "sdk/core/world_clock.hpp"

namespace tumble {

/// Applies the joined world's Changes and snapshots to a replica, and calls the client's handlers.
class ReplicaUpdater {
public:
    struct Context {
        const ClientOptions& options;
        ClientHandlers& on;
        ClientCounters& counters;
    };

    /// Starts outside any world.
    explicit ReplicaUpdater(const Context& context) : context_(context) {}

    /// Starts a new replica, after leaving the present world, if any. `asked` is what `joined` answers, and
    /// `version` is the protocol's.
    Result<void> enter(RequestId join, const JoinWorld& asked, const Joined& joined, std::uint32_t version, Time now);

    /// Reports the events that were waiting to be drawn, and empties the replica.
    void leave();

    void take(const WorldStatus& status, Time now);
    void take(PredictionUpdate& update) { current_.prediction.take(update, replica().joints()); }

    // An error means that the server sent something invalid.
    Result<void> take(Changes& changes);
    Result<void> take(const Snapshot& part, Time now);

    /// Advances the draw tick, and reports the events that it passes.
    void draw(Time now);
    /// Reports the waiting events up to that tick. A handler must not cause a nested call.
    void release_events(double tick);

    /// The request that joined the present world. 0 outside any world.
    [[nodiscard]] RequestId join() const { return current_.join; }
    /// The same, but it stays after that world is left or lost.
    [[nodiscard]] RequestId latest_join() const { return latest_join_; }
    [[nodiscard]] bool joined() const { return current_.joined; }
    [[nodiscard]] const LiveReplica& replica() const { return current_.replica; }
    [[nodiscard]] const PredictionLog& prediction() const { return current_.prediction; }
    [[nodiscard]] const WorldClock& clock() const { return current_.clock; }
    [[nodiscard]] double draw_tick() const { return current_.drawn; }
    [[nodiscard]] Duration delay() const { return context_.options.interpolation_delay.value_or(clock().delay()); }

private:
    struct KnownShape {
        std::optional<Shape> shape;      ///< Set once all of its bytes have arrived.
        std::vector<std::uint8_t> file;  ///< The encoded bytes so far.
        std::size_t size = 0;
    };

    /// The state that is reset each time the client joins or leaves a world.
    struct JoinedWorld {
        RequestId join = 0;  ///< 0 outside any world.
        bool joined = false;
        std::size_t bodies_to_come = 0;  ///< How many of the bodies in view on joining have yet to arrive.
        LiveReplica replica;
        WorldClock clock;
        double drawn = 0;
        std::unique_ptr<Unpacker> unpacker;  ///< Null for plain states.
        std::unordered_map<ShapeId, KnownShape> shapes;
        std::unordered_map<BodyId, ShapeId> awaiting_shape;  ///< Bodies whose shape is on its way.
        /// Static bodies whose packed state is known exactly, for prediction.
        std::unordered_map<BodyId, BodyUpdate> exact;
        std::deque<AnyEvent> events;  ///< Not yet drawn.
        PredictionLog prediction;
    };

    Result<void> take_piece(const ShapePiece& piece);
    Result<void> take_spawns(Changes& changes);
    Result<void> take_edits(Changes& changes);
    [[nodiscard]] Result<std::vector<packed::IndexedDetail>> read_details(Bytes bytes, std::size_t states) const;
    void take_events(const Changes& changes);
    void report(const AnyEvent& event) const;
    void take_labels_and_values(const Changes& changes);
    void remove(BodyId body, Tick tick, bool despawned);
    Result<void> unpack(const Snapshot& part);
    void check_joined();
    void count_checksum(bool equal);

    Context context_;
    JoinedWorld current_;
    std::vector<BodyUpdate> updates_;
    RequestId latest_join_ = 0;
};

}  // namespace tumble
