#pragma once

#include <map>

#include "server/world/drivers.hpp"
#include "server/world/input_buffer.hpp"

namespace tumble::server {

/// The input of one world's players, on the network thread. A player who sends none costs nothing.
class InputQueues {
public:
    struct Sender {
        PlayerId player = PlayerId::Server;
        Rank rank = Rank::Player;
        bool predicts = false;
        double reach = 0;  ///< As InputBuffer::add() has it.
    };

    explicit InputQueues(double tick_rate) : rate_(tick_rate) {}

    Result<void> add(const Sender& sender, const Inputs& inputs, Tick next);
    void remove(PlayerId player) { places_.erase(player); }

    /// Before and after each tick.
    void deal(Tick tick, std::vector<Driver>& drivers);
    void collect(std::span<const Driver> drivers);

    /// Null unless the player is sending input.
    [[nodiscard]] const InputReport* report(PlayerId player);

private:
    struct Place {
        InputBuffer buffer;
        Sender sender;
        BodyId chosen = BodyId::None;
        std::optional<BodyId> character;
        InputReport report;
    };

    double rate_;
    std::map<PlayerId, Place> places_;
};

}  // namespace tumble::server
