#pragma once

#include "sdk/core/bare_client.hpp"
#include "sdk/core/predict/predicted_world.hpp"

namespace tumble::predict {

/// One driven body's predicted world at three times: the server's last report, the first tick whose input is still
/// open, and the tick after that if the input stays as it is.
class Timeline {
public:
    /// Starts at the client's report, which has that body's state. Needs a rewind() before all else.
    Timeline(const Client& client, physics::World empty, BodyId own);

    /// Plays the input that is new since the last call.
    void advance();

    /// Takes in the client's report, and plays the input since then again if that makes any difference.
    /// `followed` are the bodies that must stay in the predicted world, with what is around them.
    void rewind(std::span<const BodyId> followed, std::size_t max_moving);

    /// At the client's input_tick(). Empty unless the body is in the predicted world.
    [[nodiscard]] std::optional<BodyState> state(BodyId body) const;

    /// The own body, and all that touches it, directly or by way of dynamic bodies. Other characters are left out,
    /// as nobody knows what they will do. Empty if the own body cannot be predicted.
    [[nodiscard]] std::vector<BodyId> touched() const;

    [[nodiscard]] BodyId own() const { return own_; }
    [[nodiscard]] RequestId join() const { return join_; }
    [[nodiscard]] Tick reported() const { return reported_; }

    /// From the report to the present.
    [[nodiscard]] double lead_seconds() const;

private:
    [[nodiscard]] Input input_at(Tick tick) const;
    [[nodiscard]] double late_jump() const;
    void step(physics::World& world, const Input& input) const;

    const Client& client_;
    const InputLog& log_;
    RequestId join_;
    BodyId own_;
    bool refused_ = false;  ///< While the server refuses the input, it is taken to go on doing so.
    PredictedWorld past_;
    Tick reported_;
    Tick next_gathering_ = 0;
    physics::World present_;
    Tick present_tick_;
    physics::World next_;
};

}  // namespace tumble::predict
