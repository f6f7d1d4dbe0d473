#pragma once

#include <optional>
#include <span>
#include <vector>

#include "protocol/session/input_frames.hpp"

namespace tumble::server {

/// One player's input frames, from when they arrive until their tick.
class InputBuffer {
public:
    /// The most frames that may wait, and the most in one message.
    static constexpr std::size_t max_frames = 32;
    static constexpr double max_lead_seconds = 2;

    explicit InputBuffer(double tick_rate) : rate_(tick_rate) {}

    /// Adds the frames that are new, as far as they fit. `next` is the tick to be run next, and `rewind_window` is how
    /// many ticks before it the client may claim to have been drawing. After an error nothing has changed.
    Result<void> add(std::span<const InputFrame> frames, Tick next, double rewind_window);

    struct Due {
        Input input;
        double moment = 0;
    };

    /// Call it for each tick in turn. Input that has lapsed gives one blank, and then nothing until more comes.
    std::optional<Due> take(Tick tick);

    /// Fills in `received`, `depth` and `applied`.
    void describe(InputReport& report) const;

    /// Whether take() will give anything without another add().
    [[nodiscard]] bool live() const { return live_ || !waiting_.empty(); }

private:
    [[nodiscard]] Result<void> check(std::span<const InputFrame> frames, Tick next) const;
    void absorb(const InputFrame& frame, Tick tick);

    double rate_;
    std::vector<InputFrame> waiting_;
    std::optional<Tick> received_;
    std::int32_t depth_ = 0;
    Tick applied_ = 0;

    InputFrame held_;                  ///< The newest frame whose tick has come.
    Tick held_since_ = 0;              ///< When `held_` took effect.
    std::optional<InputFrame> shots_;  ///< The one-shots that are due, in the frame of the first press.
    bool live_ = false;
};

}  // namespace tumble::server
