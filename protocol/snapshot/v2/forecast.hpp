#pragma once

#include "protocol/snapshot/v2/numbers.hpp"
#include "protocol/snapshot/v2/state.hpp"

namespace tumble::packed::v2 {

/// The ways to predict a position. A rotation has only the first three.
enum Predictor : std::uint8_t { Resting, Slowing, Steady, Falling, LikeNeighbour, NearNeighbour };
inline constexpr std::uint32_t predictor_count = NearNeighbour + 1;

/// What the record before in the chunk did. Bodies that touch or are joined tend to do the same.
struct Neighbour {
    Fine moved{};     ///< Its position less its baseline's.
    Fine surprise{};  ///< Its position less the Steady prediction.
};

/// One track as it was in each of a chunk's baselines.
template <class Space>
struct Past {
    const Track<Space>& base;
    const Track<Space>* older;   ///< May be null.
    const Track<Space>* oldest;  ///< May be null, and is if `older` is.
    Ages ages;
};

/// Where a body may be `ticks` after its baseline.
template <class Space>
class Forecast {
public:
    static constexpr bool of_position = Space::index == Positions::index;
    static constexpr std::uint32_t predictors = of_position ? predictor_count : Steady + 1U;
    static constexpr std::size_t outlooks = 20;

    Forecast(const Space& space, const Past<Space>& past, int ticks, const Format& format)
        : space_(space), base_(past.base.point), ticks_(ticks), fall_(of_position ? format.fall : Triple{}) {
        if (const Trajectory& trajectory = past.base.trajectory) {
            const Fine from = trajectory.displacement(trajectory.elapsed, format);
            const Fine to = trajectory.displacement(trajectory.elapsed + ticks, format);
            drift_ = by_axis([&](std::size_t i) { return to[i] - from[i]; });
            if (trajectory.falling) fall_ = {};
            outlook_ = outlooks - 1;
        } else if (format.velocities) {
            extrapolate_rates(past);
        } else if (past.older != nullptr) {
            extrapolate_points(past);
        }
        steady_ = space.moved(base_, drift_);
    }

    /// What the baselines say of the motion. It is the context in which the predictor and the residuals are coded.
    [[nodiscard]] std::size_t outlook() const { return outlook_; }
    /// The displacement in the `lag()` ticks up to the baseline, which the forecast takes its velocity from.
    [[nodiscard]] const Fine& chord() const { return chord_; }
    [[nodiscard]] int lag() const { return lag_; }
    [[nodiscard]] const typename Space::Point& steady() const { return steady_; }

    /// Call it before the functions below. They give coordinates that leave out this component of a quaternion.
    void leave_out(std::uint8_t largest) {
        resting_at_ = space_.coordinates(base_, largest);
        steady_at_ = width_of(drift_) == 0 ? resting_at_ : space_.coordinates(steady_, largest);
    }

    [[nodiscard]] Fine travel() const {
        return by_axis([&](std::size_t i) { return steady_at_[i] - resting_at_[i]; });
    }

    [[nodiscard]] Fine operator()(std::uint32_t predictor, const Neighbour& neighbour) const {
        return by_axis([&](std::size_t i) {
            switch (predictor) {
                case Resting: return resting_at_[i];
                case Slowing: return (resting_at_[i] + steady_at_[i]) >> 1;
                case Steady: return steady_at_[i];
                case Falling: return steady_at_[i] + rounded(std::int64_t{fall_[i]} * ticks_ * (ticks_ + lag_), 8);
                case LikeNeighbour: return steady_at_[i] + neighbour.surprise[i];
                default: return (steady_at_[i] + resting_at_[i] + neighbour.moved[i]) >> 1;
            }
        });
    }

private:
    static Fine scaled(const Fine& v, int numerator, int denominator) {
        const std::int64_t ratio = (numerator << 10) / denominator;
        return by_axis([&](std::size_t i) { return rounded(v[i] * ratio, 10); });
    }

    [[nodiscard]] std::size_t pace() const { return std::clamp(width_of(drift_) - 7, 0, 7); }

    void extrapolate_rates(const Past<Space>& past) {
        drift_ = by_axis([&](std::size_t i) { return std::int64_t{past.base.rate[i]} * ticks_ << Space::rate_shift; });
        outlook_ = pace();
        if (past.older == nullptr) return;
        const int gap = past.ages.gap;
        const Fine gain = by_axis([&](std::size_t i) {
            return clamped(std::int64_t{past.base.rate[i] - past.older->rate[i]} << Space::rate_shift, 1 << 26);
        });
        const std::size_t bend = judge(scaled(gain, 4, 1), 16 * gap);
        outlook_ = bend == 0 ? 8 + pace() / 2 : 11 + bend;
    }

    /// A velocity is measured over the longer span if the middle point shows that nothing has changed it. Rounding then
    /// matters less.
    void extrapolate_points(const Past<Space>& past) {
        const auto [age, gap, far_gap] = past.ages;
        chord_ = space_.between(past.older->point, base_);
        lag_ = gap;
        std::optional<std::size_t> bend;
        if (past.oldest != nullptr) {
            const Fine before = space_.between(past.oldest->point, past.older->point);
            const Fine expected = scaled(before, gap, far_gap);
            const Fine gain = by_axis([&](std::size_t i) { return clamped(chord_[i] - expected[i], 1 << 26); });
            bend = judge(gain, gap * (gap + far_gap));
            if (*bend <= 1) {
                chord_ = by_axis([&](std::size_t i) { return chord_[i] + before[i]; });
                lag_ += far_gap;
            }
        }
        drift_ = scaled(chord_, ticks_, lag_);
        outlook_ = !bend ? pace() : *bend == 0 ? 8 + pace() / 2 : 11 + *bend;
    }

    /// 0 if `gain` is no more than rounding, 1 if it is what gravity adds, and else from 2 to 7 by its size.
    [[nodiscard]] std::size_t judge(const Fine& gain, int fall_factor) const {
        const auto is_noise = [](const Fine& v) {
            return std::max({std::abs(v[0]), std::abs(v[1]), std::abs(v[2])}) <= (of_position ? 320 : 240);
        };
        if (is_noise(gain)) return 0;
        if (of_position && is_noise(by_axis([&](std::size_t i) {
                return gain[i] - rounded(std::int64_t{fall_[i]} * fall_factor, 8);
            })))
            return 1;
        return std::clamp(width_of(gain) - 7, 2, 7);
    }

    const Space& space_;
    const typename Space::Point& base_;
    int ticks_;
    Triple fall_;
    std::size_t outlook_ = 0;
    Fine chord_{};
    int lag_ = 0;
    Fine drift_{};  ///< The displacement at a constant velocity.
    typename Space::Point steady_{};
    Fine resting_at_{};
    Fine steady_at_{};
};

}  // namespace tumble::packed::v2
