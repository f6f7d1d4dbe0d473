#pragma once

#include <map>

#include "server/sim/input_handler.hpp"
#include "server/world/input_buffer.hpp"

namespace tumble::server {

/// The input of one world's players, on the network thread. A player who sends none costs nothing.
class InputQueues {
public:
    explicit InputQueues(double tick_rate) : rate_(tick_rate) {}

    /// `next` and `rewind_window` are as InputBuffer::add() takes them.
    Result<void> add(PlayerId player, Rank rank, const Inputs& inputs, Tick next, double rewind_window);
    void remove(PlayerId player) { queues_.erase(player); }

    /// Replaces `due` with the input for that tick, in order of player.
    void take(Tick tick, std::vector<TickInput>& due);

    /// Fills in how much of the player's input has arrived. Returns false if the player is sending none.
    bool describe(PlayerId player, InputReport& report) const;

private:
    struct Queue {
        InputBuffer buffer;
        Rank rank = Rank::Player;
        BodyId chosen = BodyId::None;  ///< The body that the client asks to drive.
    };

    double rate_;
    std::map<PlayerId, Queue> queues_;
};

}  // namespace tumble::server
