#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "protocol/channel/basics.hpp"

namespace tumble::channel {

/// Congestion control: finds the byte rate that a network path can carry, up to a cap.
///
/// Congestion shows as a standing queue: even the quickest round trip of a period is well above the path's best. On a
/// path with no queue it shows as loss, so heavy loss is tested by slowing down. Loss that remains is not caused by
/// congestion, so the rate is restored and that much loss is tolerated from then on.
class RateControl {
public:
    explicit RateControl(double cap);

    void set_cap(double cap);

    /// Starts again for a new path, and ignores acknowledgements and losses of the packets sent so far.
    void restart(Time now);

    /// Bytes a second.
    [[nodiscard]] double rate() const { return std::min(rate_, cap_); }

    void on_sent(std::size_t bytes) { period_.sent += static_cast<double>(bytes); }
    void on_acknowledged(std::size_t bytes) { period_.delivered += static_cast<double>(bytes); }
    void on_round_trip(Time sent, Time now);

    /// Reports whether a packet was delivered or lost. Call it for each packet, in the order of sending.
    void on_fate(Time sent, bool lost);

    /// Adjusts the rate. Call it after each batch of acknowledgements and losses.
    void update(Time now);

private:
    struct Period {
        Time start;
        double sent = 0;  ///< Bytes.
        double delivered = 0;
        Duration quickest = Duration::max();
        int samples = 0;
    };

    /// A slowdown that tests whether heavy loss comes from congestion.
    struct Trial {
        double loss = 0;        ///< The fraction of packets lost before the trial.
        double rate = 0;        ///< The rate to restore if slowing down does not reduce the loss.
        bool last_cut = false;  ///< No further cut will be tried.
    };

    [[nodiscard]] bool has_standing_queue(Time now);
    [[nodiscard]] bool loss_is_heavy();
    [[nodiscard]] bool evaluate_trial(double loss);
    void back_off(double sending, double delivering, Time now);

    double cap_;
    double rate_;
    double ceiling_ = 0;  ///< Bytes a second that the path carried when it was last congested.
    Time cut_;            ///< When the rate was last cut. Packets sent earlier say nothing of the present rate.
    Period period_;

    /// The least round trip since `best_since_`, and in the period of the same length before that.
    std::array<Duration, 2> best_{Duration::max(), Duration::max()};
    Time best_since_;
    Duration last_sample_{};
    Duration jitter_{};
    Duration standing_{};  ///< The quickest round trip while the last `futile_cuts_` were made.
    int futile_cuts_ = 0;
    int cuts_in_a_row_ = 0;

    int resolved_ = 0;
    int lost_ = 0;
    bool loss_measured_ = false;
    double tolerated_loss_ = 0;
    std::optional<Trial> trial_;
};

}  // namespace tumble::channel
