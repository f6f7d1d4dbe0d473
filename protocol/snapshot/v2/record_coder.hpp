#pragma once

#include <limits>
#include <utility>

#include "protocol/snapshot/baselines.hpp"
#include "protocol/snapshot/v2/forecast.hpp"
#include "protocol/snapshot/v2/numbers.hpp"

namespace tumble::packed::v2 {

using Record = BasicRecord<State>;

/// Writes or reads the records of one chunk, each in the context of the one before. A writer passes const records, and
/// a reader blank ones.
template <class Coder>
class RecordCoder {
public:
    RecordCoder(Coder& coder, const Format& format) : coder_(coder), format_(format), rotations_(format) {}

    /// A record with no baseline. The body's id is not part of it.
    void alone(auto& record) {
        take_flags(record, coder_.bits(4, flags_of(record)));
        alone(Positions{}, record.state.position, has_rates(record));
        alone(rotations_, record.state.rotation, has_rates(record));
    }

    /// The record of the body at `index` of the newest of the baselines.
    void successor(auto& record, const std::array<std::span<const State>, 3>& baselines, std::size_t index, Ages ages) {
        const State& base = baselines[0][index];
        const State* older = find_older(baselines[0], index, baselines[1]);
        const State* oldest = older != nullptr ? find_older(baselines[0], index, baselines[2]) : nullptr;
        take(record.state.id, base.id);
        changed_flags_ = code_symbol<Table::Flags>(coder_, changed_flags_ != 0 ? 1 : 0, flags_of(record) ^ base.flags);
        take_flags(record, changed_flags_ ^ base.flags);
        const auto past = [&]<class Space>(Track<Space> State::* member) {
            const auto of = [&](const State* state) { return state != nullptr ? &(state->*member) : nullptr; };
            return Past<Space>{base.*member, of(older), of(oldest), ages};
        };
        successor(Positions{}, record.state.position, past(&State::position), has_rates(record));
        successor(rotations_, record.state.rotation, past(&State::rotation), has_rates(record));
    }

private:
    static constexpr std::uint32_t not_kept = 8;

    // Beside the predictors, what a track may have done.
    static constexpr std::uint32_t starts = predictor_count;  ///< As a symbol: it has a new trajectory.
    static constexpr std::uint32_t continues = starts;        ///< In Context: it kept to its baseline's trajectory.
    static constexpr std::uint32_t nothing = starts + 1;      ///< In Context: there has been no record yet.

    // Blocks of rows of Table::Scale and Table::Digit.
    static constexpr std::size_t rate_scales = 1080;
    static constexpr std::size_t speed_scales = 1096;
    static constexpr std::size_t acceleration_scales = 1100;
    static constexpr std::size_t other_digits = 12;

    /// How the last track in one space was coded.
    struct Context {
        std::uint32_t predictor = nothing;
        std::size_t scale = 8;        ///< At most 7, once there has been a record.
        std::array<bool, 3> exact{};  ///< The axes whose residual was 0, when last any residual was over 1.
    };

    static std::uint32_t flags_of(const Record& record) { return record.state.flags | (record.kept ? 0 : not_kept); }

    static void take_flags(auto& record, std::uint32_t flags) {
        take(record.state.flags, flags & ~not_kept);
        take(record.kept, (flags & not_kept) == 0);
    }

    [[nodiscard]] bool has_rates(const Record& record) const {
        return format_.velocities && (record.state.flags & State::still) == 0;
    }

    template <class Space>
    void alone(const Space& space, auto& track, bool with_rate) {
        if constexpr (Space::index == Rotations::index) take(track.grid.largest, coder_.bits(2, track.grid.largest));
        code_plain(coder_, track.grid.steps, space.limit());
        auto& trajectory = track.trajectory;
        if (code_flag(coder_, static_cast<bool>(trajectory))) {
            trajectory_kind<Space>(trajectory);
            take(trajectory.elapsed, coder_.bits(9, trajectory.elapsed));
            code_plain(coder_, trajectory.acceleration, Trajectory::max_acceleration);
            code_plain(coder_, trajectory.speed, Trajectory::max_speed);
        }
        if (with_rate) code_plain(coder_, track.rate, max_rate);
        if constexpr (Coder::reads) track.place(space, format_);
    }

    template <class Space>
    void trajectory_kind(auto& trajectory) {
        take(trajectory.shift, Trajectory::min_shift + coder_.bits(2, trajectory.shift - Trajectory::min_shift));
        if constexpr (Space::index == Positions::index) take(trajectory.falling, code_flag(coder_, trajectory.falling));
    }

    template <class Space>
    void successor(const Space& space, auto& track, const Past<Space>& past, bool with_rate) {
        const bool continued = past.base.trajectory && continuation(space, track, past);
        if (!continued) change(space, track, past);
        if constexpr (Space::index == Positions::index) neighbour_.moved = space.between(past.base.point, track.point);
        if (with_rate) {
            residuals(rate_scales + 8 * Space::index + contexts_[Space::index].scale, track.rate,
                      expected_rate(space, track, past, continued), max_rate);
        }
    }

    /// Returns whether the track keeps to the baseline's trajectory.
    template <class Space>
    bool continuation(const Space& space, auto& track, const Past<Space>& past) {
        Trajectory further = past.base.trajectory;
        further.elapsed += past.ages.age;
        const bool same = track.trajectory == further && track.grid == past.base.grid;
        const std::uint32_t before = contexts_[Positions::index].predictor;
        const std::size_t row = 3 * Space::index + (before == continues ? 0 : before == nothing ? 1 : 2);
        if (code_symbol<Table::Continues>(coder_, row, same ? 1 : 0) == 0) return false;
        if constexpr (Coder::reads) {
            if (further.elapsed > Trajectory::max_elapsed) further.elapsed = coder_.refuse();
            track.grid = past.base.grid;
            track.trajectory = further;
            track.place(space, format_);
        }
        contexts_[Space::index].predictor = continues;
        contexts_[Space::index].scale = 0;
        if constexpr (Space::index == Positions::index) neighbour_.surprise = {};
        return true;
    }

    template <class Space>
    void change(const Space& space, auto& track, const Past<Space>& past) {
        Forecast<Space> forecast(space, past, past.ages.age, format_);
        const std::size_t row =
            (Space::index * Forecast<Space>::outlooks + forecast.outlook()) * 8 + contexts_[Positions::index].predictor;
        std::uint32_t predictor = track.trajectory ? starts : choose(forecast, track.grid, row);
        predictor = code_symbol<Table::Predictor>(coder_, row, predictor);
        if (predictor == starts) {
            start(space, track, past, row);
        } else {
            grid_point(space, track.grid, forecast, predictor);
        }
        if constexpr (Coder::reads) track.place(space, format_);
        if constexpr (Space::index == Positions::index)
            neighbour_.surprise = space.between(forecast.steady(), track.point);
    }

    /// A trajectory that the baseline does not have.
    template <class Space>
    void start(const Space& space, auto& track, const Past<Space>& past, std::size_t row) {
        auto& trajectory = track.trajectory;
        trajectory_kind<Space>(trajectory);
        std::uint32_t elapsed = code_number(coder_, 3, trajectory.elapsed);
        if constexpr (Coder::reads) elapsed = elapsed <= Trajectory::max_elapsed ? elapsed : coder_.refuse();
        take(trajectory.elapsed, elapsed);
        const int ticks = std::max(past.ages.age - static_cast<int>(elapsed), 0);
        Forecast<Space> forecast(space, past, ticks, format_);
        grid_point(space, track.grid, forecast,
                   code_symbol<Table::Predictor>(coder_, row, choose(forecast, track.grid, row)));

        const Trajectory& before = past.base.trajectory;
        const std::size_t block = 2 * Space::index + (before ? 1 : 0);
        const Fine acceleration = by_axis([&](std::size_t i) {
            return (std::int64_t{before.acceleration[i]} << 2 * trajectory.shift) >> 2 * before.shift;
        });
        residuals(acceleration_scales + block, trajectory.acceleration, acceleration, Trajectory::max_acceleration);

        Fine velocity{};
        if (before) {
            velocity = before.velocity(before.elapsed + ticks, format_);
        } else if (const int span = ticks + forecast.lag(); span > 0) {
            const Fine since = space.between(past.base.point, space.point(track.grid));
            const Fine way = by_axis([&](std::size_t i) { return forecast.chord()[i] + since[i]; });
            velocity = by_axis(
                [&](std::size_t i) { return way[i] / span + rounded(trajectory.curvature(i, format_) * span, 9); });
        }
        const Fine speed = by_axis([&](std::size_t i) { return rounded(velocity[i] * 2, 9 - trajectory.shift); });
        residuals(speed_scales + block, trajectory.speed, speed, Trajectory::max_speed);
    }

    /// A writer picks the predictor that promises the fewest bits, its own included.
    template <class Space>
    std::uint32_t choose(Forecast<Space>& forecast, const GridPoint& grid, std::size_t row) const {
        std::uint32_t best = Resting;
        if constexpr (!Coder::reads) {
            forecast.leave_out(grid.largest);
            const Model::Row& parts = coder_.model()[first_row(Table::Predictor) + row];
            float least = std::numeric_limits<float>::infinity();
            constexpr int slack = 160;  // Even an exact prediction takes some bits.
#pragma GCC unroll 8
            for (std::uint32_t predictor = 0; predictor < Forecast<Space>::predictors; ++predictor) {
                const Fine at = forecast(predictor, neighbour_);
                const auto miss = [&](std::size_t i) {
                    return static_cast<float>(std::abs((std::int64_t{grid.steps[i]} << fine_bits) - at[i]) + slack);
                };
                const float cost =
                    miss(0) * miss(1) * miss(2) / static_cast<float>(parts[predictor + 1] - parts[predictor]);
                best = cost < least ? predictor : best;
                least = std::min(cost, least);
            }
        }
        return best;
    }

    template <class Space>
    void grid_point(const Space& space, auto& grid, Forecast<Space>& forecast, std::uint32_t predictor) {
        Context& context = contexts_[Space::index];
        const std::size_t family = Space::index == Rotations::index ? std::min<std::size_t>(context.scale / 2, 2)
                                   : predictor >= LikeNeighbour     ? 2
                                   : predictor == Falling           ? 1
                                                                    : 0;
        // A rotation goes by its own body's position, whose context has just been updated.
        const std::size_t row = ((Space::index * 3 + family) * Forecast<Space>::outlooks + forecast.outlook()) * 9 +
                                contexts_[Positions::index].scale;
        Fine at{};
        Fine predicted{};
        const auto predict = [&] {
            at = forecast(predictor, neighbour_);
            predicted = by_axis([&](std::size_t i) { return clamped(rounded(at[i], fine_bits), space.limit()); });
        };
        // A writer needs the prediction to know the scale, and a reader needs the scale to know `largest`.
        if constexpr (!Coder::reads) predict();
        Fine errors = by_axis([&](std::size_t i) { return grid.steps[i] - predicted[i]; });
        const int scale = code_scale(coder_, row, width_of(errors));
        if constexpr (Space::index == Rotations::index)
            take(grid.largest, largest(forecast.steady(), scale, grid.largest));
        if constexpr (Coder::reads) {
            if (predictor >= Forecast<Space>::predictors) predictor = coder_.refuse();
            forecast.leave_out(grid.largest);
            predict();
        }
        errors = scale == 0 ? Fine{} : code_residuals(coder_, scale, hints(forecast, at), errors);
        take_within(coder_, grid.steps, by_axis([&](std::size_t i) { return predicted[i] + errors[i]; }),
                    space.limit());
        if (scale > 1) context.exact = by_axis([&](std::size_t i) { return errors[i] == 0; });
        context.predictor = predictor;
        context.scale = std::min(scale, 7);
    }

    /// Which component a rotation leaves out. The closer the two greatest are, the likelier it is to be the second.
    std::uint32_t largest(Rotations::Point expected, int scale, std::uint32_t actual) {
        const std::uint32_t first = largest_of(expected);
        const int greatest = std::abs(std::exchange(expected[first], 0));
        const std::uint32_t second = largest_of(expected);
        const int lead = width_of((greatest - std::abs(expected[second])) >> (25 - format_.component_bits));
        const std::uint32_t rank = code_symbol<Table::Largest>(coder_, std::clamp(scale - lead + 4, 0, 7),
                                                               actual == first    ? 0
                                                               : actual == second ? 1
                                                                                  : 2);
        return rank == 0 ? first : rank == 1 ? second : coder_.bits(2, actual);
    }

    /// An axis along which a body hardly moves, as in a world of two dimensions, is likely to have a small residual.
    template <class Space>
    [[nodiscard]] std::array<Hint, 3> hints(const Forecast<Space>& forecast, const Fine& predicted) const {
        const Fine travel = forecast.travel();
        const int widest = width_of(travel);
        return by_axis([&](std::size_t i) {
            const int width = width_of(std::abs(travel[i]));
            const std::size_t share = width <= 5 ? 0 : width + 1 < widest ? 1 : 2;
            const std::int64_t fraction = predicted[i] & 255;
            return Hint{.kind = 6 * Space::index + 2 * share + (contexts_[Space::index].exact[i] ? 1 : 0),
                        .backwards = fraction >= 128,
                        .doubtful = fraction >= 64 && fraction < 192};
        });
    }

    /// The velocity or the spin that goes with a track whose pose is known.
    template <class Space>
    [[nodiscard]] Fine expected_rate(const Space& space, const Track<Space>& track, const Past<Space>& past,
                                     bool continued) const {
        const Trajectory& trajectory = track.trajectory;
        const std::int64_t age = past.ages.age;
        if (continued) {
            return by_axis([&](std::size_t i) {
                return past.base.rate[i] + rounded(trajectory.curvature(i, format_) * age, 8 + Space::rate_shift);
            });
        }
        if (trajectory) {
            const Fine velocity = trajectory.velocity(trajectory.elapsed, format_);
            return by_axis([&](std::size_t i) { return rounded(velocity[i], Space::rate_shift); });
        }
        // A body that went further than its old rate would take it has sped up. Over few ticks that is mostly rounding.
        const bool falling = contexts_[Space::index].predictor == Falling;
        const Fine way = space.between(past.base.point, track.point);
        const std::int64_t gain = (3 * age << 11) / (age * age + 4);
        return by_axis([&](std::size_t i) {
            const std::int64_t fall = falling ? format_.fall[i] * age : 0;
            const std::int64_t surprise =
                way[i] - (past.base.rate[i] * age << Space::rate_shift) - rounded(fall * age, 8);
            return past.base.rate[i] + rounded(fall, 12) + rounded(surprise * gain, 12 + Space::rate_shift);
        });
    }

    /// Three numbers other than a point of the grid, against their prediction.
    void residuals(std::size_t scale_row, auto& field, const Fine& expected, std::int32_t limit) {
        const Fine predicted = by_axis([&](std::size_t i) { return clamped(expected[i], limit); });
        Fine errors = by_axis([&](std::size_t i) { return field[i] - predicted[i]; });
        const int scale = code_scale(coder_, scale_row, width_of(errors));
        errors = code_residuals(
            coder_, scale,
            by_axis([&](std::size_t i) { return Hint{.kind = other_digits, .doubtful = predicted[i] != 0}; }), errors);
        take_within(coder_, field, by_axis([&](std::size_t i) { return predicted[i] + errors[i]; }), limit);
    }

    Coder& coder_;
    const Format& format_;
    Rotations rotations_;
    std::uint32_t changed_flags_ = 0;
    std::array<Context, 2> contexts_{};  ///< By space.
    Neighbour neighbour_;
};

}  // namespace tumble::packed::v2
