#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "protocol/channel/basics.hpp"

namespace tumble::channel {

/// Finds the byte rate that a path carries, up to a cap.
///
/// Congestion shows as a standing queue: even the quickest round trip of a period is well above the path's best. On a
/// path with no queue it shows as loss, so heavy loss is tested by slowing down. Loss that stays is the link's own: the
/// rate is put back, and that much is tolerated.
class RateControl {
public:
    explicit RateControl(double cap);

    void set_cap(double cap);

    /// Forgets the path, and takes no notice of what becomes of the packets sent so far.
    void restart(Time now);

    /// Bytes a second.
    [[nodiscard]] double rate() const { return std::min(rate_, cap_); }

    void on_sent(std::size_t bytes) { period_.sent += static_cast<double>(bytes); }
    void on_acknowledged(std::size_t bytes) { period_.delivered += static_cast<double>(bytes); }
    void on_round_trip(Time sent, Time now);

    /// Each packet's fate, in the order of sending.
    void on_fate(Time sent, bool lost);

    /// Follows each batch of the above.
    void update(Time now);

private:
    struct Period {
        Time start;
        double sent = 0;  ///< Bytes.
        double delivered = 0;
        Duration quickest = Duration::max();
        int samples = 0;
    };

    struct Trial {
        double loss = 0;  ///< Before it,
        double rate = 0;  ///< and the rate to go back to.
        bool repeated = false;
    };

    [[nodiscard]] bool queue_stands(Time now);
    [[nodiscard]] bool loss_is_heavy();
    [[nodiscard]] bool judge_trial(double loss);
    void back_off(double sending, double delivering, Time now);

    double cap_;
    double rate_;
    double ceiling_ = 0;  ///< What the path carried when it was last congested.
    Time cut_;            ///< Packets from before the last cut say nothing of the present rate.
    Period period_;

    std::array<Duration, 2> best_{Duration::max(), Duration::max()};  ///< Round trips: lately, and before that.
    Time best_since_;
    Duration last_sample_{};
    Duration jitter_{};
    Duration standing_{};  ///< The quickest round trip while the last `futile_cuts_` were made.
    int futile_cuts_ = 0;
    int cuts_in_a_row_ = 0;

    int judged_ = 0;
    int lost_ = 0;
    double tolerated_loss_ = 0;
    std::optional<Trial> trial_;
};

}  // namespace tumble::channel
