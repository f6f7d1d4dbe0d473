#pragma once

#include <deque>

#include "protocol/snapshot/chunk.hpp"
#include "sdk/core/client.hpp"
#include "sdk/core/live_replica.hpp"
#include "sdk/core/world_clock.hpp"

namespace tumble {

/// A client's stay in one world: it turns Changes and snapshots into a replica and calls to the handlers.
class ReplicaUpdater {
public:
    struct Context {
        const ClientOptions& options;
        ClientHandlers& on;
        ClientCounters& counters;
    };

    /// Outside any world.
    explicit ReplicaUpdater(const Context& context) : context_(context) {}

    /// Leaves the present world, if any.
    Result<void> enter(RequestId join, const Joined& joined, Time now);

    /// Hands over the events that were waiting to be drawn, and empties the replica.
    void leave();

    void take(const WorldStatus& status, Time now);

    // An error is the server's.
    Result<void> take(Changes& changes);
    Result<void> take(const Snapshot& part, Time now);

    /// Moves the drawn tick on, and hands over the events that it passes.
    void draw(Time now);
    void release_events(double tick);

    /// The request that it joined with. 0 outside any world.
    [[nodiscard]] RequestId join() const { return stay_.join; }
    [[nodiscard]] bool joined() const { return stay_.joined; }
    [[nodiscard]] const LiveReplica& replica() const { return stay_.replica; }
    [[nodiscard]] const WorldClock& clock() const { return stay_.clock; }
    [[nodiscard]] double draw_tick() const { return stay_.drawn; }
    [[nodiscard]] Duration delay() const { return context_.options.interpolation_delay.value_or(clock().delay()); }

private:
    struct KnownShape {
        std::optional<Shape> shape;      ///< Once it is whole.
        std::vector<std::uint8_t> file;  ///< Until then.
        std::size_t size = 0;
    };

    struct Unpacker {
        packed::Quantiser quantiser;
        packed::ChunkReader reader;

        [[nodiscard]] BodyUpdate update_of(const packed::State& state) const;
    };

    struct Stay {
        RequestId join = 0;  ///< 0 outside any world.
        bool joined = false;
        std::size_t bodies_to_come = 0;  ///< Of those that were in view on joining.
        LiveReplica replica;
        WorldClock clock;
        double drawn = 0;
        std::optional<Unpacker> unpacker;
        std::unordered_map<ShapeId, KnownShape> shapes;
        std::unordered_map<BodyId, ShapeId> shapeless;  ///< Bodies whose shape is on its way.
        /// Static bodies whose packed state is known exactly, for prediction.
        std::unordered_map<BodyId, BodyUpdate> exact;
        std::deque<Event> events;  ///< Not yet drawn.
    };

    Result<void> take_piece(const ShapePiece& piece);
    Result<void> take_spawns(Changes& changes);
    void take_texts(const Changes& changes);
    void remove(BodyId body, Tick tick, bool despawned);
    Result<void> unpack(const Snapshot& part);
    void check_joined();
    void count_check(bool equal);

    Context context_;
    Stay stay_;
    std::vector<BodyUpdate> updates_;
};

}  // namespace tumble
