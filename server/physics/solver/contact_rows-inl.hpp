// The manifolds whose normal impulses an articulation solves.
#if defined(TUMBLE_CONTACT_ROWS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TUMBLE_CONTACT_ROWS_INL
#undef TUMBLE_CONTACT_ROWS_INL
#else
#define TUMBLE_CONTACT_ROWS_INL
#endif

#include "server/physics/solver/articulation_state-inl.hpp"
#include "server/physics/solver/contacts-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tumble::physics::HWY_NAMESPACE {

/// The rows for a manifold's normal impulses. Its friction and its stored state stay in its contact batch.
class ContactRowsOf : LinkRows {
public:
    HWY_INLINE ContactRowsOf(const Problem& problem, const ArticulationBatch& batch, const ArticulationState& state,
                             std::size_t index)
        : LinkRows(problem, batch, state, index) {}

    HWY_INLINE void load() const {
        own_.intact = all(1), own_.axis_distances_a = own_.axis_distances_b = zero3();
        for (std::size_t lane = 0; lane < batch_.lane_count; ++lane) number(head_at(lane).iterated, lane) = 0;
        for (std::size_t i = 0; i < rows_.size(); ++i) {
            rows_[i].active_bound =
                choose(read(i, [](ContactRow& row) -> auto& { return row.impulse; }) > zero(), all(1), zero());
            rows_[i].impulse = zero();
            rows_[i].max_speed = rows_[i].max_impulse = all(huge_value);
        }
        store_impulses(false);
    }

    HWY_INLINE void linearize() const {
        const Lanes3 normal = collect3([&](std::size_t lane) HWY_ATTR -> auto& { return head_at(lane).normal; });
        for (std::size_t i = 0; i < rows_.size(); ++i) {
            const Lanes3 a = collect3([&](std::size_t lane) HWY_ATTR -> auto& { return row_at(lane, i).levers.a; });
            const Lanes3 b = collect3([&](std::size_t lane) HWY_ATTR -> auto& { return row_at(lane, i).levers.b; });
            rows_[i].linear = -normal;
            rows_[i].angular = {-scale(transpose_times(a_.axes, a), a_.sqrt_inertia),
                                scale(transpose_times(b_.axes, b), b_.sqrt_inertia)};
            rows_[i].value = read(i, [](ContactRow& row) -> auto& { return row.separation; });
            rows_[i].compliance = state_.head.linear_compliance;
        }
    }

    template <Pass pass>
    HWY_INLINE void set_targets() const {
        for (std::size_t i = 0; i < rows_.size(); ++i) {
            RowLanes& row = rows_[i];
            const LaneMask apart = row.value > zero();
            row.min_speed = choose(apart, row.value * all(-1 / problem_.substep), zero());
            if constexpr (pass == Pass::Push) {
                const Lanes push = hn::Min(row.value * all(-problem_.softness.bias_rate), all(max_push_speed));
                row.min_speed = choose(apart, row.min_speed, push);
            } else if constexpr (pass == Pass::Relax) {
                // Relaxing must not brake a point that does not touch yet: the step may end first, and the point may
                // miss.
                row.min_speed = choose(hn::And(apart, row.active_bound == zero()), all(-huge_value), row.min_speed);
            } else if constexpr (pass == Pass::Bounce) {
                row.impulse = read(i, [](ContactRow& from) -> auto& { return from.impulse; });
                row.min_speed = read(i, [](ContactRow& from) -> auto& { return from.rebound; });
                row.max_impulse = read(i, [](ContactRow& from) -> auto& { return from.total; });
            }
            row.min_speed += compliance_speed<pass>(row);
        }
    }

    /// Copies the impulses to the contact batch. With `counted`, that batch has already added its old impulses to its
    /// totals, so those are corrected too.
    HWY_INLINE void store_impulses(bool counted) const {
        for (std::size_t i = 0; i < rows_.size(); ++i) {
            for (std::size_t lane = 0; lane < batch_.lane_count; ++lane) {
                ContactRow& row = row_at(lane, i);
                const float impulse = reinterpret_cast<const float*>(&rows_[i].impulse)[lane];
                if (counted) number(row.total, lane) += impulse - number(row.impulse, lane);
                number(row.impulse, lane) = impulse;
            }
        }
    }

private:
    [[nodiscard]] HWY_INLINE ContactHead& head_at(std::size_t lane) const {
        return reinterpret_cast<ContactHead*>(problem_.contacts.heads)[source(lane).place.batch];
    }

    [[nodiscard]] HWY_INLINE ContactRow& row_at(std::size_t lane, std::size_t point) const {
        const Index first = problem_.contacts.batches[source(lane).place.batch].first_row;
        return reinterpret_cast<ContactRow*>(problem_.contacts.rows)[first + point];
    }

    /// The part of a contact batch's vector that belongs to the manifold in one of our lanes.
    [[nodiscard]] HWY_INLINE float& number(Lanes& lanes, std::size_t lane) const {
        return reinterpret_cast<float*>(&lanes)[source(lane).place.lane];
    }

    template <class Find>
    [[nodiscard]] HWY_INLINE Lanes collect(const Find& find) const {
        std::array<float, lane_count> numbers{};
        for (std::size_t lane = 0; lane < batch_.lane_count; ++lane) numbers[lane] = number(find(lane), lane);
        return hn::LoadU(LaneTag(), numbers.data());
    }

    template <class Find>
    [[nodiscard]] HWY_INLINE Lanes3 collect3(const Find& find) const {
        return {collect([&](std::size_t lane) HWY_ATTR -> auto& { return find(lane).x; }),
                collect([&](std::size_t lane) HWY_ATTR -> auto& { return find(lane).y; }),
                collect([&](std::size_t lane) HWY_ATTR -> auto& { return find(lane).z; })};
    }

    template <class Member>
    [[nodiscard]] HWY_INLINE Lanes read(std::size_t point, const Member& member) const {
        return collect([&](std::size_t lane) HWY_ATTR -> auto& { return member(row_at(lane, point)); });
    }
};

}  // namespace tumble::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
